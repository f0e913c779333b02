"""Getting at the invoices in a file: past its password, or one by one where it holds several."""

from collections.abc import Collection
from pathlib import PurePosixPath

from django.contrib.auth.models import User
from django.db import transaction

from extraction.errors import UnreadableError
from extraction.reading.formats import XML
from review import history, paper, queues
from review.actions.guards import for_change
from review.actions.triage import reject, retry
from review.content import proposal_of
from review.errors import GoneError, InvalidError, StateError
from review.models import Document, Event, Policy, Status, UnlockedCopy

MAX_STEM = 220


def needs_password(document: Document) -> bool:
    return document.status == Status.FAILED and document.error_code == "needs_password"


def unlock(document: Document, *, user: User, password: str) -> Document:
    """Have a PDF read with its password, which is not kept."""
    if not needs_password(document):
        raise StateError("This document is not waiting for a password.", status=document.status)
    try:
        content = paper.without_password(document, password)
    except UnreadableError as error:
        raise InvalidError(error.message) from error
    except FileNotFoundError as error:
        raise GoneError("The original is missing from the server's storage.") from error
    with transaction.atomic():
        UnlockedCopy(document.sha256, content).save()
        history.record(document, user, Event.Action.UNLOCKED)
        return retry(document, user=user)


def can_split(document: Document) -> bool:
    is_paper = document.media_type != XML
    return document.status == Status.REVIEW and is_paper and document.pages.count() > 1


def proposed_starts(document: Document) -> list[int]:
    """The pages on which the engine saw an invoice begin. Empty unless it saw several."""
    flags = proposal_of(document).flags if can_split(document) else ()
    return next((list(flag.pages) for flag in flags if flag.code == "several_invoices"), [])


@transaction.atomic
def split(document: Document, *, user: User, starts: Collection[int]) -> list[Document]:
    """Make a document of each run of pages. The whole is set aside as rejected."""
    Policy.lock()
    document = for_change(document, Status.REVIEW)
    if not can_split(document):
        raise StateError("Only a file of several pages can be split.", status=document.status)
    count, firsts = document.pages.count(), sorted({1, *starts})
    if len(firsts) < 2 or firsts[0] < 1 or firsts[-1] > count:
        raise InvalidError(f"Choose the pages, from 2 to {count}, on which a new invoice begins.")
    offset = (document.first_page or 1) - 1
    parts = [
        _part(document, user, offset + first, offset + following - 1)
        for first, following in zip(firsts, [*firsts[1:], count + 1], strict=True)
    ]
    reject(document, user=user, reason=f"Split into {len(parts)} documents.")
    return parts


def _part(whole: Document, user: User, first: int, last: int) -> Document:
    # Imported late, since the intake's results call on the actions.
    from review.intake import enter

    pages = f"page {first}" if first == last else f"pages {first}–{last}"
    name = PurePosixPath(whole.name)
    stem = name.stem.rpartition(" (page")[0] if whole.first_page else name.stem
    part = Document(
        name=f"{stem[:MAX_STEM]} ({pages}){name.suffix[:10]}",
        file=whole.file.name,
        sha256=whole.sha256,
        media_type=whole.media_type,
        uploaded_at=whole.uploaded_at,
        in_line_since=whole.in_line_since,
        first_page=first,
        last_page=last,
    )
    enter(part, user, f"Split from “{whole.name}”.")
    queues.read_one(needs_ocr=False)
    return part
