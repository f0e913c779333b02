"""Postings as the rows of a table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Self

from extraction.fields import FIELDS, LISTS
from extraction.ubl.bill import Bill
from review.errors import InvalidError
from review.journal import invoice_of
from review.models import LEDGER_FIELDS, Dialect, Layout, Posting, Rows

INVOICE_COLUMNS = (
    "id",
    *FIELDS,
    *LEDGER_FIELDS,
    *("account_unverified", "accepted_at", "file", "batch", "entry", "reverses_batch"),
)
LINE_COLUMNS = ("line", *(f"line_{name}" for name in LISTS["lines"]), "line_tax_category")
COLUMNS = (*INVOICE_COLUMNS, *LINE_COLUMNS)
AMOUNTS = frozenset(name for name, field in FIELDS.items() if field.kind == "amount")
_TYPES: dict[str, Any] = {"amount": Decimal, "percent": Decimal, "date": date.fromisoformat}

Cell = str | Decimal | date | None
Row = dict[str, Cell]


@dataclass(frozen=True)
class Shape:
    """How a table is written. Each column has a `name` and a `heading`."""

    rows: str
    dialect: str
    columns: list[dict[str, str]]

    @classmethod
    def of(
        cls, layout: Layout | None = None, rows: str = Rows.INVOICE, dialect: str = Dialect.ENGLISH
    ) -> Self:
        """A saved layout's, or else the fixed default columns."""
        if layout:
            return cls(layout.rows, layout.dialect, layout.columns)
        names = COLUMNS if rows == Rows.LINE else INVOICE_COLUMNS
        return cls(rows, dialect, [{"name": name, "heading": name} for name in names])

    @property
    def headings(self) -> list[str]:
        return [column["heading"] for column in self.columns]

    def check(self) -> None:
        if not self.columns:
            raise InvalidError("Choose at least one column.")
        for column in self.columns:
            if self.rows != Rows.LINE and column["name"] in LINE_COLUMNS:
                raise InvalidError(f"The column {column['name']} needs one row a line item.")

    def cells(self, postings: Iterable[Posting]) -> Iterator[list[Cell]]:
        names = [column["name"] for column in self.columns]
        for posting in postings:
            for row in _line_rows(posting) if self.rows == Rows.LINE else [_row(posting)]:
                yield [row.get(name) for name in names]


def _is_negative(posting: Posting) -> bool:
    """So that a column sums to what is owed."""
    is_credit_note: bool = posting.values["fields"].get("document_type") == "credit_note"
    return is_credit_note != (posting.kind == Posting.Kind.REVERSAL)


def _number(pk: int | None) -> Decimal | None:
    return Decimal(pk) if pk else None


def _row(posting: Posting) -> Row:
    row: Row = {
        "id": Decimal(posting.document_id),
        **posting.values["ledger"],
        "account_unverified": "yes" if posting.account_unverified else None,
        "accepted_at": f"{posting.accepted_at:%Y-%m-%dT%H:%M:%SZ}",
        "file": posting.document.name,
        "batch": _number(posting.batch_id),
        "entry": posting.kind,
        "reverses_batch": _number(posting.reverses.batch_id) if posting.reverses else None,
    }
    is_negative = _is_negative(posting)
    for name, text in posting.values["fields"].items():
        value = _TYPES.get(FIELDS[name].kind, str)(text)
        row[name] = -value if is_negative and name in AMOUNTS else value
    return row


def _line_rows(posting: Posting) -> Iterator[Row]:
    """The lines of the UBL: net of tax, and one for each tax rate where none was entered."""
    row, bill, is_negative = _row(posting), Bill.of(invoice_of(posting)), _is_negative(posting)
    # The invoice's amounts stand on its first row alone, so that they still sum.
    later = {name: cell for name, cell in row.items() if name not in AMOUNTS}
    for index, item in enumerate([*bill.lines, *bill.charges]):
        is_line = index < len(bill.lines)
        quantity = -item.quantity if is_negative else item.quantity
        yield {
            **(later if index else row),
            "line": Decimal(index + 1),
            "line_code": item.code,
            "line_description": item.description,
            "line_quantity": quantity if is_line else None,
            "line_unit": item.unit,
            "line_unit_price": item.price if is_line else None,
            "line_tax_percent": item.group.rate if item.group else None,
            "line_amount": -item.amount if is_negative else item.amount,
            "line_tax_category": item.group.category if item.group else None,
        }
