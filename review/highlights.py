"""The invoice as a PDF in which each value that was found is highlighted and named."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.document import Box
from extraction.fields import FIELDS, LISTS
from extraction.invoice import Invoice, Value
from extraction.reading.pdf import viewer_matrix
from review import paper
from review.content import current_invoice
from review.models import Document

YELLOW, BLUE = (255, 224, 102), (173, 214, 255)
_OWNERS = {"seller": "Sender: ", "buyer": "Recipient: "}

Colour = tuple[int, int, int]


def highlighted(document: Document) -> bytes:
    marks: dict[int, dict[Box, tuple[str, Colour]]] = defaultdict(dict)
    for caption, value, colour in _values(current_invoice(document)):
        if value.page and value.box:
            # A field and a row's cell may be one and the same figure.
            marks[value.page].setdefault(value.box, (f"{caption}: {value.value}", colour))
    with paper.opened(document) as pdf:
        for number in marks.keys() & range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page:
                for box, mark in marks[number].items():
                    _highlight(page, box, *mark)
        return paper.saved(pdf)


def _values(invoice: Invoice) -> Iterator[tuple[str, Value, Colour]]:
    for name, value in invoice.fields.items():
        yield _OWNERS.get(FIELDS[name].group, "") + FIELDS[name].caption, value, YELLOW
    for name, columns in LISTS.items():
        for row in getattr(invoice, name):
            yield from ((columns[column].caption, value, BLUE) for column, value in row.items())


def _highlight(page: pdfium.PdfPage, box: Box, note: str, colour: Colour) -> None:
    width, height = page.get_size()
    left, bottom, right, top = _inverse(viewer_matrix(page)).on_rect(
        box.left * width, box.top * height, box.right * width, box.bottom * height
    )
    annotation = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_HIGHLIGHT)
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(left, top, right, bottom))
    corners = raw.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
    raw.FPDFAnnot_AppendAttachmentPoints(annotation, corners)
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *colour, 255)
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
    text = ctypes.create_string_buffer(f"{note}\0".encode("utf-16-le"))
    raw.FPDFAnnot_SetStringValue(annotation, b"Contents", ctypes.cast(text, raw.FPDF_WIDESTRING))
    raw.FPDFPage_CloseAnnot(annotation)


def _inverse(matrix: pdfium.PdfMatrix) -> pdfium.PdfMatrix:
    """Of a matrix that only turns, mirrors and shifts."""
    a, b, c, d, e, f = matrix.get()
    return pdfium.PdfMatrix(a, c, b, d, -(a * e + b * f), -(c * e + d * f))
