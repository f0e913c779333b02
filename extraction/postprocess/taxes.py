"""The rows of tax by rate, and the charges and discounts beside the totals."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from extraction.postprocess.candidates import Candidate, Evidence

Row = dict[str, Candidate]

_LIKELY = 0.4
_MOST_ROWS_TO_COMBINE = 10
CENTS = Decimal("0.021")
_CATEGORIES = ("reverse_charge", "intra_community", "export", "exempt")


def tax_rows(evidence: Evidence) -> list[Row]:
    """One row a tax, though many invoices print each both in a summary and with the totals."""
    bases = evidence.distinct_places("taxes.base", _LIKELY)
    amounts = evidence.distinct_places("taxes.amount", _LIKELY)
    money = {each.first for each in amounts}
    rates = evidence.distinct_places("taxes.rate", _LIKELY / 2)
    rates = [each for each in rates if each.first not in money]
    rows: list[Row] = []
    for amount in amounts:
        row = {"amount": amount}
        if base := _partner(amount, bases):
            row["base"] = base
        fitting = [each for each in rates if base and _is_tax(amount, each, base)]
        if rate := _partner(amount, fitting) or _partner(amount, rates):
            row["rate"] = rate
        if "rate" in row and any(_is_base_of(row, other) for other in amounts):
            continue
        twin = next((each for each in rows if _is_repeat(each, row)), None)
        if twin:
            twin.update(row | twin)
        elif amount.number or ("base" in row and row["base"].number):
            rows.append(row)
    return rows


def rows_that_make_up(tax: Decimal, rows: list[Row]) -> list[Row] | None:
    """The rows that sum to the tax, if any do. The rest are gross amounts, or a detail of these."""
    taxed = [row for row in rows if row["amount"].number]
    sizes = range(len(taxed), 0, -1) if len(taxed) <= _MOST_ROWS_TO_COMBINE else [len(taxed)]
    for size in sizes:
        fitting = [
            group
            for group in combinations(taxed, size)
            if abs(abs(sum_of(group)) - abs(tax)) <= CENTS
        ]
        if fitting:
            kept = max(fitting, key=lambda group: sum(map(len, group)))
            return [row for row in rows if row in kept or not row["amount"].number]
    return None if taxed else rows


def sum_of(rows: Iterable[Row]) -> Decimal:
    return sum((row["amount"].number for row in rows), Decimal(0))


def untaxed_category(evidence: Evidence) -> Candidate | None:
    """Why no tax is charged, where the invoice says so."""
    category = max(_CATEGORIES, key=lambda each: evidence.peak(f"category.{each}"))
    probability = evidence.peak(f"category.{category}")
    return Candidate(category, probability) if probability > 0.8 else None


def charge_rows(evidence: Evidence) -> list[Row]:
    discounts = {each.tokens[-1] for each in evidence.distinct_places("discount", 0.5)}
    captions = evidence.distinct_places("charges.description", _LIKELY / 2)
    rows: dict[str, Row] = {}
    for amount in evidence.distinct_places("charges.amount", 0.5):
        if amount.number > 0 and amount.tokens[-1] in discounts:
            amount = replace(amount, value=f"-{amount.value}")
        caption = _partner(amount, captions)
        if amount.number:
            row = {"amount": amount} | ({"description": caption} if caption else {})
            rows.setdefault(f"{caption and caption.value} {amount.value}", row)
    return list(rows.values())


def _partner(amount: Candidate, candidates: list[Candidate]) -> Candidate | None:
    """The nearest candidate in the amount's line, or else just above it in its column."""
    at = amount.first
    beside = [each for each in candidates if each.first.line == at.line]
    above = [
        each
        for each in candidates
        if 0 < at.line - each.first.line <= 2
        and each.first.page == at.page
        and abs(each.tokens[-1].right - at.right) < 40
    ]
    return min(beside or above[::-1], key=lambda each: abs(each.first.left - at.left), default=None)


def _is_base_of(row: Row, other: Candidate) -> bool:
    """What was taken for a row's tax is in truth the base of another amount in its line."""
    taken = row["amount"]
    is_beside = other is not taken and other.first.line == taken.first.line and bool(other.number)
    return is_beside and _is_tax(other, row["rate"], taken)


def _is_tax(amount: Candidate, rate: Candidate, base: Candidate) -> bool:
    return abs(base.number * rate.number / 100 - amount.number) <= CENTS


def _is_repeat(row: Row, other: Row) -> bool:
    if any(row[column].number != other[column].number for column in row.keys() & other.keys()):
        return False
    # Two halves of one tax, such as CGST and SGST, stand next to each other under their own names.
    first, second = row["amount"].first, other["amount"].first
    return row.keys() != other.keys() or first.page != second.page or second.line - first.line > 1
