from datetime import datetime
from io import BytesIO

import pytest
from openpyxl import Workbook

from review import spreadsheets
from review.entries import Cell
from review.errors import InvalidError, TooLargeError
from review.spreadsheets import read_table

COLUMNS = {"name": ["supplier"], "total": ["amount"], "day": []}


def texts(data):
    rows = read_table(data, COLUMNS, required=["name"])
    return [(row.text("name"), row.text("total")) for row in rows]


def saved(book):
    book.save(buffer := BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        'name,total\n"Kørsel, ApS",12\n',
        "\ufeffsep=;\r\nSUPPLIER ;Amount (EUR);\r\nKørsel, ApS;12;\r\n;;\r\n",
        "Suppliers of 2026\r\rTotal\tOther\tName\r12\tx\t Kørsel,\xa0ApS \r",
        'Name, Total\n, [EUR]\n\n"Kørsel, ApS", 12\nTotal, 12\n',
        "name;total\n-----;---\nKørsel, ApS;12\n```\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert texts(text.encode()) == [("Kørsel, ApS", "12")]


@pytest.mark.parametrize(("encoding", "is_a_guess"), [("utf-16", False), ("cp1252", True)])
def test_excels_other_encodings_are_read_and_a_guess_is_named(encoding, is_a_guess):
    warnings = []
    (row,) = read_table("name\nKørsel – €\n".encode(encoding), COLUMNS, warn=warnings.append)
    assert (row.text("name"), bool(warnings)) == ("Kørsel – €", is_a_guess)


def test_a_workbook_keeps_what_its_cells_show():
    book = Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["A title"], ["Name", "Total", "Day"], [42, 0.1 + 0.2, datetime(2026, 3, 4)]):
        sheet.append(row)
    sheet["A3"].number_format = "00000"
    (row,) = read_table(saved(book), COLUMNS)
    assert row.number == 3
    assert list(row.cells.values()) == [Cell(each, True) for each in ("00042", "0.3", "2026-03-04")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"total\n1\n", "heading “name”"),
        (b"name,supplier\na,b\n", "mean the same"),
        (b"name,total\nAcme, Inc,12\n", "Row 2 has more cells"),
        (b'name,total\n"Acme,12\nOther,13\n', "unclosed quote"),
        (b"\xd0\xcf\x11\xe0 of Excel 97", "XLS workbook"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InvalidError, match=cause):
        texts(data)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(TooLargeError):
        texts(saved(Workbook()))
