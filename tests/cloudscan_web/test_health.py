import socket

import pytest
from django.utils import timezone

from cloudscan_web import health
from cloudscan_web.models import Heartbeat

pytestmark = pytest.mark.django_db


def beat(queue, *, host="elsewhere", at=None):
    Heartbeat.objects.create(queue=queue, host=host, seen_at=at or timezone.now())


def test_healthy_once_both_reading_queues_have_a_worker_on_any_host(client):
    beat("default", host="one")
    assert client.get("/healthz").status_code == 503

    beat("ocr", host="another")
    assert client.get("/healthz").status_code == 200


def test_a_silent_worker_counts_as_down(client, caplog):
    beat("default", at=timezone.now() - health.DEAD_AFTER)
    beat("ocr")

    response = client.get("/healthz")

    assert response.status_code == 503
    assert response.json()["problems"] == ["No worker on the default queue."]
    assert not caplog.records


def test_a_restart_forgets_only_this_hosts_workers():
    beat("default", host=socket.gethostname())
    beat("ocr")

    health.forget_local_workers(["default", "ocr"])

    assert health.unattended_queues() == ["default"]
