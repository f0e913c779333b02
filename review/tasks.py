"""What workers run. Each task is safe to repeat, and to lose."""

import logging
from contextlib import ExitStack, nullcontext
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django_q.brokers import get_broker

from extraction import watchdog
from extraction.errors import UnreadableError
from extraction.reading.without_ocr import OcrNeededError, without_ocr
from review import leases, memory, paper, queues
from review.models import Document, Identifier, Status
from review.proposals import propose
from review.results import save_failure, save_reading
from review.summary import recheck

MAX_ATTEMPTS = 3

logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The document was deleted, or another worker has taken it over."""


class OutageError(Exception):
    """The file storage does not answer."""


def read_next(needs_ocr: bool) -> None:
    """Read the document that has waited longest on one queue."""
    if not (document := leases.take_next(needs_ocr)):
        return
    try:
        _read(document)
    except OcrNeededError:
        # Text PDFs are not to wait behind scans.
        document.needs_ocr = True
        _put_back(document, attempts=F("attempts") - 1)
    except LeaseLostError:
        logger.info("Document %d is no longer ours to read", document.pk)
    except UnreadableError as error:
        with transaction.atomic():
            if current := leases.held(document).select_for_update().first():
                save_failure(current, error)
    except (OutageError, OperationalError, InterfaceError) as error:
        # No fault of the file's, so the try does not count. The next comes when the lease lapses.
        logger.error("Document %d waits for the storage or the database: %s", document.pk, error)
        leases.held(document).update(status=Status.QUEUED, attempts=F("attempts") - 1)
    except Exception:
        logger.exception("Reading document %d failed", document.pk)
        _put_back(document)


def sweep() -> None:
    """Make up for tasks that went down with a worker or a server."""
    for needs_ocr, queue in queues.QUEUES.items():
        for _ in range(leases.unread(needs_ocr).count() - get_broker(queue).queue_size()):
            queues.read_one(needs_ocr=needs_ocr)


def update_waiting(supplier_id: int | None, asked_at: datetime) -> None:
    """Apply what is now known of a supplier, or of all parties, to the documents that wait."""
    waiting = Document.objects.filter(status=Status.REVIEW)
    theirs = waiting
    if supplier_id:
        known = Identifier.objects.filter(party=supplier_id).values("key")
        theirs = waiting.filter(
            Q(supplier=supplier_id) | Q(seller_name_key__in=known) | Q(seller_tax_key__in=known)
        )
    certain = set(theirs.values_list("pk", flat=True))
    # One of no known supplier may be theirs all the same, with its name misread.
    possible = theirs | waiting.filter(supplier=None)
    is_overtaken = False
    for pk in list(possible.order_by("in_line_since").values_list("pk", flat=True)):
        # Each update looks at those, so in a run of accepts only the last has to.
        is_overtaken = is_overtaken or queues.has_later_update(asked_at)
        if is_overtaken and pk not in certain:
            continue
        if memory.refresh(Document(pk=pk)) or pk in certain:
            _propose_anew(waiting.filter(pk=pk))
        # A long line takes a while, which new uploads are not to wait for.
        if leases.unread(needs_ocr=False).exists():
            read_next(needs_ocr=False)


@transaction.atomic
def _propose_anew(one: QuerySet[Document]) -> None:
    document = one.select_for_update().first()
    if document and _is_untouched(document) and propose(document):
        one.update(revision=F("revision") + 1)
    recheck(one)


def _is_untouched(document: Document) -> bool:
    """A form that a clerk has open, or has typed in, is left as it is."""
    return not document.is_claimed and not hasattr(document, "draft")


def _read(document: Document) -> None:
    # Imported late, because web processes load this module and never read.
    from extraction.pipeline import extract
    from extraction.serving import serving

    if document.attempts > MAX_ATTEMPTS:
        raise UnreadableError(
            "crashed",
            f"{watchdog.limits_passed(settings.PAGE_SECONDS)}, {MAX_ATTEMPTS} times. "
            "Try again, or key the invoice by hand.",
        )
    with leases.renewing(document) as lost, ExitStack() as stack:
        model = serving()
        path = _fetch(document, stack)
        with (
            nullcontext() if document.needs_ocr else without_ocr(),
            watchdog.watching(settings.PAGE_SECONDS) as begin_page,
        ):

            def on_page(number: int) -> None:
                if lost.is_set():
                    raise LeaseLostError
                begin_page(number)

            result = extract(path, on_page=on_page, classifier=model.classifier)
        invoice = model.calibrated(result.invoice)
        recalled = memory.recall(invoice, result.document)
    with transaction.atomic():
        if not (current := leases.held(document).select_for_update().first()):
            raise LeaseLostError
        save_reading(current, invoice, result.document, model_version_id=model.version, **recalled)


def _fetch(document: Document, stack: ExitStack) -> Path:
    try:
        return stack.enter_context(paper.readable(document))
    except FileNotFoundError as error:
        raise UnreadableError(
            "missing", "The original is missing from the server's storage. Upload it again."
        ) from error
    except OSError as error:
        raise OutageError(error) from error


@transaction.atomic
def _put_back(document: Document, **changes: object) -> None:
    if leases.held(document).update(
        status=Status.QUEUED, lease=None, lease_until=None, needs_ocr=document.needs_ocr, **changes
    ):
        queues.read_one(needs_ocr=document.needs_ocr)
