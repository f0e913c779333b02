"""Plain invoices for tests: as a PDF, or straight into the database with no worker."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from io import BytesIO
from itertools import count

from django.core.files.base import ContentFile
from django.db import transaction
from pypdf import PdfWriter
from reportlab.pdfgen.canvas import Canvas

from extraction.document import Box, Document, Page, Word
from extraction.invoice import Invoice, Value
from review import history, models, storage
from review.content import current_entry
from review.entries import Cell
from review.results import save_reading
from review.state import state

IBAN = "DE89 3704 0044 0532 0130 00"
OTHER_IBAN = "GB82 WEST 1234 5698 7654 32"
_serial = count(1)


def plain_fields(**overrides):
    """Each call has its own number and total, so that two are no duplicates. None empties."""
    serial = next(_serial)
    net = Decimal(100 * serial)
    fields = {
        "document_type": "invoice",
        "number": f"INV-{1000 + serial}",
        "issue_date": str(date.today() - timedelta(days=3)),
        "due_date": str(date.today() + timedelta(days=27)),
        "currency": "EUR",
        "net_total": f"{net:.2f}",
        "tax_percent": "19",
        "tax_total": f"{net * Decimal('0.19'):.2f}",
        "total": f"{net * Decimal('1.19'):.2f}",
        "iban": IBAN,
        "seller_name": "Nordlicht Papier GmbH",
        "seller_tax_id": "DE136695976",
        "buyer_name": "Harbour Tools Ltd",
        **overrides,
    }
    return {name: value for name, value in fields.items() if value is not None}


def invoice_pdf(**overrides):
    return _pdf(plain_fields(**overrides))


def stapled(*pdfs):
    writer = PdfWriter()
    for pdf in pdfs:
        writer.append(BytesIO(pdf))
    writer.write(buffer := BytesIO())
    return buffer.getvalue()


def locked(pdf, password):
    writer = PdfWriter(clone_from=BytesIO(pdf))
    writer.encrypt(password)
    writer.write(buffer := BytesIO())
    return buffer.getvalue()


def seed(fields=None, *, lines=(), confident=False, file=None, text=(), **overrides):
    """A document in review. `text` is the lines that its page is said to have."""
    fields = plain_fields(**{**(fields or {}), **overrides})
    invoice = Invoice(_values(fields), tuple(map(_values, lines)), confident=confident)
    return seed_invoice(invoice, file=file or _pdf(fields), text=text)


def seed_invoice(invoice, *, file=None, text=()):
    word = Word("", 0, 0, 10, 10, Box(0, 0, 0.1, 0.1))
    lines = tuple(tuple(word._replace(text=each) for each in line.split()) for line in text)
    words = Document((Page(1, 595, 842, lines),))
    name = f"{invoice.text('number') or 'invoice'}.pdf"
    return _store(invoice, words, file or invoice_pdf(), name)


def seed_extraction(extraction, *, file, name="invoice.pdf"):
    return _store(extraction.invoice, extraction.document, file, name)


def doubting(fields, **confidences):
    """A confident invoice, apart from the fields that are given another confidence."""
    values = _values(fields)
    values |= {name: replace(values[name], confidence=each) for name, each in confidences.items()}
    return Invoice(values, confident=True)


def _values(texts):
    return {name: Value(text, 0.99) for name, text in texts.items()}


@transaction.atomic
def _store(invoice, words, file, name):
    sha256 = storage.store(ContentFile(file))
    document = models.Document.objects.create(
        name=name, file=storage.name_for(sha256), sha256=sha256, media_type="application/pdf"
    )
    history.record(document, None, models.Event.Action.UPLOADED)
    save_reading(document, invoice, words)
    return models.Document.objects.get(pk=document.pk)


def _pdf(fields):
    buffer = BytesIO()
    canvas = Canvas(buffer, invariant=True)

    def write(x, y, text, size=10, font="Helvetica", right=False):
        canvas.setFont(font, size)
        (canvas.drawRightString if right else canvas.drawString)(x, 842 - y, text)

    def column(y, captions, x=340):
        for row, (name, caption) in enumerate(
            each for each in captions.items() if each[0] in fields
        ):
            write(x, y + 16 * row, caption)
            write(x + 200, y + 16 * row, fields[name], right=True)

    write(55, 70, fields.get("seller_name", ""), 14, "Helvetica-Bold")
    write(55, 88, "Hafenstrasse 12, 20457 Hamburg")
    write(
        340,
        70,
        fields.get("document_type", "invoice").replace("_", " ").upper(),
        18,
        "Helvetica-Bold",
    )
    write(55, 150, "Bill to:", font="Helvetica-Bold")
    write(55, 166, fields.get("buyer_name", ""))
    write(55, 182, "4 Quay Street, Bristol BS1 4DJ")
    column(
        150,
        {
            "number": "Invoice number:",
            "issue_date": "Invoice date:",
            "due_date": "Due date:",
            "order_id": "Order number:",
        },
    )
    net = fields.get("net_total", "")
    for x, caption, cell in (
        (340, "Quantity", "1"),
        (440, "Unit price", net),
        (540, "Amount", net),
    ):
        write(x, 280, caption, font="Helvetica-Bold", right=True)
        write(x, 300, cell, right=True)
    write(55, 280, "Description", font="Helvetica-Bold")
    write(55, 300, "Copy paper A4")
    column(
        350,
        {
            "net_total": "Subtotal",
            "tax_total": f"VAT {fields.get('tax_percent', '')}%",
            "total": f"Total {fields.get('currency', '')}",
        },
    )
    column(760, {"seller_tax_id": "VAT no.:", "iban": "IBAN:"}, x=55)
    canvas.save()
    return buffer.getvalue()


def fresh(document):
    return models.Document.objects.get(pk=document.pk)


def edited(document, *, ledger=None, **fields):
    """The document's form with some fields typed over."""
    entry = current_entry(fresh(document))
    typed = {name: Cell(text) for name, text in fields.items()}
    return replace(entry, fields={**entry.fields, **typed}, ledger=ledger or entry.ledger)


def flag_codes(document):
    return [flag["code"] for flag in state(fresh(document))["flags"]]
