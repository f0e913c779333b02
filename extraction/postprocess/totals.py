"""Choose the totals together: by the classifier's probabilities, and by how well they add up."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, product
from typing import NamedTuple

from extraction.postprocess.candidates import Candidate, Evidence, cost, likeliest_first, merged
from extraction.postprocess.taxes import Row

ZERO = Decimal(0)
_MOST_CANDIDATES = 6
_LAST_RESORT = 0.1
_CENTS = Decimal("0.021")

# What arithmetic takes off a choice's cost, which is otherwise that of its three candidates.
_ADDS_UP, _ROUNDS_UP, _RATE_FITS, _LINES_FIT, _DUE_FITS = 3.8, 2.5, 2.0, 1.5, 0.7
_CONTRADICTS, _NO_TOTAL = 1.2, 2.5


class Choice(NamedTuple):
    """Printed totals. None is one that is not printed."""

    net: Candidate | None
    tax: Candidate | None
    total: Candidate | None

    def completed(self) -> tuple[Decimal | None, Decimal | None, Decimal | None]:
        """The three amounts, a missing one worked out from the others."""
        net, tax, total = (each and each.number for each in self)
        if total is None:
            return net, tax, None if net is None else net + (tax or 0)
        if tax and total:
            # Credit notes often print the tax without the minus that the total has.
            tax = tax.copy_sign(total)
        return total - (tax or 0) if net is None else net, tax, total


@dataclass(frozen=True)
class Totals:
    chosen: dict[str, Candidate]
    ranked: dict[str, list[Candidate]]
    # By field, the share that all choices with its value have of the whole likelihood.
    certainty: dict[str, float]
    # Printed figures bear each other out, so that none of them can be misread.
    is_proven: bool


class _Search:
    def __init__(
        self,
        evidence: Evidence,
        taxes: Sequence[Row],
        charges: Sequence[Row],
        lines: Decimal | None,
    ) -> None:
        self.evidence, self.taxes, self.lines = evidence, taxes, lines
        self.charges = sum((row["amount"].number for row in charges), ZERO)
        self.rates = self._offers("tax_percent", **{"taxes.rate": 0.6, "lines.tax_percent": 0.6})
        self.bases = list(
            {row["base"].number: row["base"] for row in taxes if "base" in row}.values()
        )
        self.nets = self._offers(
            "net_total", _summed(self.bases, 0.6), subtotal=0.1, **{"taxes.base": 0.05}
        )
        self.totals = self._offers("total", amount_due=0.3, net_total=0.02, subtotal=0.02)
        self.totals = (
            self.totals
            if self.totals and self.totals[0].probability > _LAST_RESORT
            else [*self._last_resort(), *self.totals]
        )
        self.tax_totals = self._offers("tax_total", *self._summed_taxes(), **{"taxes.amount": 0.3})
        self.printed_rates = [
            Candidate(f"{each.value:g}", 0.5, tuple(evidence.tokens[each.start : each.end]))
            for each in evidence.features.figures.numbers
            if each.is_percent and not (self.rates and self.rates[0].probability > 0.5)
        ]
        self.due = self._likely("amount_due")
        self.rounding, self.subtotal = self._likely("rounding"), self._likely("subtotal")

    def _offers(self, tag: str, *more: Candidate | None, **others: float) -> list[Candidate]:
        """A field's candidates, and at a discount those of fields that are often the same."""
        candidates = [*self.evidence.values(tag), *filter(None, more)]
        for other, weight in others.items():
            candidates += [
                replace(each, probability=each.probability * weight)
                for each in self.evidence.values(other)[:3]
            ]
        return merged(candidates, "amount")[:_MOST_CANDIDATES]

    def _likely(self, tag: str) -> Candidate | None:
        return next((each for each in self.evidence.values(tag) if each.probability > 0.5), None)

    def _last_resort(self) -> list[Candidate]:
        """Where nothing looks like a total: the sum of the lines, or else the largest amount."""
        if self.lines:
            return [Candidate(str(self.lines), _LAST_RESORT)] if not self.nets else []
        amounts = [each for each in self.evidence.features.figures.numbers if each.is_money]
        return [
            Candidate(f"{value:.2f}", _LAST_RESORT, tuple(self.evidence.tokens[start:end]))
            for start, end, value, *_ in sorted(amounts, key=lambda each: abs(each.value))[-1:]
        ]

    def _summed_taxes(self) -> Iterator[Candidate | None]:
        """All rows of tax together, or any two or three amounts that look like tax."""
        yield _summed([row["amount"] for row in self.taxes if row["amount"].number], 0.9)
        places = {
            each.first: each
            for tag in ("taxes.amount", "tax_total")
            for each in self.evidence.distinct_places(tag, 0.05)
            if each.number
        }
        likeliest = likeliest_first(places.values())[:4]
        sums = (_summed(some, 0.4) for count in (2, 3) for some in combinations(likeliest, count))
        # Only those that close the gap between a net total and a total are worth a look.
        gaps = {abs(total.number - net.number) for net in self.nets for total in self.totals}
        yield from {each.value: each for each in sums if each and abs(each.number) in gaps}.values()

    def costs(self) -> dict[Choice, float]:
        options: list[dict[Candidate | None, float]] = [
            {**{each: cost(each.probability) for each in offers}, None: 0.0}
            for offers in (self.nets, self.tax_totals, self.totals)
        ]
        costs = {}
        for picks in product(*(each.items() for each in options)):
            choice = Choice(*(candidate for candidate, _ in picks))
            costs[choice] = sum(each for _, each in picks) - self._harmony(choice)
        return costs

    def _harmony(self, choice: Choice) -> float:
        net, tax, total = choice.completed()
        if net is None or total is None:
            return -_NO_TOTAL
        harmony = 0.0 if choice.total else -_NO_TOTAL
        if tax and not 0 < abs(tax) < abs(net) * Decimal("0.6"):
            harmony -= 2 * _CONTRADICTS
        if choice.net and choice.total:
            harmony += self.agreement(net, tax or ZERO, total)
        elif choice.total and tax and self.subtotal_fits(net):
            harmony += _ADDS_UP
        if tax and (self.fitting_rate(net, tax) or self.rows_fit(net, tax)):
            harmony += _RATE_FITS
        if self.lines and self.lines_fit(net, total):
            harmony += _LINES_FIT
        if self._is_one_of_several_bases(net):
            harmony -= _ADDS_UP
        if self.due and self.due.number == total:
            harmony += _DUE_FITS
        return harmony

    def _is_one_of_several_bases(self, net: Decimal) -> bool:
        """Each row of a tax summary adds up too, but is only a part of the invoice."""
        bases = [each.number for each in self.bases if each.number * net > 0]
        others = sum(bases, ZERO) - net
        return net in bases and bool(others) and others != net and len(bases) > 1

    def agreement(self, net: Decimal, tax: Decimal, total: Decimal) -> float:
        off = abs(abs(net) + abs(tax) - abs(total))
        if off <= _CENTS or (self.rounding and off == abs(self.rounding.number)):
            # That an amount equals itself proves little.
            return _ADDS_UP if tax else 0.3
        if off < 1 and total % Decimal("0.05") == 0 and abs(total) > 20 * off:
            return _ROUNDS_UP if tax else 0
        return -_CONTRADICTS * (3 if off > abs(total) / 2 else 1)

    def subtotal_fits(self, net: Decimal) -> bool:
        return bool(self.subtotal and self.charges and self.subtotal.number + self.charges == net)

    def lines_fit(self, net: Decimal, total: Decimal) -> bool:
        if self.lines is None:
            return False
        return any(
            abs(abs(self.lines + self.charges) - abs(each)) <= _CENTS for each in (net, total)
        )

    def fitting_rate(self, net: Decimal, tax: Decimal) -> Candidate | None:
        bases = (net, net - self.charges) if self.charges else (net,)
        for rate in (*self.rates, *self.printed_rates):
            if any(_is_tax_on(base, rate.number, tax) for base in bases):
                return rate
        return None

    def rows_fit(self, net: Decimal, tax: Decimal) -> bool:
        """Several taxes add up to the tax, and their rates to the net total."""
        rows = [row for row in self.taxes if "rate" in row and row["rate"].number]
        if len(rows) < 2 or abs(sum(row["amount"].number for row in rows) - tax) > _CENTS:
            return False
        bases = [row["amount"].number * 100 / row["rate"].number for row in rows]
        return any(abs(base - net) <= 1 for base in (sum(bases, ZERO), bases[0]))

    def rate(self, net: Decimal | None, tax: Decimal | None) -> tuple[Candidate | None, float]:
        """The one rate of the invoice, if it has one, and how certain that answer is."""
        best = self.rates[0].probability if self.rates else 0
        if net and tax and (rate := self.fitting_rate(net, tax)):
            return rate, 1 - (1 - rate.probability) / 20
        rates = [row["rate"] for row in self.taxes if "rate" in row and row["amount"].number]
        if len(rates) == 2 and rates[0].number == rates[1].number and net and tax:
            if _is_tax_on(net, 2 * rates[0].number, tax):
                return Candidate(f"{(2 * rates[0].number).normalize():f}", best), 0.98
        likely = [each for each in self.rates if each.probability > 0.5]
        if len({each.number for each in (*rates, *likely)}) > 1:
            return None, 0.98
        if not tax:
            zero = next((each for each in self.rates if not each.number), None)
            taxed = max((each.probability for each in self.rates if each.number), default=0)
            if taxed < 0.8 or (zero and zero.probability > taxed):
                return (zero if zero and zero.probability > 0.5 else None), 1 - taxed
        if best > 0.5:
            return self.rates[0], best * (0.95 if tax else 0.6)
        return None, 1 - best


