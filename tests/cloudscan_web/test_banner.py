import pytest
from django.db import OperationalError
from django.utils import timezone

from cloudscan_web import banner
from cloudscan_web.models import Heartbeat
from review import actions
from review.management.commands import relay


@pytest.mark.parametrize("path", ["/", "/admin/"])
def test_an_admin_is_told_while_workers_are_down(admin_client, path):
    Heartbeat.objects.create(queue="default", host="one", seen_at=timezone.now())
    page = admin_client.get(path).text
    assert "Scans and photos are not being read" in page
    assert "Text PDFs and e-invoices are not" not in page

    Heartbeat.objects.create(queue="ocr", host="one", seen_at=timezone.now())
    assert "not being read" not in admin_client.get(path).text


def test_a_low_disk_is_for_admins_to_know(admin_client, clerk_client, client, monkeypatch):
    monkeypatch.setattr(banner, "LOW_DISK_BYTES", 2**70)

    assert "is free on the disk" in admin_client.get("/").text
    assert "is free on the disk" not in clerk_client.get("/").text + client.get("/sign-in/").text


def test_an_admin_is_told_while_the_mailbox_fails(admin_client):
    def refuse():
        raise ConnectionError("Wrong <b>password</b>")

    relay.run_round("mailbox", refuse)
    assert "The mailbox is failing: Wrong &lt;b&gt;" in admin_client.get("/").text

    relay.run_round("mailbox", lambda: None)
    assert "mailbox is failing" not in admin_client.get("/").text


def test_a_page_that_cannot_save_says_why(clerk_client, monkeypatch):
    def full(*_, **__):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(actions, "claim_next", full)

    response = clerk_client.get("/documents/next/")

    assert response.status_code == 507
    assert "its disk may be full" in response.text
