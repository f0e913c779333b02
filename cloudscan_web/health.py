"""Whether an upload would be read. Workers report through the database, from any host."""

import logging
import socket
import threading
import time
from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.decorators import login_not_required
from django.db import Error, close_old_connections
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django_q.conf import Conf

from cloudscan_web.models import Heartbeat
from review.tasks import sweep

READING_QUEUES = frozenset({"default", "ocr"})
BEAT_EVERY = timedelta(seconds=5)
DEAD_AFTER = timedelta(seconds=30)

logger = logging.getLogger(__name__)


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        problems = [f"No worker on the {queue} queue." for queue in unattended_queues()]
    except Error:
        logger.exception("The health check cannot query the database")
        problems = ["The database does not answer."]
    return JsonResponse({"ok": not problems, "problems": problems}, status=503 if problems else 200)


def unattended_queues() -> list[str]:
    fresh = Heartbeat.objects.filter(seen_at__gt=timezone.now() - DEAD_AFTER)
    return sorted(READING_QUEUES.difference(fresh.values_list("queue", flat=True)))


def forget_local_workers(queues: Iterable[str]) -> None:
    """Keep the workers of this host's last run from vouching for the next."""
    Heartbeat.objects.filter(host=socket.gethostname(), queue__in=queues).delete()


def start_heartbeat(**_: object) -> None:
    threading.Thread(target=_keep_beating, name="heartbeat", daemon=True).start()


def _keep_beating() -> None:
    while True:
        try:
            close_old_connections()
            Heartbeat.objects.update_or_create(
                host=socket.gethostname(),
                queue=Conf.CLUSTER_NAME,
                defaults={"seen_at": timezone.now()},
            )
            # Here rather than as a task, which would wait behind the work that it is to rescue.
            sweep()
        except Error as error:
            logger.warning("A worker cannot record its heartbeat: %s", error)
        time.sleep(BEAT_EVERY.total_seconds())
