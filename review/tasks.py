"""What workers run. Each task is safe to repeat, and to lose."""

import logging
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django_q.brokers import get_broker
from django_q.conf import Conf

from extraction.errors import UnreadableError
from extraction.reading import needs_ocr as file_needs_ocr
from review import queues, storage
from review.models import Document, Identifier, Status
from review.proposals import propose
from review.results import save_failure, save_reading
from review.summary import recheck

MAX_ATTEMPTS = 3
# How long one page may take, by whether it needs OCR, before another worker may take over.
LEASES = {False: timedelta(seconds=30), True: timedelta(minutes=2)}
# After the last page is read, all of them are classified in one go.
CLASSIFYING_A_PAGE = timedelta(seconds=0.2)

logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The document was deleted, or another worker has taken it over."""


def warm_up_worker(**_: object) -> None:
    if Conf.CLUSTER_NAME in queues.QUEUES.values():
        # Imported late here and below, because web processes load this module and never read.
        from extraction.pipeline import warm_up

        warm_up()


def read_next(needs_ocr: bool) -> None:
    """Read the document that has waited longest on one queue."""
    if not (document := _take_next(needs_ocr)):
        return
    try:
        _read(document)
    except LeaseLostError:
        logger.info("Document %d is no longer ours to read", document.pk)
    except UnreadableError as error:
        with transaction.atomic():
            if current := _held(document).select_for_update().first():
                save_failure(current, error)
    except Exception:
        logger.exception("Reading document %d failed", document.pk)
        _put_back(document)


def sweep() -> None:
    """Make up for tasks that went down with a worker or a server."""
    for needs_ocr, queue in queues.QUEUES.items():
        with transaction.atomic():
            for _ in range(_unread(needs_ocr).count() - get_broker(queue).queue_size()):
                queues.read_one(needs_ocr=needs_ocr)


def update_waiting(supplier_id: int | None) -> None:
    """Apply what is now known of a supplier, or of all parties, to the documents that wait."""
    waiting = Document.objects.filter(status=Status.REVIEW)
    if supplier_id:
        known = Identifier.objects.filter(party=supplier_id).values("key")
        theirs = (
            Q(supplier=supplier_id) | Q(seller_name_key__in=known) | Q(seller_tax_key__in=known)
        )
        waiting = waiting.filter(theirs | Q(seller_name_key="", seller_tax_key=""))
    for pk in list(waiting.values_list("pk", flat=True)):
        with transaction.atomic():
            one = waiting.filter(pk=pk)
            document = one.select_for_update().first()
            if document and _is_untouched(document) and propose(document):
                one.update(revision=F("revision") + 1)
            recheck(one)


def _is_untouched(document: Document) -> bool:
    """A form that a clerk has open, or has typed in, is left as it is."""
    return not document.is_claimed and not hasattr(document, "draft")


def _unread(needs_ocr: bool) -> QuerySet[Document]:
    unfinished = Document.objects.filter(status__in=[Status.QUEUED, Status.READING])
    return unfinished.filter(Q(lease=None) | Q(lease_until__lt=timezone.now()), needs_ocr=needs_ocr)


@transaction.atomic
def _take_next(needs_ocr: bool) -> Document | None:
    document = _unread(needs_ocr).select_for_update(skip_locked=True).order_by("pk").first()
    if document:
        # Counted before the work, since a crash leaves no chance to count afterwards.
        document.attempts += 1
        document.status, document.lease = Status.READING, uuid4()
        document.lease_until = timezone.now() + LEASES[needs_ocr]
        document.save(update_fields=["attempts", "status", "lease", "lease_until"])
    return document


def _read(document: Document) -> None:
    from extraction.pipeline import extract

    if document.attempts > MAX_ATTEMPTS:
        raise UnreadableError(
            "crashed",
            f"Reading broke off {MAX_ATTEMPTS} times. Try again, or key the invoice by hand.",
        )
    with storage.local_path(document) as path:
        if not document.needs_ocr and file_needs_ocr(path):
            # Text PDFs are not to wait behind scans.
            document.needs_ocr = True
            _put_back(document, attempts=F("attempts") - 1)
            return
        result = extract(path, on_page=lambda page: _renew(document, page))
    with transaction.atomic():
        if not (current := _held(document).select_for_update().first()):
            raise LeaseLostError
        save_reading(current, result.invoice, result.document)


def _held(document: Document) -> QuerySet[Document]:
    return Document.objects.filter(pk=document.pk, lease=document.lease)


def _renew(document: Document, page: int) -> None:
    lease, now = LEASES[document.needs_ocr] + page * CLASSIFYING_A_PAGE, timezone.now()
    # A write for each page of a text PDF would take longer than reading it.
    if document.lease_until and document.lease_until - now > 0.9 * lease:
        return
    document.lease_until = now + lease
    if not _held(document).update(lease_until=document.lease_until):
        raise LeaseLostError


@transaction.atomic
def _put_back(document: Document, **changes: object) -> None:
    if _held(document).update(
        status=Status.QUEUED, lease=None, lease_until=None, needs_ocr=document.needs_ocr, **changes
    ):
        queues.read_one(needs_ocr=document.needs_ocr)
