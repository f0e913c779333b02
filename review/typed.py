"""From the text in the form to an invoice's values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from extraction.conventions import Conventions
from extraction.fields import LISTS, Field
from extraction.invoice import Invoice, Value, Values
from extraction.parsers import parse
from extraction.parsers.text import tidy
from review.entries import Cell, Entry
from review.errors import Problem

# UBL has no invoice without these.
REQUIRED = ("number", "issue_date", "currency", "total")
# Stored as typed. Whether their check digits are right is a flag's business.
_AS_TYPED = ("identifier", "tax_id", "iban", "bic", "text")
_PLAIN_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_EXPECTED = {
    "amount": "an amount, such as 1234.50",
    "quantity": "a quantity, such as 2.5",
    "percent": "a rate from 0 to 100",
    "date": "a date, such as 2026-03-31",
    "currency": "a currency, such as EUR",
    "country": "a country, such as DK",
}


@dataclass(frozen=True)
class Typed:
    """An entry, parsed. Its rows keep their places, blank or not, so that paths stay true."""

    invoice: Invoice
    values: Mapping[str, str]
    problems: Mapping[str, Problem]


def parse_cell(field: Field, cell: Cell, conventions: Conventions) -> str | Problem:
    text = tidy(cell.text)
    if field.kind in _AS_TYPED:
        return text
    if cell.exact and _PLAIN_DECIMAL.fullmatch(text):
        conventions = Conventions(decimal_mark=".")
    # A slip of the finger is to be shown, so only text from the page is mended as OCR's.
    readings = parse(field, text, replace(conventions, ocr=conventions.ocr and bool(cell.box)))
    if len(readings) == 1:
        return readings[0]
    if readings:
        return Problem("ambiguous", f"“{text}” could mean {' or '.join(readings)}.", readings)
    expected = _EXPECTED.get(field.kind) or f"one of: {', '.join(field.choices)}"
    return Problem("invalid", f"“{text}” is not {expected}.")


def parse_entry(entry: Entry, proposal: Invoice, conventions: Conventions) -> Typed:
    parsed: dict[str, Value] = {}
    problems: dict[str, Problem] = {}
    for path, field, cell in entry.cells():
        offered = _offered(proposal, path)
        untouched = offered and cell.exact and cell.text == offered.value
        result = cell.text if untouched else parse_cell(field, cell, conventions)
        if isinstance(result, Problem):
            problems[path] = result
        elif offered and offered.value == result:
            parsed[path] = replace(offered, runners_up=())
        else:
            parsed[path] = Value(result, page=cell.page, box=cell.box)
    for name in REQUIRED:
        if name not in parsed:
            problems.setdefault(name, Problem("required", "An invoice needs this."))

    def values(prefix: str, names: Mapping[str, Cell]) -> Values:
        return {name: parsed[prefix + name] for name in names if prefix + name in parsed}

    lists: dict[str, Any] = {
        name: tuple(values(f"{name}.{at}.", row) for at, row in enumerate(getattr(entry, name)))
        for name in LISTS
    }
    invoice = replace(proposal, fields=values("", entry.fields), **lists)
    return Typed(invoice, {path: each.value for path, each in parsed.items()}, problems)


def _offered(proposal: Invoice, path: str) -> Value | None:
    if "." not in path:
        return proposal.fields.get(path)
    name, index, column = path.split(".")
    rows: tuple[Values, ...] = getattr(proposal, name)
    return rows[int(index)].get(column) if int(index) < len(rows) else None
