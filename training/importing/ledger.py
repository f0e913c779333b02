"""A table of booked values, and which of its rows belongs to which document."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Self
from unicodedata import normalize

from extraction.conventions import Conventions, infer_conventions
from extraction.credit import AMOUNTS
from extraction.document import Document
from extraction.features.ngrams import ngrams_at
from extraction.features.tokens import tokenize
from extraction.fields import FIELDS
from extraction.invoice import Invoice, Value
from extraction.matching import Finder
from extraction.memory.lesson import proven_day_order
from extraction.parsers.dates import parse_date
from review.entries import Cell
from review.errors import InvalidError
from review.keys import plain_key
from review.models import LEDGER_FIELDS
from review.spreadsheets import Row, read_table
from review.typed import parse_cell
from training.importing.files import Booked, SkipError
from training.importing.headings import COLUMNS, FILE

# How a spreadsheet shows a long number once it has lost its last digits.
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE).fullmatch
_CENTS = re.compile(r"([.,])\d\d?\D*$").search
# The apostrophe with which an export keeps text from being taken for a formula.
_ESCAPED = re.compile(r"^'(?=[=+@-])")
_FEWEST_TO_TELL_SIGN = 5


class Ledger:
    def __init__(self, data: bytes, headings: Mapping[str, str]) -> None:
        """`headings` names the columns of fields that go by none of the usual headings."""
        taken = {plain_key(each) for each in headings.values()}
        columns = {
            name: [headings[name]]
            if name in headings
            else [each for each in usual if plain_key(each) not in taken]
            for name, usual in COLUMNS.items()
        }
        self._rows = read_table(data, columns, required=headings)
        if not self._rows:
            raise InvalidError("It has headings, but no rows below them.")
        self.columns = [name for name in COLUMNS if any(name in row.cells for row in self._rows)]
        if FILE not in self.columns and not {"number", "total"} <= set(self.columns):
            raise InvalidError(
                "To match rows to documents, it needs a column “file”, or “number” and “total”."
            )
        self._by_file: dict[str, list[Row]] = defaultdict(list)
        self._by_number: dict[str, list[Row]] = defaultdict(list)
        for row in self._rows:
            if name := row.text(FILE):
                self._by_file[_file_key(PureWindowsPath(name).name)].append(row)
            elif key := plain_key(row.text("number")):
                self._by_number[key].append(row)
        self._conventions = _conventions(self._rows)
        self._used: set[int] = set()
        self._namesakes: set[str] = set()

    def matched_to(self, paths: Sequence[Path]) -> Self:
        names = Counter(_file_key(path.name) for path in paths)
        self._namesakes = {name for name, count in names.items() if count > 1}
        return self

    def values_for(self, path: Path, words: Document) -> Booked:
        """Raises `SkipError` unless exactly one row is the document's, and its values parse."""
        page = Finder(tokenize(words), infer_conventions(words))
        rows = self._named(path)
        if len(rows) != 1 or _file_key(path.name) in self._namesakes:
            rows = [row for row in rows or self._numbered(page) if self._is_on_page(row, page)]
        if not rows:
            raise SkipError(
                "No row of the ledger names it, or has a number and total that it shows."
            )
        if any(row.cells != rows[0].cells for row in rows):
            numbers = ", ".join(str(row.number) for row in rows)
            raise SkipError(f"Rows {numbers} of the ledger all fit it. Give each invoice one row.")
        row = rows[0]
        self._used.update(each.number for each in rows)
        fields = {name: Value(self._value(row, name, page)) for name in FIELDS if name in row.cells}
        codes = {name: row.text(name) for name in LEDGER_FIELDS if name in row.cells}
        covered = [name for name in self.columns if name in FIELDS]
        return Booked(
            Invoice(self._signed(fields)), covered, f"values from row {row.number}", codes
        )

    def set_aside(self, path: Path, number: str) -> None:
        """A document that needs no row, so that its row is not reported as left over."""
        rows = self._named(path) or self._by_number.get(plain_key(number), [])
        self._used.update(row.number for row in rows)

    def unused(self) -> list[Row]:
        return [row for row in self._rows if row.number not in self._used]

    def _named(self, path: Path) -> list[Row]:
        names = (_file_key(path.name), _file_key(path.stem))
        return next((self._by_file[name] for name in names if name in self._by_file), [])

    def _numbered(self, page: Finder) -> Iterator[Row]:
        tokens = page.tokens
        keys = {plain_key(each.text) for at in range(len(tokens)) for each in ngrams_at(tokens, at)}
        for key in sorted(keys & self._by_number.keys()):
            yield from self._by_number[key]

    def _is_on_page(self, row: Row, page: Finder) -> bool:
        with suppress(SkipError):
            return all(
                name in row.cells and page.find(FIELDS[name], self._value(row, name, page))
                for name in ("number", "total")
            )
        return False

    def _value(self, row: Row, name: str, page: Finder) -> str:
        """Where the table leaves a date or an amount open, the page decides."""
        field, cell = FIELDS[name], row.cells[name]
        where = f"Row {row.number}, {name.replace('_', ' ')}"
        if _ROUNDED(cell.text):
            raise SkipError(
                f"{where}: a spreadsheet has rounded it to {cell.text}. Export it as text."
            )
        parsed = parse_cell(
            field, replace(cell, text=_ESCAPED.sub("", cell.text)), self._conventions
        )
        if isinstance(parsed, str):
            return parsed
        shown = [each for each in parsed.readings if page.find(field, each)]
        if field.kind == "date" and len(shown) > 1:
            # The finder tries both orders, but the page's own may be known.
            printed = (match.text for match in page.find(field, shown[0]))
            shown = sorted({day for text in printed for day in parse_date(text, page.conventions)})
        if len(shown) != 1:
            raise SkipError(f"{where}: {parsed.message}")
        return shown[0]

    def _signed(self, fields: dict[str, Value]) -> dict[str, Value]:
        """A ledger that books what is owed as negative has mostly negative totals."""
        if not self._is_inverted:
            return fields
        turned = {
            name: Value(f"{0 - Decimal(fields[name].value):f}")
            for name in AMOUNTS
            if name in fields
        }
        return fields | turned

    @cached_property
    def _is_inverted(self) -> bool:
        cells = [row.cells["total"] for row in self._rows if "total" in row.cells]
        totals = [parse_cell(FIELDS["total"], cell, self._conventions) for cell in cells]
        negative = sum(isinstance(each, str) and each.startswith("-") for each in totals)
        return len(totals) >= _FEWEST_TO_TELL_SIGN and negative > 0.75 * len(totals)


def _file_key(name: str) -> str:
    return normalize("NFC", name).casefold()


def _conventions(rows: Sequence[Row]) -> Conventions:
    """The table's own way with dates and amounts, as far as its cells show it."""

    def texts(kind: str) -> list[str]:
        cells: Iterator[tuple[str, Cell]] = (each for row in rows for each in row.cells.items())
        return [
            cell.text
            for name, cell in cells
            if name in FIELDS and FIELDS[name].kind == kind and not cell.exact
        ]

    marks = {match[1] for text in texts("amount") if (match := _CENTS(text))}
    return Conventions(
        decimal_mark=marks.pop() if len(marks) == 1 else None,
        day_first=proven_day_order(texts("date")),
    )
