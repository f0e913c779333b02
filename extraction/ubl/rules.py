"""Whether a bill meets EN 16931 and Peppol BIS 3, and if not, what a clerk would have to enter.

These are the official rules that our own UBL can break. The tests hold them against the Schematron.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from extraction.fields import FIELDS, TAX_CATEGORIES
from extraction.invoice import Invoice
from extraction.parsers.locale_data import COUNTRY_CURRENCIES
from extraction.sums import CENT, ZERO
from extraction.ubl import codes
from extraction.ubl.bill import Bill, Item, total_of
from extraction.ubl.parties import Party
from extraction.ubl.taxes import Group

# Kosovo's code is not in ISO 3166, and the official lists lack the currencies left out here.
COUNTRIES = frozenset(COUNTRY_CURRENCIES) - {"XK"}
CURRENCIES = frozenset(each[0] for each in COUNTRY_CURRENCIES.values()) - {"CUC", "STN"}
NOT_IN_PEPPOL = frozenset({"MRU", "SLE", "VES", "XCG", "ZWG"})
_PEPPOL_LINE_SLACK = 2 * CENT
_MOST_LINES_NAMED = 5


@dataclass(frozen=True)
class Conformance:
    """What stands between an invoice and each standard, as sentences for a clerk."""

    missing_for_en16931: tuple[str, ...]
    # Besides the above, since Peppol builds on EN 16931.
    missing_for_peppol: tuple[str, ...]

    @property
    def en16931(self) -> bool:
        return not self.missing_for_en16931

    @property
    def peppol(self) -> bool:
        return self.en16931 and not self.missing_for_peppol

    @property
    def claim(self) -> str:
        return "Peppol BIS 3" if self.peppol else "EN 16931" if self.en16931 else "UBL 2.1"

    @property
    def missing(self) -> tuple[str, ...]:
        """What the next higher standard needs."""
        return self.missing_for_en16931 or self.missing_for_peppol


def conformance(invoice: Invoice) -> Conformance:
    return check(Bill.of(invoice))


def check(bill: Bill) -> Conformance:
    en16931 = (_header, _parties, _totals, _lines, _breakdown)
    return Conformance(
        tuple(dict.fromkeys(gap for rule in en16931 for gap in rule(bill))),
        (*_peppol(bill), *_national_rules(bill)),
    )


def _header(bill: Bill) -> Iterator[str]:
    for name in ("number", "issue_date", "currency"):
        if not bill.invoice.text(name):
            yield f"The {FIELDS[name].caption.lower()} is missing."
    currency = bill.invoice.text("currency")
    if currency and currency not in CURRENCIES:
        yield f"{currency} is not in the standard's list of current currencies."


def _parties(bill: Bill) -> Iterator[str]:
    for party in (bill.seller, bill.buyer):
        if not party.name:
            yield f"The {party.role}'s name is missing."
        if not party.country:
            yield f"The {party.role}'s country is missing."
        elif party.country not in COUNTRIES:
            yield f"The {party.role}'s country, {party.country}, is not in the standard's list."

    seller, buyer = bill.seller, bill.buyer
    categories = {group.category for group in bill.groups}
    if "outside_scope" in categories:
        if not (seller.tax_number or seller.register_id):
            yield "The seller's register id is missing."
        if seller.vat_id or buyer.vat_id:
            yield "An invoice outside the scope of tax cannot carry VAT ids."
    elif not (seller.vat_id or seller.tax_number):
        yield "The seller's tax id is missing."
    if "export" in categories and not seller.vat_id:
        yield "An export needs the seller's VAT id, with its country code."
    if "reverse_charge" in categories and not (buyer.vat_id or buyer.register_id):
        yield "A reverse charge needs the buyer's VAT id, with its country code, or register id."
    if "intra_community" in categories:
        yield "An intra-community supply needs a delivery address, which the form does not hold."


def _totals(bill: Bill) -> Iterator[str]:
    totals = bill.totals
    if not {"total", "net_total"} & bill.invoice.fields.keys():
        yield "The total is missing."
    if totals.net + (totals.tax or 0) != totals.gross:
        yield "The total excl. tax and the tax do not add up to the total."
    if (due := totals.gross - totals.prepaid + totals.rounding) != totals.payable:
        yield f"The amount due is {totals.payable:f}, but the total less prepaid is {due:f}."
    amounts = [
        *vars(totals).values(),
        *(item.amount for item in (*bill.lines, *bill.charges)),
        *(amount for group in bill.groups for amount in (group.base, group.tax)),
    ]
    if any(amount and amount % CENT for amount in amounts):
        yield "Amounts may have two decimals at most."


def _lines(bill: Bill) -> Iterator[str]:
    if which := _numbered([not line.description for line in bill.lines]):
        yield f"The description is missing on {which}."
    if (entered := total_of(bill.lines) + total_of(bill.charges)) != bill.totals.net:
        what = "The lines, charges and discounts" if bill.charges else "The lines"
        yield f"{what} add up to {entered:f}, but the total excl. tax is {bill.totals.net:f}."
    if which := _numbered([line.group is None for line in bill.lines]):
        if bill.invoice.lines:
            yield f"The tax rate is missing, or in no tax row, on {which}."
        else:
            yield "The tax bases do not add up to the total excl. tax."
    elif any(charge.group is None for charge in bill.charges):
        yield "The tax rows do not show at which rate each charge and discount is taxed."


def _breakdown(bill: Bill) -> Iterator[str]:
    groups, items = bill.groups, [*bill.lines, *bill.charges]
    if any(group.category is None or group.rate is None for group in groups):
        if any(group.tax for group in groups if group.rate is None):
            yield "The tax rate is missing."
        else:
            yield "The tax is missing. If none is charged, add a tax row with the reason."
        return
    if any(item.group is None for item in items) or total_of(items) != bill.totals.net:
        return  # `_lines` has named the cause.
    if len({(group.category, group.rate) for group in groups}) < len(groups):
        yield "Two tax rows have the same category and rate."
    if len(groups) > 1 and any(group.category == "outside_scope" for group in groups):
        yield "What is outside the scope of tax cannot share an invoice with other tax rows."
    if (taxes := sum(group.tax or ZERO for group in groups)) != bill.totals.tax:
        yield f"The tax rows add up to {taxes:f}, but the tax is {bill.totals.tax or ZERO:f}."
    for group in groups:
        yield from _group(group, [item for item in items if item.group is group])


def _group(group: Group, items: list[Item]) -> Iterator[str]:
    rate, base, tax = group.rate or ZERO, group.base or ZERO, group.tax or ZERO
    percent = f"{rate.normalize():f}%"
    is_taxed = group.category == "standard"
    if is_taxed and rate < Decimal("0.5"):
        yield f"A tax row of {percent} needs another category, such as Zero rated or Exempt."
    elif not is_taxed and (rate or tax):
        yield f"A tax row marked {TAX_CATEGORIES[group.category or '']} cannot carry tax."
    # Only taxed rows may be off, and by less than one unit of the currency.
    elif abs(group.tax_on(base) - tax) >= 1:
        yield f"{percent} of {base:f} is {group.tax_on(base):f}, but the tax is {tax:f}."
    if not items or abs(total_of(items) - base) >= (1 if is_taxed else CENT):
        yield f"The lines at {percent} add up to {total_of(items):f}, but their base is {base:f}."


def _peppol(bill: Bill) -> Iterator[str]:
    if not bill.invoice.text("order_id"):
        yield "The order number is missing."
    for party in (bill.seller, bill.buyer):
        if party.endpoint is None:
            yield f"The {party.role} needs a valid European VAT id, which serves as its address."
    if bill.payment_means == codes.DIRECT_DEBIT:
        yield "A direct debit needs its mandate, which the form does not hold."
    if (currency := bill.invoice.text("currency")) in NOT_IN_PEPPOL:
        yield f"{currency} is not in Peppol's list of currencies."
    differences = [line.quantity * line.price - line.amount for line in bill.lines]
    if which := _numbered([abs(each) > _PEPPOL_LINE_SLACK for each in differences]):
        yield f"Quantity × unit price is not the amount on {which}."


def _national_rules(bill: Bill) -> Iterator[str]:
    """Peppol's extra rules, which go by the seller's address or by its VAT id."""
    seller = bill.seller
    countries = {seller.country, seller.vat_country}
    is_domestic = seller.country == bill.buyer.country
    if countries & {"GR", "IS"} or (is_domestic and seller.country in ("DE", "DK")):
        yield "The rules for the seller's country want details that the form does not hold."
        return
    if countries & {"IT", "NL"} and not seller.has_full_address:
        yield "The seller's street, postcode and city are needed."
    if seller.country == "DK" and not seller.peppol_register_id:
        yield "The seller's CVR number is needed as its register id."
    if seller.country == "NL":
        yield from _dutch_rules(bill, [seller, bill.buyer] if is_domestic else [seller])
    if seller.vat_country in ("NO", "SE") and not re.fullmatch(r"\w+", seller.vat_id or ""):
        yield "The seller's VAT id must be written without spaces, dots or dashes."
    if countries == {"SE"} and any(group.rate not in (0, 6, 12, 25) for group in bill.groups):
        yield "A Swedish seller's tax rate must be 6%, 12% or 25%."


def _dutch_rules(bill: Bill, dutch_parties: list[Party]) -> Iterator[str]:
    if bill.buyer in dutch_parties and not bill.buyer.has_full_address:
        yield "The buyer's street, postcode and city are needed."
    for party in dutch_parties:
        if party.register_id and not party.peppol_register_id:
            yield f"The {party.role}'s register id must be its KvK number of eight digits."
    if bill.invoice.is_credit_note and not bill.invoice.text("original_invoice"):
        yield "The number of the invoice that this credit note corrects is missing."
    means = bill.payment_means
    if means == codes.OTHER_MEANS or (means is None and bill.totals.payable > 0):
        yield "A Dutch seller's invoice must be payable by transfer to an account."


def _numbered(faulty: list[bool]) -> str | None:
    """Such as "lines 2, 5"."""
    numbers = [str(number) for number, fault in enumerate(faulty, 1) if fault]
    if not numbers:
        return None
    more = " and more" if len(numbers) > _MOST_LINES_NAMED else ""
    return f"line{'s' if len(numbers) > 1 else ''} {', '.join(numbers[:_MOST_LINES_NAMED])}{more}"
