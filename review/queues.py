"""Asking the workers for work. The queue is a table, so a task commits with its reason."""

from datetime import datetime

from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

QUEUES = {False: "default", True: "ocr"}
_UPDATE = "review.tasks.update_waiting"
_NEWEST_TASKS = 10


def read_one(*, needs_ocr: bool) -> None:
    """The task takes whichever document is next, so a lost or a repeated one harms none."""
    async_task("review.tasks.read_next", needs_ocr, cluster=QUEUES[needs_ocr])


def update_waiting(supplier_id: int | None = None) -> None:
    """What we know of the parties has changed: of one supplier, or of any."""
    async_task(_UPDATE, supplier_id, timezone.now(), cluster=QUEUES[False])


def has_later_update(asked_at: datetime) -> bool:
    newest = OrmQ.objects.filter(key=QUEUES[False]).order_by("-pk")[:_NEWEST_TASKS]
    return any(each.func() == _UPDATE and each.args()[1] > asked_at for each in newest)
