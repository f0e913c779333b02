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
from review import layouts
from review.content import words_of
from review.models import Acceptance, Document, Reading
from review.proposals import without_us_as_seller
from review.recognition import recognise, recognise_by_words

LESSONS = 3
# How long the desk waits for a correction to reach the invoice that it is about to show.
PATIENCE_SECONDS = 1.0

# Accepted documents, each as its id and revision.
Sources = list[list[int]]


def recall(invoice: Invoice, words: extraction.document.Document) -> dict[str, Any]:
    """The columns of a `Reading` that lessons decide. This classifies, so only workers call it."""
    from extraction import memory
    from extraction.conventions import infer_conventions
    from extraction.features import describe
    from extraction.serving import serving

    own, alike = _sources(invoice, words.pages[:1])
    if own or alike:
        lessons = (
            [memory.Lesson.from_json(each) for pk, _ in sources if (each := _lesson(pk))]
            for sources in (own, alike)
        )
        classifier = serving().classifier
        recalled, conventions = memory.recall(invoice, describe(words), classifier, *lessons)
    else:
        recalled, conventions = invoice, infer_conventions(words)
    return {
        "recalled_from": own + alike,
        "recalled_values": None if recalled == invoice else recalled.to_json(),
        "conventions": asdict(conventions),
    }


def refresh(document: Document) -> bool:
    """Weigh a waiting document again if its lessons have changed. Returns whether they have."""
    if not is_behind(document):
        return False
    columns = recall(document.reading.invoice, words_of(document))
    Reading.objects.filter(pk=document.pk).update(**columns)
    return True


def is_behind(document: Document) -> bool:
    reading = Reading.objects.filter(pk=document.pk).first()
    if reading is None:
        return False
    first_page = [page.read() for page in document.pages.all()[:1]]
    own, alike = _sources(reading.invoice, first_page)
    return bool(reading.recalled_from != own + alike)


def await_correction(corrected: Document, following: Document) -> None:
    """Give a worker a moment to carry a correction over to the next invoice of that supplier."""
    if not (hasattr(corrected, "acceptance") and corrected.acceptance.corrected):
        return
    if not corrected.supplier_id or following.supplier_id not in (None, corrected.supplier_id):
        return
    deadline = time.monotonic() + PATIENCE_SECONDS
    while is_behind(following) and time.monotonic() < deadline:
        time.sleep(0.03)


def _sources(
    invoice: Invoice, first_page: Sequence[extraction.document.Page]
) -> tuple[Sources, Sources]:
    """Those of its supplier and, since its name may be what was misread, of its layout."""
    if invoice.e_invoice or not first_page:
        return [], []
    supplier = recognise(without_us_as_seller(invoice), "seller")
    supplier = supplier or recognise_by_words(first_page[0], "seller")
    own = teachers(supplier.pk) if supplier else []
    alike = layouts.suppliers_with(first_page[0])
    if not alike or (supplier and supplier.pk in alike):
        return own, []
    return own, teachers(alike[0])


def teachers(supplier_id: int) -> Sources:
    """The last that a person vouched for, the newest first."""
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
