"""Keeping an imported invoice as one that was accepted and has gone to the ledger."""

from pathlib import Path

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from extraction.invoice import Invoice
from extraction.pipeline import interpret
from extraction.serving import serving
from review import history, storage
from review.checks import Facts
from review.content import settled
from review.intake import MAX_NAME, clean
from review.learning import learn
from review.models import Acceptance, Document, Event, Policy, Status
from review.results import store_reading
from review.summary import save_summary
from training.accepted import case_of, label_and_note
from training.importing.files import Booked, Read, SkipError, twin_of


def store_accepted(path: Path, read: Read, booked: Booked) -> list[str]:
    """Returns the fields whose values are not on the page."""
    model, invoice = serving(), settled(booked.invoice)
    reading = interpret(read.words, model.classifier) if read.words.pages else Invoice()
    with path.open("rb") as file, transaction.atomic():
        Policy.lock()
        sha256 = storage.store(File(file))
        if twin := twin_of(sha256):
            raise SkipError(f"It is the same file as {twin.name}.")
        now = timezone.now()
        document = Document.objects.create(
            name=clean(path.name)[-MAX_NAME:],
            file=storage.name_for(sha256),
            sha256=sha256,
            media_type=read.media_type,
            status=Status.ACCEPTED,
            accepted_at=now,
            exported_at=now,
        )
        store_reading(
            document, model.calibrated(reading), read.words, model_version_id=model.version
        )
        history.record(document, None, Event.Action.ACCEPTED, clean(f"Imported, {booked.source}"))
        acceptance = Acceptance.objects.create(
            document=document,
            values=invoice.to_json(),
            ledger=booked.codes,
            imported=True,
            covered=list(booked.covered),
        )
        learn(acceptance)
        save_summary(Facts.of(document, invoice), [])
    if not read.words.pages:
        return []
    unfound = label_and_note(acceptance, case_of(acceptance)).unfound
    return list(dict.fromkeys(each.tag for each in unfound))
