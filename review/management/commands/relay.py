import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import BaseCommand, CommandError
from django.db import Error, close_old_connections

from review import webhooks
from review.models import SourceFault
from review.sources.folder import Folder
from review.sources.mailbox import Mailbox
from review.text import printable

logger = logging.getLogger(__name__)

Job = tuple[Callable[[], None], float]


class Command(BaseCommand):
    help = "Watch the folder and the mailbox, and deliver webhooks. `serve` starts this."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = jobs()
        SourceFault.objects.exclude(source__in=chosen).delete()
        threads = [
            threading.Thread(target=_repeat, args=(name, *job), daemon=True)
            for name, job in chosen.items()
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()


def jobs() -> dict[str, Job]:
    """By name, each with the seconds between its rounds."""
    chosen: dict[str, Job] = {"delivery of webhooks": (webhooks.deliver_due, 1)}
    if settings.WATCH_DIR:
        chosen["watched folder"] = (Folder(settings.WATCH_DIR).collect, 2)
    if settings.IMAP_URL:
        try:
            chosen["mailbox"] = (Mailbox.at(settings.IMAP_URL, settings.IMAP_PASSWORD).collect, 30)
        except ImproperlyConfigured as error:
            raise CommandError(error) from error
    return chosen


def run_round(name: str, job: Callable[[], None]) -> None:
    """A failure is shown to admins until a round succeeds, and logged when it is new."""
    fault = SourceFault.objects.filter(source=name)
    try:
        job()
    except Exception as error:
        message = printable(str(error) or repr(error))[:500]
        if not fault.filter(message=message).exists():
            logger.exception("The %s is failing", name)
            SourceFault(name, message).save()
    else:
        if fault.exists():
            fault.delete()


def _repeat(name: str, job: Callable[[], None], pause: float) -> None:
    while True:
        try:
            close_old_connections()
            run_round(name, job)
        except Error as error:
            logger.error("The %s waits for the database: %s", name, error)
        time.sleep(pause)
