"""Asking the workers for work. The queue is a table, so a task commits with its reason."""

from django_q.tasks import async_task

QUEUES = {False: "default", True: "ocr"}


def read_one(*, needs_ocr: bool) -> None:
    """The task takes whichever document is next, so a lost or a repeated one harms none."""
    async_task("review.tasks.read_next", needs_ocr, cluster=QUEUES[needs_ocr])


def update_waiting(supplier_id: int | None = None) -> None:
    """What we know of the parties has changed: of one supplier, or of any."""
    async_task("review.tasks.update_waiting", supplier_id, cluster=QUEUES[False])
