"""The tax breakdown, and which of its groups each line and charge falls in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from math import prod

from extraction.invoice import Invoice, Values, decimal
from extraction.sums import CENT, ZERO, to_cents
from extraction.ubl.totals import Totals

# Past this many ways to place the items, one that fits may do so by chance.
_MOST_PLACINGS = 1024


@dataclass(frozen=True)
class Group:
    """What is taxed in one way. None stands for what the invoice does not say."""

    category: str | None
    rate: Decimal | None
    base: Decimal | None = None
    tax: Decimal | None = None

    def without_tax(self, gross: Decimal) -> Decimal:
        return to_cents(gross / (1 + (self.rate or ZERO) / 100))

    def tax_on(self, base: Decimal) -> Decimal:
        return to_cents(base * (self.rate or ZERO) / 100)


def tax_groups(invoice: Invoice, totals: Totals) -> list[Group]:
    """From the tax rows, or else the lines' rates, or else the totals."""
    groups = _merged([_from_row(row) for row in invoice.taxes])
    rates = dict.fromkeys(decimal(line, "tax_percent") for line in invoice.lines)
    line_rates = [rate for rate in rates if rate is not None]
    if not groups and len(line_rates) > 1:
        groups = [Group(None, rate) for rate in line_rates]
    if len(groups) > 1:
        return [_categorised(group, zero_is_a_rate=bool(totals.tax)) for group in groups]

    [group] = groups or [Group(None, None)]
    base = totals.net if group.base is None else group.base
    tax = totals.tax if group.tax is None else group.tax
    if tax is None and group.category not in (None, "standard"):
        tax = ZERO
    stated = [group.rate, invoice.amount("tax_percent"), *line_rates, _implied_rate(base, tax)]
    rate = next((each for each in stated if each is not None), None)
    return [_categorised(Group(group.category, rate, base, tax), zero_is_a_rate=False)]


def _from_row(row: Values) -> Group:
    category = row["category"].value if "category" in row else None
    rate, base, tax = (decimal(row, column) for column in ("rate", "base", "amount"))
    if rate is None and base is not None:
        rate = _implied_rate(base, tax)
    return Group(category, rate, base, tax)


def _merged(groups: Sequence[Group]) -> list[Group]:
    """EN 16931 has one row for each category and rate."""
    merged: dict[object, Group] = {}
    for index, group in enumerate(groups):
        is_whole = None not in (group.rate, group.base, group.tax)
        key = (group.category, group.rate) if is_whole else index
        if (first := merged.get(key)) is not None:
            base, tax = (
                (first.base or 0) + (group.base or ZERO),
                (first.tax or 0) + (group.tax or ZERO),
            )
            group = replace(group, base=base, tax=tax)
        merged[key] = group
    return list(merged.values())


def _implied_rate(base: Decimal, tax: Decimal | None) -> Decimal | None:
    """The rate, of at most one decimal, that gives this tax to the cent."""
    if not base or not tax or not 0 < tax / base <= 1:
        return None
    rates = (round(100 * tax / base, places) for places in (0, 1))
    return next((rate for rate in rates if abs(base * rate / 100 - tax) <= CENT), None)


def _categorised(group: Group, *, zero_is_a_rate: bool) -> Group:
    """An invoice with no tax at all may be exempt, reverse charged and more: only it can say."""
    if group.category is None and group.rate:
        return replace(group, category="standard")
    if group.category is None and group.rate == 0 and zero_is_a_rate:
        return replace(group, category="zero")
    if group.category not in (None, "standard") and group.rate is None:
        return replace(group, rate=ZERO)
    return group


@dataclass(frozen=True)
class Placer:
    """Puts amounts into the groups whose sums they explain."""

    groups: Sequence[Group]
    total_tax: Decimal
    priced_with_tax: bool
    tolerance: Decimal

    def place(self, lines: Sequence[Values], amounts: Sequence[Decimal]) -> list[int | None]:
        """A group's index for each amount: those of the lines, then those of the charges."""
        rates = [decimal(line, "tax_percent") for line in lines]
        rates += [None] * (len(amounts) - len(lines))
        options = [self._options(*each) for each in zip(rates, amounts, strict=True)]
        places = [choices[0] if len(choices) == 1 else None for choices in options]
        undecided = [index for index, choices in enumerate(options) if len(choices) > 1]
        if not undecided or prod(len(options[index]) for index in undecided) > _MOST_PLACINGS:
            return places

        decided_sums = self.sums(places, amounts)
        fitting = []
        for placing in product(*(options[index] for index in undecided)):
            sums = self.sums(placing, [amounts[index] for index in undecided])
            if self._fit([a + b for a, b in zip(decided_sums, sums, strict=True)]):
                fitting.append(placing)
        for index, found in zip(undecided, zip(*fitting, strict=True), strict=False):
            # A charge and a discount that cancel out fit anywhere, and change nothing.
            if index >= len(lines) or len(set(found)) == 1:
                places[index] = found[0]
        return places

    def sums(self, places: Sequence[int | None], amounts: Sequence[Decimal]) -> list[Decimal]:
        sums = [ZERO] * len(self.groups)
        for place, amount in zip(places, amounts, strict=True):
            if place is not None:
                sums[place] += amount
        return sums

    def bases(self, sums: Sequence[Decimal]) -> list[Decimal]:
        if not self.priced_with_tax:
            return list(sums)
        return [group.without_tax(each) for group, each in zip(self.groups, sums, strict=True)]

    def _options(self, rate: Decimal | None, amount: Decimal) -> list[int]:
        options = [
            index
            for index, group in enumerate(self.groups)
            if rate is None or group.rate in (rate, None)
        ]
        return options if amount else options[:1]

    def _fit(self, sums: Sequence[Decimal]) -> bool:
        pairs = list(zip(self.groups, self.bases(sums), strict=True))
        errors = [self.total_tax - sum(group.tax_on(base) for group, base in pairs)]
        errors += [group.base - base for group, base in pairs if group.base is not None]
        errors += [group.tax - group.tax_on(base) for group, base in pairs if group.tax is not None]
        return all(abs(error) <= self.tolerance for error in errors)
