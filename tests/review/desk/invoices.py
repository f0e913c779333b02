"""Invoices whose values stand where the page has them."""

from dataclasses import replace
from io import BytesIO

import pypdfium2

from extraction.document import Box
from extraction.invoice import Invoice, Value
from extraction.pipeline import Extraction
from extraction.reading import read
from tests.review.seed import invoice_pdf, plain_fields, seed_extraction


def seed_with_boxes(folder, *, misread=None, **overrides):
    """`misread` replaces what was printed with other `Value`s, or with None for nothing."""
    fields = plain_fields(**overrides)
    path = folder / "invoice.pdf"
    path.write_bytes(invoice_pdf(**fields))
    document = read(path)
    values = {name: _found(text, document.pages[0]) for name, text in fields.items()}
    values = {name: value for name, value in (values | (misread or {})).items() if value}
    return seed_extraction(Extraction(Invoice(values), document), file=path.read_bytes())


def _found(text, page):
    value, wanted = Value(text, 0.99), text.split()
    for line in page.lines:
        for start in range(len(line)):
            words = line[start : start + len(wanted)]
            if [word.text for word in words] == wanted:
                return replace(value, page=1, box=Box.around(word.box for word in words))
    return value


def sideways_scan(**overrides):
    page = pypdfium2.PdfDocument(invoice_pdf(**overrides))[0]
    png = BytesIO()
    page.render(scale=2.5, grayscale=True).to_pil().rotate(90, expand=True).save(png, "PNG")
    return png.getvalue()


def with_blank_pages_before(pdf, count):
    document = pypdfium2.PdfDocument(pdf)
    for _ in range(count):
        document.new_page(595, 842, index=0)
    output = BytesIO()
    document.save(output)
    return output.getvalue()
