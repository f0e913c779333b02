"""One reader for CSV and XLSX tables, as people save them."""

import csv
import logging
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from io import BytesIO, StringIO
from itertools import islice
from typing import Any
from unicodedata import normalize
from zipfile import ZipFile

from extraction.parsers.text import tidy
from review.entries import Cell
from review.errors import InvalidError, TooLargeError
from review.keys import plain_key
from review.text import printable

MAX_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 500
# Titles and details of the export may stand above the headings.
HEADING_REACH = 50
SEPARATORS = ",;\t|"

_TOTAL = re.compile("(grand|sub)?totals?|sum|summe|gesamt|ialt|totaal|totale|summa").fullmatch
_FIGURE = re.compile(r"\W*\d[\d\W]*").fullmatch
_UNIT = re.compile("[-%€$£]|EUR|USD|GBP").fullmatch
# Remarks such as the unit in "Total (EUR)".
_REMARK = re.compile(r"\(.*?\)|\[.*?\]")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_EMPTY = Cell("")

Grid = Iterable[list[Cell]]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows. Empty cells are left out.

    A workbook's numbers and dates are `exact`. All other text is as it was typed.
    """

    number: int
    cells: dict[str, Cell]

    def text(self, column: str) -> str:
        return self.cells.get(column, _EMPTY).text


def read_table(
    data: bytes,
    columns: Mapping[str, Iterable[str]],
    *,
    required: Collection[str] = (),
    warn: Callable[[str], None] = logger.warning,
) -> list[Row]:
    """The rows below the headings, by the names in `columns`.

    Each name maps to the other headings that it goes by. Case, accents and punctuation do not
    count, and other columns are ignored. Raises `InvalidError` or `TooLargeError`.
    """
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"A table may have at most {MAX_BYTES // 2**20} MB.")
    names = {plain_key(each): name for name in columns for each in (*columns[name], name)}
    is_workbook = data.startswith(b"PK\x03\x04")
    grid = _best_sheet(data, names) if is_workbook else _best_split(_decoded(data, warn), names)
    if not any(cell.text for row in grid for cell in row):
        raise InvalidError("The file is empty.")

    top = max(range(len(grid[:HEADING_REACH])), key=lambda at: _known(grid[at], names))
    places = _places(grid[top], names)
    if missing := [name for name in required if name not in places] or (not places and [*columns]):
        raise InvalidError(f"No column has the heading “{missing[0].replace('_', ' ')}”.")
    filled = [(at, row) for at, row in enumerate(grid[top + 1 :], top + 2) if _has_words(row)]
    if filled and _is_units(filled[0][1]):
        del filled[0]
    if filled and _is_totals(filled[-1][1]):
        del filled[-1]
    rows = []
    for number, row in filled:
        if not is_workbook and _texts(row[len(grid[top]) :]):
            raise InvalidError(
                f"Row {number} has more cells than there are headings. "
                "Put quotes around text that holds the separator."
            )
        cells = {name: row[at] for name, at in places.items() if at < len(row) and row[at].text}
        rows += [Row(number, cells)] if cells else []
    return rows


def _heading(cell: Cell, names: Mapping[str, str]) -> str | None:
    return names.get(plain_key(cell.text)) or names.get(plain_key(_REMARK.sub("", cell.text)))


def _known(row: list[Cell], names: Mapping[str, str]) -> int:
    return len({_heading(cell, names) for cell in row} - {None})


def _fit(grid: Grid, names: Mapping[str, str]) -> int:
    return max((_known(row, names) for row in islice(grid, HEADING_REACH)), default=0)


def _places(headings: list[Cell], names: Mapping[str, str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, cell in enumerate(headings):
        if (name := _heading(cell, names)) and places.setdefault(name, at) != at:
            raise InvalidError(
                f"The columns “{headings[places[name]].text}” and “{cell.text}” mean the same. "
                "Remove or rename one."
            )
    return places


def _texts(row: list[Cell]) -> list[str]:
    return [cell.text for cell in row if cell.text]


def _has_words(row: list[Cell]) -> bool:
    """An empty row has none, nor has a ruled line."""
    return any(character.isalnum() for cell in row for character in cell.text)


def _is_units(row: list[Cell]) -> bool:
    return all(_REMARK.fullmatch(text) or _UNIT(text) for text in _texts(row))


def _is_totals(row: list[Cell]) -> bool:
    label, *sums = _texts(row)
    return bool(_TOTAL(plain_key(label)) and sums and all(map(_FIGURE, sums)))


def _bounded(grid: Grid) -> list[list[Cell]]:
    rows = list(islice(grid, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise TooLargeError(f"A table may have at most {MAX_ROWS:,} rows.")
    return rows


def _typed(text: str) -> Cell:
    return Cell(normalize("NFC", tidy(printable(text))))


def _decoded(data: bytes, warn: Callable[[str], None]) -> str:
    """Excel saves plain “CSV” in the code page of its Windows, which the file does not name."""
    from bs4.dammit import UnicodeDammit

    if data.startswith(_OLD_WORKBOOK):
        raise InvalidError("This is an XLS workbook, or one with a password. Save it as XLSX.")
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if not str(found.original_encoding).startswith("utf") or found.contains_replacement_characters:
        warn(
            f"The table is not in Unicode, and was read as {found.original_encoding}. "
            "If letters came out wrong, save it as XLSX or “CSV UTF-8”."
        )
    return found.unicode_markup or ""


def _best_split(text: str, names: Mapping[str, str]) -> list[list[Cell]]:
    """The right separator is the one under which most headings are known."""

    def split(separator: str, *, strict: bool) -> Iterator[list[Cell]]:
        lines = StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            yield from ([_typed(each) for each in row] for row in reader)
        except csv.Error as error:
            if strict:
                raise InvalidError(
                    f"Line {reader.line_num} has a stray or unclosed quote, or is too long."
                ) from error

    separator = max(SEPARATORS, key=lambda each: _fit(split(each, strict=False), names))
    return _bounded(split(separator, strict=True))


def _best_sheet(data: bytes, names: Mapping[str, str]) -> list[list[Cell]]:
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise TooLargeError(f"A workbook may unpack to {MAX_UNPACKED_BYTES // 2**20} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return _bounded(_sheet(max(shown, key=lambda sheet: _fit(_sheet(sheet), names))))
    except TooLargeError:
        raise
    # openpyxl lets the errors of its ZIP and XML parsers through, and many of its own.
    except Exception as error:
        raise InvalidError("This workbook is damaged, or is not XLSX. Save it as XLSX.") from error


def _sheet(sheet: Any) -> Iterator[list[Cell]]:
    # Some programs state a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    for row in sheet.iter_rows():
        yield [_stored(cell.value, cell.number_format) for cell in row[:MAX_COLUMNS]]


def _stored(value: object, number_format: str) -> Cell:
    if value is None:
        return _EMPTY
    if isinstance(value, date):
        return Cell(value.isoformat()[:10], exact=True)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return _typed(str(value))
    if abs(value) >= 10**15:
        # A spreadsheet keeps 15 digits, so this is not the number that was typed.
        return Cell(f"{value:E}")
    number = Decimal(f"{value:.15g}") * (100 if "%" in number_format else 1)
    # A format such as 00000 is how a sheet shows the zeros that lead a code.
    width = len(number_format) if set(number_format) == {"0"} else 0
    return Cell(f"{number.normalize():f}".zfill(width), exact=True)
