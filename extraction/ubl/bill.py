"""An invoice recast in EN 16931's terms: net lines and charges, each in a tax group.

Whatever the page leaves out is worked out where arithmetic decides it, and otherwise stays empty.
Figures that do not add up stay as they are, for `rules` to name.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from extraction.credit import as_credit_note_if_negative
from extraction.invoice import Invoice, Values, decimal
from extraction.sums import CENT, ZERO, rounding_step, to_cents
from extraction.ubl import codes
from extraction.ubl.parties import Party
from extraction.ubl.taxes import Group, Placer, tax_groups
from extraction.ubl.totals import Totals

ONE = Decimal(1)


@dataclass(frozen=True)
class Item:
    """A line, a charge, or with a negative amount a discount."""

    description: str | None
    amount: Decimal
    group: Group | None
    quantity: Decimal = ONE
    price: Decimal = ZERO
    unit: str | None = None
    code: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Bill:
    invoice: Invoice
    seller: Party
    buyer: Party
    totals: Totals
    groups: Sequence[Group]
    lines: Sequence[Item]
    charges: Sequence[Item]

    @classmethod
    def of(cls, invoice: Invoice) -> Self:
        invoice = as_credit_note_if_negative(invoice)
        totals = Totals.of(invoice)
        groups = tax_groups(invoice, totals)
        if totals.tax is None and groups[0].tax == 0:
            totals = replace(totals, tax=ZERO)
        has_lines = any(_line_amount(line) is not None for line in invoice.lines)
        content = (_itemised if has_lines else _summarised)(invoice, totals, groups)
        return cls(
            invoice, Party.of(invoice, "seller"), Party.of(invoice, "buyer"), totals, *content
        )

    @property
    def account(self) -> str | None:
        iban = self.invoice.text("iban")
        return "".join(iban.split()).upper() if iban else self.invoice.text("bank_account")

    @property
    def payment_means(self) -> str | None:
        method = self.invoice.text("payment_method")
        if method == "direct_debit":
            return codes.DIRECT_DEBIT
        if self.account and method != "paid":
            return codes.TRANSFER
        # UBL keeps these only under a means of payment, even if that is "not defined".
        details = [self.account, self.invoice.text("payment_reference")]
        details += [self.invoice.text("due_date")] if self.invoice.is_credit_note else []
        return codes.OTHER_MEANS if any(details) else None


def total_of(items: Sequence[Item]) -> Decimal:
    return sum((item.amount for item in items), ZERO)


_Content = tuple[list[Group], list[Item], list[Item]]


def _summarised(invoice: Invoice, totals: Totals, groups: list[Group]) -> _Content:
    """One line for each tax rate, for an invoice whose lines were not entered."""
    tolerance = _tolerance(invoice, totals, len(groups))
    bases = [group.tax * 100 / group.rate if group.tax and group.rate else ZERO for group in groups]
    # A base worked back from its tax is off by that tax's rounding, many times over.
    leeway = max(tolerance * 100 / (group.rate or 100) for group in groups)
    groups = _completed(groups, [to_cents(base) for base in bases], totals, leeway)
    if abs(sum(group.base or ZERO for group in groups) - totals.net) > tolerance:
        # Taxes that share a base, or leave something out, do not divide the total into lines.
        return groups, [_summary_line(invoice, totals.net, None)], []
    if len(groups) > 1:
        # Each base already holds its unknown share of the charges.
        lines = [_summary_line(invoice, group.base or ZERO, group) for group in groups]
        return groups, lines, _rounding_charge(lines, totals.net, groups, tolerance)
    charges = [_charge(row, Decimal(row["amount"].value), groups[0]) for row in _charges(invoice)]
    return groups, [_summary_line(invoice, totals.net - total_of(charges), groups[0])], charges


def _summary_line(invoice: Invoice, amount: Decimal, group: Group | None) -> Item:
    # Lines without amounts still say what was bought.
    names = [line["description"].value for line in invoice.lines if "description" in line]
    rate = f" at {group.rate.normalize():f}% tax" if group and group.rate is not None else ""
    quantity = ONE.copy_sign(amount)
    return Item(f"Total{rate}", amount, group, quantity, abs(amount), note="; ".join(names))


def _itemised(invoice: Invoice, totals: Totals, groups: list[Group]) -> _Content:
    rows, count = [*invoice.lines, *_charges(invoice)], len(invoice.lines)
    printed = [_line_amount(row) or ZERO for row in rows]
    tolerance = _tolerance(invoice, totals, len(rows))
    off_gross, off_net = (abs(sum(printed) - total) for total in (totals.gross, totals.net))
    with_tax = off_gross < off_net and off_gross <= tolerance + abs(totals.rounding)
    placer = Placer(groups, totals.tax or ZERO, with_tax, tolerance)
    places = placer.place(invoice.lines, printed)

    if places.count(None) == 1 and None in places[count:] and not with_tax:
        # One discount on the whole invoice: each rate's share is what its base lacks.
        at = places.index(None)
        sums = zip(groups, placer.sums(places, printed), strict=True)
        shares = [ZERO if group.base is None else group.base - placed for group, placed in sums]
        if sum(shares) == printed[at]:
            rows[at : at + 1] = [rows[at]] * len(groups)
            printed[at : at + 1] = shares
            places[at : at + 1] = range(len(groups))

    if None not in places:
        groups = _completed(groups, placer.bases(placer.sums(places, printed)), totals, tolerance)
    placed = [None if place is None else groups[place] for place in places]
    amounts = _without_tax(printed, placed, groups) if with_tax else printed
    entries = list(zip(rows, amounts, placed, strict=True))
    lines = [_line(*entry) for entry in entries[:count]]
    charges = [_charge(*entry) for entry in entries[count:] if entry[1]]
    charges += _rounding_charge([*lines, *charges], totals.net, groups, tolerance)
    return groups, lines, charges


def _charges(invoice: Invoice) -> list[Values]:
    return [row for row in invoice.charges if decimal(row, "amount")]


def _line_amount(line: Values) -> Decimal | None:
    amount, quantity, price = (decimal(line, name) for name in ("amount", "quantity", "unit_price"))
    if amount is None and quantity is not None and price is not None:
        return to_cents(quantity * price)
    return amount


def _tolerance(invoice: Invoice, totals: Totals, count: int) -> Decimal:
    """How far the rounding of this many amounts can take their sum."""
    return rounding_step(invoice, totals.tax or CENT, totals.net) * (count + 1) / 2


def _completed(
    groups: Sequence[Group], bases: Sequence[Decimal], totals: Totals, tolerance: Decimal
) -> list[Group]:
    """The groups with a base and a tax each, where the invoice gives none."""
    bases = _filled([group.base for group in groups], bases, totals.net, tolerance)
    taxes = [group.tax_on(base) for group, base in zip(groups, bases, strict=True)]
    taxes = _filled([group.tax for group in groups], taxes, totals.tax or ZERO, tolerance)
    return [
        replace(group, base=base, tax=tax)
        for group, base, tax in zip(groups, bases, taxes, strict=True)
    ]


def _filled(
    stated: Sequence[Decimal | None], worked_out: Sequence[Decimal], total: Decimal, limit: Decimal
) -> list[Decimal]:
    """Fill the gaps. The largest takes up a rounding difference, so that all add up to `total`."""
    values = [b if a is None else a for a, b in zip(stated, worked_out, strict=True)]
    gaps = [index for index, value in enumerate(stated) if value is None]
    if gaps and abs(difference := total - sum(values)) <= limit:
        values[max(gaps, key=lambda index: abs(values[index]))] += difference
    return values


def _without_tax(
    printed: Sequence[Decimal], placed: Sequence[Group | None], groups: Sequence[Group]
) -> list[Decimal]:
    amounts = list(printed)
    for group in groups:
        members = [index for index, each in enumerate(placed) if each is group]
        nets = [group.without_tax(printed[index]) for index in members]
        nets = _filled([None] * len(nets), nets, group.base or ZERO, CENT * len(nets))
        for index, net in zip(members, nets, strict=True):
            amounts[index] = net
    return amounts


def _rounding_charge(
    items: Sequence[Item], net: Decimal, groups: Sequence[Group], tolerance: Decimal
) -> list[Item]:
    """EN 16931 wants lines to add up exactly, which lines rounded one by one may not."""
    difference = net - total_of(items)
    if not difference or abs(difference) > tolerance:
        return []

    def shortfall(group: Group) -> Decimal:
        members = [item for item in items if item.group is group]
        return ((group.base or ZERO) - total_of(members)) * difference

    return [Item("Rounding", difference, max(groups, key=shortfall))]


def _charge(row: Values, amount: Decimal, group: Group | None) -> Item:
    description = _text(row, "description") or ("Discount" if amount < 0 else "Charge")
    return Item(description, amount, group)


def _line(row: Values, amount: Decimal, group: Group | None) -> Item:
    quantity, price = decimal(row, "quantity"), decimal(row, "unit_price")
    printed = _line_amount(row) or ZERO
    if quantity is None:
        quantity = round(printed / price, 4) if price else ONE
    note = None
    if amount != printed:
        price, note = None, f"Printed with tax as {printed:f}"
    if price is None:
        price = round(amount / quantity, 6) if quantity else ZERO
    if price < 0:
        # EN 16931 has no negative prices.
        quantity, price = -quantity, -price
    description = _text(row, "description") or _text(row, "code")
    return Item(
        description, amount, group, quantity, price, _text(row, "unit"), _text(row, "code"), note
    )


def _text(row: Values, column: str) -> str | None:
    return row[column].value if column in row else None
