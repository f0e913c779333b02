"""Keeping what came of reading a document."""

from dataclasses import asdict, replace

import extraction.document
from extraction.conventions import infer_conventions
from extraction.errors import UnreadableError
from extraction.invoice import Flag, Invoice
from review import history
from review.automatic import accept_if_safe
from review.models import Document, Event, Page, Reading, Status
from review.proposals import propose
from review.summary import summarise


def save_reading(document: Document, invoice: Invoice, words: extraction.document.Document) -> None:
    Reading.objects.create(
        document=document,
        values=_with_unread_pages(invoice, words).to_json(),
        conventions=asdict(infer_conventions(words)),
        payment_codes=[asdict(code) for code in words.codes],
    )
    Page.objects.bulk_create(Page.of(document, page) for page in words.pages)
    propose(document)
    _finish(document, Status.REVIEW)
    history.record(document, None, Event.Action.READ, "By OCR" if words.ocr else "")
    if not summarise(document):
        accept_if_safe(document)


def save_failure(document: Document, error: UnreadableError) -> None:
    document.error_code, document.error_message = error.code, error.message
    _finish(document, Status.FAILED)
    document.save()
    history.record(document, None, Event.Action.FAILED, error.message)


def _finish(document: Document, status: str) -> None:
    document.status, document.lease, document.lease_until = status, None, None
    document.revision += 1


def _with_unread_pages(invoice: Invoice, words: extraction.document.Document) -> Invoice:
    unread = [str(page.number) for page in words.pages if page.source == "unread"]
    if not unread or any(flag.code == "page_unread" for flag in invoice.flags):
        return invoice
    message = f"Nothing was read from page {', '.join(unread)}. Look at it for anything missing."
    return replace(invoice, flags=(*invoice.flags, Flag("page_unread", message)))
