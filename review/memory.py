"""Supplier memory: each waiting invoice is weighed against its sender's last accepted ones.

Lessons hang on their acceptances, so undoing an accept withdraws its lesson.
"""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import extraction.document
from extraction.fields import FIELDS
from extraction.invoice import Invoice
from review import keys
from review.content import words_of
from review.models import Acceptance, Document, Party, Reading
from review.proposals import without_us_as_seller
from review.recognition import recognise, recognise_by_words

LESSONS = 3
# How long the desk waits for a correction to reach the invoice that it is about to show.
PATIENCE_SECONDS = 1.0


def recall(invoice: Invoice, words: extraction.document.Document) -> dict[str, Any]:
    """The columns of a `Reading` that lessons decide. This classifies, so only workers call it."""
    from extraction import memory
    from extraction.conventions import infer_conventions
    from extraction.features import describe
    from extraction.serving import serving

    sources = _sources(invoice, words.pages[:1])
    if not sources:
        conventions, recalled = infer_conventions(words), invoice
    else:
        features = describe(words)
        lessons = [memory.Lesson.from_json(each) for pk, _ in sources if (each := _lesson(pk))]
        conventions = memory.conventions_after(features, lessons)
        tagging = serving().classifier.classify(features)
        recalled = memory.recall(invoice, features, tagging, lessons)
    return {
        "recalled_from": sources,
        "recalled_values": None if recalled == invoice else recalled.to_json(),
        "conventions": asdict(conventions),
    }


def refresh(document: Document) -> None:
    """Weigh a waiting document again if its supplier's lessons have changed."""
    if is_behind(document):
        columns = recall(document.reading.invoice, words_of(document))
        Reading.objects.filter(pk=document.pk).update(**columns)


def is_behind(document: Document) -> bool:
    reading = Reading.objects.filter(pk=document.pk).first()
    if reading is None:
        return False
    first_page = [page.read() for page in document.pages.all()[:1]]
    return reading.recalled_from != _sources(reading.invoice, first_page)


def await_correction(corrected: Document, following: Document) -> None:
    """Give a worker a moment to carry a correction over to the next invoice of that supplier."""
    if not (hasattr(corrected, "acceptance") and corrected.acceptance.corrected):
        return
    deadline = time.monotonic() + PATIENCE_SECONDS
    while _is_alike(corrected, following) and is_behind(following) and time.monotonic() < deadline:
        time.sleep(0.03)


def misread_names(supplier_id: int) -> set[str]:
    """The keys of what the model took for a supplier's name, as it may on the next invoices."""
    taught = [pk for pk, _ in teachers(supplier_id)]
    readings = Reading.objects.filter(pk__in=taught)
    return {keys.name_key(each.invoice.text("seller_name")) for each in readings}


def _is_alike(corrected: Document, following: Document) -> bool:
    supplier = corrected.supplier_id
    return bool(supplier) and (
        following.supplier_id == supplier
        or following.seller_name_key in {"", *misread_names(supplier or 0)}
    )


def _sources(invoice: Invoice, first_page: Sequence[extraction.document.Page]) -> list[list[int]]:
    if invoice.e_invoice or not first_page:
        return []
    supplier: Party | None = recognise(without_us_as_seller(invoice), "seller")
    supplier = supplier or recognise_by_words(first_page[0], "seller")
    return teachers(supplier.pk) if supplier else []


def teachers(supplier_id: int) -> list[list[int]]:
    """The ids and revisions of the last that a person vouched for, the newest first."""
    accepted = Document.objects.filter(supplier=supplier_id, acceptance__automatic=False)
    newest = accepted.order_by("-accepted_at").values_list("pk", "revision")
    return [list(each) for each in newest[:LESSONS]]


def _lesson(pk: int) -> dict[str, Any] | None:
    from extraction.features import describe
    from extraction.memory import lesson_of

    unchanged = Acceptance.objects.filter(pk=pk, document__reading__isnull=False)
    if not (acceptance := unchanged.select_related("document__reading").first()):
        return None
    if acceptance.lesson is None:
        document = acceptance.document
        acceptance.lesson = lesson_of(
            describe(words_of(document)),
            acceptance.invoice,
            document.reading.invoice,
            acceptance.covered or FIELDS,
        ).to_json()
        unchanged.filter(document__revision=document.revision).update(lesson=acceptance.lesson)
    lesson: dict[str, Any] = acceptance.lesson
    return lesson