def _alike(one: Decimal | None, other: Decimal | None) -> bool:
    """A total before and after cash rounding is the same total."""
    one, other = one or ZERO, other or ZERO
    is_rounded = one % 1 == 0 or other % 1 == 0
    return one == other or (is_rounded and abs(one - other) < min(1, abs(one) / 100))


def _summed(amounts: Sequence[Candidate], weight: float) -> Candidate | None:
    if len(amounts) < 2:
        return None
    probability = weight * min(each.probability for each in amounts)
    return Candidate(str(sum(each.number for each in amounts)), probability)


def _is_tax_on(base: Decimal, rate: Decimal, tax: Decimal) -> bool:
    # Tax that is rounded line by line, or to whole coins, is a little off.
    tolerance = Decimal("0.51") if tax % 1 == 0 and abs(tax) > 20 else _CENTS + abs(tax) / 1000
    return abs(abs(base) * rate / 100 - abs(tax)) <= tolerance


def choose_totals(
    evidence: Evidence, taxes: Sequence[Row], charges: Sequence[Row], lines: Decimal | None
) -> Totals:
    """`lines` is the sum of the line items."""
    search = _Search(evidence, taxes, charges, lines)
    costs = search.costs()
    best = min(costs, key=costs.__getitem__)
    net, tax, total = amounts = best.completed()

    names = ("net_total", "tax_total", "total")
    likelihoods = [(each.completed(), math.exp(costs[best] - costs[each])) for each in costs]
    whole = sum(likelihood for _, likelihood in likelihoods)
    certainty = {
        name: sum(each for other, each in likelihoods if _alike(other[at], amounts[at])) / whole
        for at, name in enumerate(names)
    }
    chosen = {
        name: replace(printed, value=str(amount)) if printed else Candidate(str(amount), 0.0)
        for name, printed, amount in zip(names, best, amounts, strict=True)
        if amount is not None
    }
    if net and total and tax is None and search.fitting_rate(net, total - net) and total != net:
        tax = total - net
        chosen["tax_total"] = Candidate(str(tax), 0.0)
    rate, certainty["tax_percent"] = search.rate(net, tax)
    if rate:
        chosen["tax_percent"] = rate

    is_proven = False
    if net is not None and total is not None and best.total:
        adds_up = search.agreement(net, tax or ZERO, total) >= 0
        rate_fits = bool(tax and (search.fitting_rate(net, tax) or search.rows_fit(net, tax)))
        checked = rate_fits or search.lines_fit(net, total) or bool(best.net and best.tax and tax)
        is_proven = adds_up and checked
    ranked = dict(zip(names, (search.nets, search.tax_totals, search.totals), strict=True))
    return Totals(chosen, ranked | {"tax_percent": search.rates}, certainty, is_proven)
