"""The install's accepted invoices, each with its values as the right answers."""

from collections.abc import Iterator

from extraction.features import describe
from extraction.fields import FIELDS
from review.content import words_of
from review.models import Acceptance
from training.answers import AnswerKey
from training.corpora import Case

# The form hides the other fields while they are empty, so nobody has said that they are absent.
SHOWN_FIELDS = tuple(name for name, field in FIELDS.items() if not field.rare)


def accepted_cases() -> Iterator[Case]:
    """Only those that a person accepted: an automatic accept merely repeats the model."""
    acceptances = Acceptance.objects.filter(automatic=False, document__reading__isnull=False)
    for acceptance in acceptances.select_related("document__reading").order_by("pk").iterator():
        document = acceptance.document
        yield Case(
            describe(words_of(document)),
            AnswerKey.of(acceptance.invoice, SHOWN_FIELDS),
            sender=str(document.supplier_id or f"of document {document.pk}"),
        )
