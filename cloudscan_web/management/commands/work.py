import multiprocessing
import os
import signal
import threading
from multiprocessing.process import BaseProcess
from typing import Any
from uuid import uuid4

from django.core.management.base import BaseCommand
from django_q.cluster import Sentinel
from django_q.conf import Conf

from review import queues

IDLE = -1
# Where cores are short, scans give way to clerks and to text PDFs.
OCR_NICENESS = 5


class Command(BaseCommand):
    help = "Run the workers of the queue that Q_CLUSTER_NAME names. `serve` starts this."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if Conf.CLUSTER_NAME in queues.QUEUES.values():
            from extraction.pipeline import warm_up

            # Before the workers fork, so that they share its memory and a new one is ready at once.
            warm_up()
        if queues.QUEUES[True] == Conf.CLUSTER_NAME:
            os.nice(OCR_NICENESS)
        stop = threading.Event()
        guard = Guard(stop, multiprocessing.Event(), uuid4(), start=False)
        # From a thread, as the handler may have interrupted the holder of the event's lock.
        signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=stop.set).start())
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
        guard.start()


class Guard(Sentinel):  # type: ignore[misc]
    """django-q's keeper of a cluster, which here gives up where a replacement would not help."""

    def reincarnate(self, process: BaseProcess) -> None:
        was_waiting = not hasattr(process, "timer") or process.timer.value == IDLE
        if was_waiting and (process.exitcode or 0) < 0:
            # Killed while it waited on the cluster's queue, it took that queue's lock with it, and
            # the others would wait for ever. `serve` ends them and starts a new cluster.
            os._exit(1)
        super().reincarnate(process)
