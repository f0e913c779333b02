"""Keeping what came of reading a document."""

from dataclasses import asdict

import extraction.document
from extraction.conventions import infer_conventions
from extraction.errors import UnreadableError
from extraction.invoice import Invoice
from review import history
from review.automatic import accept_if_safe
from review.models import Document, Event, Page, Reading, Status
from review.proposals import propose
from review.summary import summarise


def save_reading(document: Document, invoice: Invoice, words: extraction.document.Document) -> None:
    Reading.objects.create(
        document=document,
        values=invoice.to_json(),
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
