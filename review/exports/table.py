"""Accepted invoices as a table, one row each."""

import csv
from collections.abc import Iterable, Iterator
from decimal import Decimal

from extraction.fields import FIELDS
from review.models import LEDGER_FIELDS, Acceptance

COLUMNS = (
    "id",
    *FIELDS,
    *LEDGER_FIELDS,
    "account_unverified",
    "accepted_at",
    "file",
)
# A spreadsheet takes a cell that begins with one of these for a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Row = dict[str, str | Decimal]


def row_of(acceptance: Acceptance) -> Row:
    """A credit note's amounts are negative, so that a column sums to what is owed."""
    document = acceptance.document
    row: Row = {
        "id": str(document.pk),
        **acceptance.ledger,
        "account_unverified": "yes" if acceptance.has_unverified_account else "",
        "accepted_at": f"{document.accepted_at:%Y-%m-%dT%H:%M:%SZ}",
        "file": document.name,
    }
    for name, stored in acceptance.values["fields"].items():
        row[name] = stored["value"]
        if FIELDS[name].kind == "amount":
            amount = Decimal(stored["value"])
            row[name] = -amount if document.is_credit_note else amount
    return row


def csv_lines(acceptances: Iterable[Acceptance]) -> Iterator[str]:
    writer = csv.writer(_Echo())
    yield writer.writerow(COLUMNS)
    for row in map(row_of, acceptances):
        yield writer.writerow(_cell(row.get(column, "")) for column in COLUMNS)


def _cell(value: str | Decimal) -> str:
    if isinstance(value, Decimal):
        return f"{value:f}"
    return f"'{value}" if value.startswith(_FORMULA_STARTS) else value


class _Echo:
    """Makes `writerow` return the line."""

    def write(self, line: str) -> str:
        return line
