"""Which worker reads which document. Only a lease's holder writes, and a dead holder's lapses."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.db import Error, connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from review.models import Document, Status

LEASE = timedelta(seconds=20)
RENEW_EVERY = LEASE / 4

logger = logging.getLogger(__name__)


def unread(needs_ocr: bool) -> QuerySet[Document]:
    unfinished = Document.objects.filter(status__in=[Status.QUEUED, Status.READING])
    return unfinished.filter(Q(lease=None) | Q(lease_until__lt=timezone.now()), needs_ocr=needs_ocr)


@transaction.atomic
def take_next(needs_ocr: bool) -> Document | None:
    document = unread(needs_ocr).select_for_update(skip_locked=True).order_by("pk").first()
    if document:
        # Counted before the work, since a crash leaves no chance to count afterwards.
        document.attempts += 1
        document.status, document.lease = Status.READING, uuid4()
        document.lease_until = timezone.now() + LEASE
        document.save(update_fields=["attempts", "status", "lease", "lease_until"])
    return document


def held(document: Document) -> QuerySet[Document]:
    """Empty once the document has been deleted, or another worker has taken it over."""
    return Document.objects.filter(pk=document.pk, lease=document.lease)


@contextmanager
def renewing(document: Document) -> Iterator[threading.Event]:
    """Keep the lease while this process lives, however long a page takes. Tells of its loss."""
    done, lost = threading.Event(), threading.Event()

    def renew() -> None:
        while not done.wait(RENEW_EVERY.total_seconds()):
            try:
                if not held(document).update(lease_until=timezone.now() + LEASE):
                    lost.set()
            except Error as error:
                logger.warning("The lease on document %d was not renewed: %s", document.pk, error)
            finally:
                connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield lost
    finally:
        done.set()
