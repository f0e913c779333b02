"""The install's accepted invoices, each with its values as the right answers."""

from collections.abc import Iterator

from django.db import transaction

from extraction.features import describe
from extraction.fields import FIELDS
from extraction.invoice import Invoice
from review.content import words_of
from review.models import Acceptance
from training.answers import AnswerKey
from training.corpora import Case
from training.labelling import Labelled, Unfound, label
from training.models import UnfoundValue
from training.vouched import vouched

# The form hides the other fields while they are empty, so nobody has said that they are absent.
SHOWN_FIELDS = tuple(name for name, field in FIELDS.items() if not field.rare)


def accepted_cases() -> Iterator[Case]:
    return map(case_of, vouched().order_by("pk").iterator())


def case_of(acceptance: Acceptance) -> Case:
    document = acceptance.document
    covered = SHOWN_FIELDS if acceptance.covered is None else acceptance.covered
    return Case(
        describe(words_of(document)),
        AnswerKey.of(acceptance.invoice, covered),
        sender=str(document.supplier_id or f"of document {document.pk}"),
    )


def note_unfound(acceptance_id: int) -> None:
    """A task that follows each accept, so that a value can be mended before a retrain meets it."""
    for acceptance in vouched().filter(pk=acceptance_id):
        label_and_note(acceptance, case_of(acceptance))


def label_and_note(acceptance: Acceptance, case: Case) -> Labelled:
    """Label an invoice, and keep the values that are not on its page for the admin's list."""
    labelled, invoice = label(case.features, case.key), acceptance.invoice
    unfound = [each for each in labelled.unfound if not _is_derived(each, invoice)]
    noted = UnfoundValue.objects.filter(acceptance=acceptance.pk)
    if unfound != [
        Unfound(*row) for row in noted.order_by("pk").values_list("tag", "value", "row")
    ]:
        with transaction.atomic():
            # It may have been undone while it was labelled.
            if Acceptance.objects.select_for_update().filter(pk=acceptance.pk).exists():
                noted.delete()
                UnfoundValue.objects.bulk_create(
                    UnfoundValue(acceptance=acceptance, **each._asdict()) for each in unfound
                )
    return Labelled(labelled.features, labelled.labels, tuple(unfound))


def _is_derived(unfound: Unfound, invoice: Invoice) -> bool:
    name, _, column = unfound.tag.partition(".")
    if unfound.row is None:
        return invoice.fields[name].derived
    return bool(getattr(invoice, name)[unfound.row][column].derived)
