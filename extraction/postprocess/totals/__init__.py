"""Choose the totals together: by the classifier's probabilities, and by how well they add up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from extraction.postprocess.candidates import Candidate, Evidence, cost
from extraction.postprocess.taxes import Row
from extraction.postprocess.totals import arithmetic
from extraction.postprocess.totals.arithmetic import ZERO, Choice
from extraction.postprocess.totals.offers import LIKELY, Offers, gather

_NAMES = ("net_total", "tax_total", "total")
_NEARLY_CERTAIN = 0.98


@dataclass(frozen=True)
class Totals:
    chosen: dict[str, Candidate]
    ranked: dict[str, list[Candidate]]
    # By field, the share that all choices with its value have of the whole likelihood.
    certainty: dict[str, float]
    is_proven: bool


def choose_totals(
    evidence: Evidence, lines: Sequence[Row], taxes: Sequence[Row], charges: Sequence[Row]
) -> Totals:
    offers = gather(evidence, lines, taxes, charges)
    ranked = dict(zip(_NAMES, (offers.nets, offers.taxes, offers.totals), strict=True))
    choices = [Choice(*picks) for picks in product(*([*each, None] for each in ranked.values()))]
    costs = [
        sum(cost(each.probability) for each in choice if each) - arithmetic.harmony(choice, offers)
        for choice in choices
    ]
    best = choices[costs.index(min(costs))]
    net, tax, total = amounts = best.completed()

    odds = [(each.completed(), math.exp(-at)) for each, at in zip(choices, costs, strict=True)]
    certainty = {
        name: sum(each for other, each in odds if _alike(other[index], amounts[index]))
        / sum(each for _, each in odds)
        for index, name in enumerate(_NAMES)
    }
    if net and total and tax is None and total != net:
        tax = total - net if arithmetic.fitting_rate(net, total - net, offers) else None
    chosen = {
        name: replace(printed, value=str(amount)) if printed else Candidate(str(amount), 0.0)
        for name, printed, amount in zip(_NAMES, best, (net, tax, total), strict=True)
        if amount is not None
    }
    rate, certainty["tax_percent"] = _rate(net, tax, offers)
    if rate:
        chosen["tax_percent"] = rate
    ranked["tax_percent"] = offers.rates
    return Totals(chosen, ranked, certainty, arithmetic.is_proven(best, offers))


def _alike(one: Decimal | None, other: Decimal | None) -> bool:
    """A total before and after cash rounding is the same total."""
    one, other = one or ZERO, other or ZERO
    is_rounded = one % 1 == 0 or other % 1 == 0
    return one == other or (is_rounded and abs(one - other) < min(Decimal(1), abs(one) / 100))


def _rate(
    net: Decimal | None, tax: Decimal | None, offers: Offers
) -> tuple[Candidate | None, float]:
    """The one rate of the invoice, if it has one, and how certain that answer is."""
    best = offers.rates[0].probability if offers.rates else 0
    levied = [
        row["rate"].number for row in offers.tax_rows if "rate" in row and row["amount"].number
    ]
    if net and tax:
        if rate := arithmetic.fitting_rate(net, tax, offers):
            return rate, 1 - (1 - rate.probability) / 20
        is_split = len(levied) == 2 and levied[0] == levied[1]
        if is_split and arithmetic.is_tax_on(net, 2 * levied[0], tax):
            return Candidate(f"{(2 * levied[0]).normalize():f}", best), _NEARLY_CERTAIN
    likely = [each for each in offers.rates if each.probability > LIKELY]
    if len({*levied, *(each.number for each in likely)}) > 1:
        return None, _NEARLY_CERTAIN
    if not likely:
        return None, 1 - best
    if not tax and not likely[0].number:
        return likely[0], _NEARLY_CERTAIN
    if tax:
        return likely[0], best * 0.95
    # A rate with no tax may be a form's unused row, or the tax may have been missed.
    return (likely[0], best * 0.6) if best > 0.8 else (None, 1 - best)
