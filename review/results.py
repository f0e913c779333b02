"""Keeping what came of reading a document."""

from dataclasses import asdict
from typing import Any

import extraction.document
from extraction.conventions import infer_conventions
from extraction.errors import UnreadableError
from extraction.invoice import Invoice
from extraction.models import name_of
from review import history, webhooks
from review.automatic import accept_if_safe
from review.models import Document, Event, Page, Reading, Status
from review.proposals import propose
from review.summary import summarise


def save_reading(
    document: Document, invoice: Invoice, words: extraction.document.Document, **columns: Any
) -> None:
    store_reading(document, invoice, words, **columns)
    propose(document)
    _finish(document, Status.REVIEW)
    model = name_of(document.reading.model_version_id)
    history.record(document, None, Event.Action.READ, f"{model}, by OCR" if words.ocr else model)
    flags = summarise(document)
    webhooks.announce("read", document)
    if not flags:
        accept_if_safe(document)


def store_reading(
    document: Document, invoice: Invoice, words: extraction.document.Document, **columns: Any
) -> None:
    """`columns` are further values for the `Reading`."""
    if "conventions" not in columns:
        columns["conventions"] = asdict(infer_conventions(words))
    codes = [asdict(code) for code in words.codes]
    Reading.objects.create(
        document=document, values=invoice.to_json(), payment_codes=codes, **columns
    )
    Page.objects.bulk_create(Page.of(document, page) for page in words.pages)


def save_failure(document: Document, error: UnreadableError) -> None:
    document.error_code, document.error_message = error.code, error.message
    _finish(document, Status.FAILED)
    document.save()
    history.record(document, None, Event.Action.FAILED, error.message)
    webhooks.announce("failed", document)


def _finish(document: Document, status: str) -> None:
    document.status, document.lease, document.lease_until = status, None, None
    document.revision += 1
