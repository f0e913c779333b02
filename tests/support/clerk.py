"""A clerk who knows the right answers, and the workers' part done in this process."""

from dataclasses import replace

from django.core.files.base import ContentFile

from review import actions, intake, tasks
from review.content import current_entry, proposal_of
from review.entries import Cell, Entry
from review.errors import UnconfirmedError
from review.models import Document
from review.typed import REQUIRED
from training.evaluation import compare

# For what the form requires and the page lacks.
_STAND_INS = {"number": "none", "issue_date": "2000-01-01", "currency": "EUR", "total": "0"}


def receive(content, name="invoice.pdf"):
    """Upload a file, and read it as the workers would."""
    (document,) = intake.upload(ContentFile(content, name), user=None)
    for needs_ocr in (False, True):
        tasks.read_next(needs_ocr)
    return Document.objects.get(pk=document.pk)


def errors(key, invoice):
    """The names of the header fields that are wrong."""
    counts = compare(key, invoice)
    return [name for name in key.fields if name in counts and not counts[name].is_flawless]


def correct_and_accept(document, key, user):
    """Retype the header fields that the answer key shows to be wrong, and no others."""
    entry = current_entry(document)
    typed = {name: key.fields[name][0] for name in errors(key, proposal_of(document))}
    fields = {**entry.fields, **{name: Cell(text or "", True) for name, text in typed.items()}}
    for name in REQUIRED:
        if not (name in fields and fields[name].text):
            fields[name] = Cell(key.fields.get(name, [None])[0] or _STAND_INS[name], True)
    return accept(document, replace(entry, fields=fields), user)


def accept_as(document, invoice, user):
    return accept(document, Entry.of(invoice, {}), user)


def accept(document, entry, user):
    """Whatever the checks say."""
    try:
        return actions.accept(document, user=user, entry=entry)
    except UnconfirmedError as error:
        codes = [flag["code"] for flag in error.details["flags"]]
        return actions.accept(document, user=user, entry=entry, confirm=codes)
