"""How well a choice of totals agrees with itself and with the rest of the invoice."""

from decimal import Decimal
from typing import NamedTuple

from extraction.postprocess.candidates import Candidate
from extraction.postprocess.taxes import CENTS, sum_of
from extraction.postprocess.totals.offers import Offers

ZERO = Decimal(0)
_HIGHEST_TAX_SHARE = Decimal("0.6")

# In log odds, like the cost of a candidate.
_ADDS_UP, _ROUNDS_UP, _RATE_FITS, _LINES_FIT, _DUE_FITS = 3.8, 2.5, 2.0, 1.5, 0.7
_CONTRADICTS, _NO_TOTAL = 1.2, 2.5


class Choice(NamedTuple):
    """None is a total that is not printed."""

    net: Candidate | None
    tax: Candidate | None
    total: Candidate | None

    def completed(self) -> tuple[Decimal | None, Decimal | None, Decimal | None]:
        """The three amounts, a missing one worked out from the others."""
        net, tax, total = (each.number if each else None for each in self)
        if total is None:
            return net, tax, None if net is None else net + (tax or 0)
        if tax and total:
            # Credit notes often print the tax without the minus that the total has.
            tax = tax.copy_sign(total)
        return total - (tax or 0) if net is None else net, tax, total


def harmony(choice: Choice, offers: Offers) -> float:
    """What arithmetic takes off a choice's cost."""
    net, tax, total = choice.completed()
    if net is None or total is None:
        return -_NO_TOTAL
    score = 0.0 if choice.total else -_NO_TOTAL
    if tax and abs(tax) >= abs(net) * _HIGHEST_TAX_SHARE:
        score -= 2 * _CONTRADICTS
    if choice.net and choice.total:
        score += _agreement(net, tax or ZERO, total, offers)
    elif choice.total and tax and offers.charge_sum and offers.subtotal == net - offers.charge_sum:
        score += _ADDS_UP
    score += _RATE_FITS * _rates_fit(net, tax, offers)
    score += _LINES_FIT * _lines_fit(net, total, offers)
    score += _DUE_FITS * (offers.due == total)
    return score - _ADDS_UP * _is_one_of_several_bases(net, offers)


def is_proven(choice: Choice, offers: Offers) -> bool:
    """Whether printed figures bear each other out, so that none of them can be misread."""
    net, tax, total = choice.completed()
    if net is None or total is None or not choice.total:
        return False
    return _agreement(net, tax or ZERO, total, offers) >= 0 and (
        bool(choice.net and tax) or _rates_fit(net, tax, offers) or _lines_fit(net, total, offers)
    )


def fitting_rate(net: Decimal, tax: Decimal, offers: Offers) -> Candidate | None:
    bases = {net, net - offers.charge_sum}
    for rate in (*offers.rates, *offers.percentages):
        if any(is_tax_on(base, rate.number, tax) for base in bases):
            return rate
    return None


def is_tax_on(base: Decimal, rate: Decimal, tax: Decimal) -> bool:
    # Tax that is rounded line by line, or to whole coins, is a little off.
    tolerance = Decimal("0.51") if tax % 1 == 0 and abs(tax) > 20 else CENTS + abs(tax) / 1000
    return abs(abs(base) * rate / 100 - abs(tax)) <= tolerance


def _agreement(net: Decimal, tax: Decimal, total: Decimal, offers: Offers) -> float:
    off = abs(abs(net) + abs(tax) - abs(total))
    if off <= CENTS or off == abs(offers.rounding or 0):
        # That an amount equals itself proves little.
        return _ADDS_UP if tax else 0.3
    if off < 1 and total % Decimal("0.05") == 0 and abs(total) > 20 * off:
        return _ROUNDS_UP if tax else 0
    return -_CONTRADICTS * (3 if off > abs(total) / 2 else 1)


def _rates_fit(net: Decimal, tax: Decimal | None, offers: Offers) -> bool:
    """One rate gives the tax, or several taxes add up to it and their bases to the net total."""
    if not tax or fitting_rate(net, tax, offers):
        return bool(tax)
    rows = [row for row in offers.tax_rows if "rate" in row and row["rate"].number]
    if len(rows) < 2 or abs(sum_of(rows) - tax) > CENTS:
        return False
    bases = [row["amount"].number * 100 / row["rate"].number for row in rows]
    # A state and a federal tax share one base.
    return any(abs(base - net) <= 1 for base in (sum(bases, ZERO), bases[0]))


def _lines_fit(net: Decimal, total: Decimal, offers: Offers) -> bool:
    if not offers.line_sum:
        return False
    priced = abs(offers.line_sum + offers.charge_sum)
    return any(abs(priced - abs(each)) <= CENTS for each in (net, total))


def _is_one_of_several_bases(net: Decimal, offers: Offers) -> bool:
    """Each row of a tax summary adds up too, but is only a part of the invoice."""
    bases = [each for each in offers.bases if each * net > 0]
    return net in bases and sum(bases, ZERO) not in (net, 2 * net)
