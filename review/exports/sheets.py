"""A table as CSV or XLSX, in which text stays text and numbers stay numbers."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from functools import cache, partial
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from review.exports.table import Cell, Shape
from review.models import Dialect, Posting

ROWS_A_SHEET = 1_048_575
CHUNK_BYTES = 2**16
# Where a spreadsheet could see a formula begin: at a cell's start or, if it expects the other
# dialect and so misses the quotes, after a separator.
_FORMULA = re.compile(r'^(?=[=+@\t\r-])|(?<=[,;\t\r\n])(?="?(=|[+@-][^,;]*[(|]))')
FIRST_EXCEL_DAY = date(1900, 3, 1)
_MARKS = {Dialect.ENGLISH.value: (",", "."), Dialect.CONTINENTAL.value: (";", ",")}
_WIDE = ("name", "street", "description", "iban", "file", "terms", "accepted_at", "number")


def csv_lines(postings: Iterable[Posting], shape: Shape) -> Iterator[str]:
    separator, decimal_mark = _MARKS[shape.dialect]
    yield separator.join(map(_heading, shape.headings)) + "\r\n"
    for cells in shape.cells(postings):
        yield separator.join([_text(cell, decimal_mark) for cell in cells]) + "\r\n"


def _heading(text: str) -> str:
    return text if text.isidentifier() else _quoted(text)


def _text(cell: Cell, decimal_mark: str) -> str:
    if isinstance(cell, Decimal):
        return f"{cell:f}".replace(".", decimal_mark)
    if not cell:
        return ""
    return _quoted(cell) if isinstance(cell, str) else cell.isoformat()


def _quoted(text: str) -> str:
    """All text is quoted, by which a reader can tell the code 007 from a number."""
    return '"' + _FORMULA.sub("'", text).replace('"', '""') + '"'


def xlsx_chunks(postings: Iterable[Posting], shape: Shape, made: datetime) -> Iterator[bytes]:
    """Rows go to the disk one by one, since a workbook is whole only at its end."""
    from xlsxwriter import Workbook

    with TemporaryDirectory() as folder, TemporaryFile() as file:
        book = Workbook(file, {"constant_memory": True, "tmpdir": folder})
        book.set_properties({"created": made.replace(tzinfo=None)})
        style = cache(lambda pattern: book.add_format({"num_format": pattern}))
        sheet, row = _new_sheet(book, shape), 0
        for cells in shape.cells(postings):
            if row == ROWS_A_SHEET:
                sheet, row = _new_sheet(book, shape), 0
            row += 1
            for column, cell in enumerate(cells):
                if isinstance(cell, Decimal):
                    sheet.write_number(row, column, cell, style(_pattern(cell)))
                elif isinstance(cell, date) and cell >= FIRST_EXCEL_DAY:
                    sheet.write_datetime(row, column, cell, style("yyyy-mm-dd"))
                elif cell:
                    _write_text(sheet, row, column, str(cell), style("@"))
        book.close()
        file.seek(0)
        yield from iter(partial(file.read, CHUNK_BYTES), b"")


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    # XlsxWriter would take text in these tags for markup of its own, and write it unescaped.
    is_markup = text.startswith("<r>") and text.endswith("</r>")
    sheet.write_string(row, column, f"{text} " if is_markup else text, style)


def _pattern(number: Decimal) -> str:
    places = len(f"{number:f}".partition(".")[2])
    return f"0.{'0' * places}" if places else "0"


def _new_sheet(book: Any, shape: Shape) -> Any:
    count = len(book.worksheets())
    sheet = book.add_worksheet(f"Invoices {count + 1}" if count else "Invoices")
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    for at, column in enumerate(shape.columns):
        width = 28 if column["name"].endswith(_WIDE) else 14
        sheet.set_column(at, at, max(width, len(column["heading"]) + 2))
        _write_text(sheet, 0, at, column["heading"], bold)
    return sheet
