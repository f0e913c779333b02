"""An e-invoice that has no printed page, laid out as one."""

from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape

from django.contrib.staticfiles import finders
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, LongTable, Paragraph, SimpleDocTemplate, Spacer, Table

from extraction.fields import DOCUMENT_TYPES, FIELDS, LISTS, Field
from extraction.invoice import Invoice, Values

MARGIN = 45
WIDTH = A4[0] - 2 * MARGIN - 12
# So that one cell never outgrows a page. The form shows the whole text.
MAX_CELL = 400
# A web process lays the page out, in memory.
MAX_ROWS = 500
_HEADINGS = {
    "seller": "Sender",
    "buyer": "Recipient",
    "document": "Details",
    "payment": "Payment",
    "lines": "Line items",
    "charges": "Charges and discounts",
    "taxes": "Taxes",
    "totals": "Totals",
}
_TOP: list[Any] = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]


def printout(invoice: Invoice) -> bytes:
    kind = DOCUMENT_TYPES[invoice.text("document_type") or "invoice"]
    story: list[Flowable] = [
        _text(f"{kind} {invoice.text('number') or ''}", size=18, bold=True),
        _text("An e-invoice without a printed page. These are the values of its XML.", muted=True),
    ]
    for pair in (("seller", "buyer"), ("document", "payment")):
        story += _side_by_side([_group(invoice, name) for name in pair])
    for name in ("lines", "charges", "taxes"):
        story += _list(name, getattr(invoice, name))
    story += _side_by_side([[], _group(invoice, "totals")])
    output = BytesIO()
    margins: dict[str, Any] = {
        f"{side}Margin": MARGIN for side in ("left", "right", "top", "bottom")
    }
    SimpleDocTemplate(output, pagesize=A4, invariant=True, **margins).build(story)
    return output.getvalue()


def _side_by_side(columns: list[list[Flowable]]) -> list[Flowable]:
    return [Spacer(0, 14), Table([columns], [WIDTH / 2] * 2, style=_TOP, splitInRow=1)]


def _group(invoice: Invoice, group: str) -> list[Flowable]:
    rows = [
        [_text(field.caption, muted=True), _value(field, invoice.fields, group == "totals")]
        for field in FIELDS.values()
        if field.group == group and field.name in invoice.fields
    ]
    if not rows:
        return []
    tight = [*_TOP, ("TOPPADDING", (0, 0), (-1, -1), 0), ("BOTTOMPADDING", (0, 0), (-1, -1), 1)]
    return [_heading(group), Table(rows, [90, WIDTH / 2 - 96], style=tight, hAlign="LEFT")]


def _list(name: str, rows: Sequence[Values]) -> Iterator[Flowable]:
    columns = [each for each in LISTS[name].values() if any(each.name in row for row in rows)]
    if not columns:
        return
    shares = [3.5 if each.name == "description" else 1 for each in columns]
    cells = [[_text(each.caption, muted=True, right=_is_figure(each)) for each in columns]]
    cells += [[_value(each, row, _is_figure(each)) for each in columns] for row in rows[:MAX_ROWS]]
    rules = [*_TOP, ("LINEBELOW", (0, 0), (-1, -1), 0.4, "#c3c9d3")]
    widths = [WIDTH * share / sum(shares) for share in shares]
    yield from (Spacer(0, 14), _heading(name))
    yield LongTable(cells, widths, style=rules, repeatRows=1, splitInRow=1)
    if len(rows) > MAX_ROWS:
        yield _text(f"The form has {len(rows) - MAX_ROWS:,} more.", muted=True)


def _is_figure(field: Field) -> bool:
    return field.kind in ("amount", "quantity", "percent")


def _heading(name: str) -> Paragraph:
    return _text(_HEADINGS[name], size=11, bold=True)


def _value(field: Field, values: Values, right: bool) -> Paragraph:
    text = values[field.name].value if field.name in values else ""
    suffix = "%" if text and field.kind == "percent" else ""
    return _text(field.choices.get(text, text) + suffix, right=right, bold=field.name == "total")


def _text(
    text: str, *, size: int = 9, bold: bool = False, muted: bool = False, right: bool = False
) -> Paragraph:
    style = ParagraphStyle(
        "",
        fontName=_font("Bold" if bold else "Regular"),
        fontSize=size,
        leading=1.4 * size,
        textColor=HexColor("#566070" if muted else "#000000"),
        alignment=2 if right else 0,
    )
    return Paragraph(escape(text[:MAX_CELL] + "…" * (len(text) > MAX_CELL)), style)


@cache
def _font(weight: str) -> str:
    """The viewer's fonts have the Latin, Greek and Cyrillic letters that PDF's own lack."""
    name = f"LiberationSans-{weight}"
    registerFont(TTFont(name, finders.find(f"vendor/pdfjs/standard_fonts/{name}.ttf")))
    return name
