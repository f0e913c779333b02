"""Telling other systems of documents, signed as the Standard Webhooks specification says."""

import hmac
import json
import time
from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Literal

from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from review.models import Delivery, Document, Status, Webhook

TIMEOUT_SECONDS = 10
# After each failed attempt, for about two days in all.
PAUSES = tuple(timedelta(minutes=each) for each in (0.1, 1, 5, 30, 120, 300, 720, 1440))
# How long an attempt may take before it counts as lost with its process.
LEASE = timedelta(minutes=2)
KEPT = timedelta(days=30)
ROUND = 100


def announce(event: Literal["read", "accepted", "failed"], document: Document) -> None:
    """Call this in the transaction that makes it true, so that no event is lost or false."""
    if not (webhooks := Webhook.objects.filter(active=True, **{f"on_{event}": True})):
        return
    error = {"code": document.error_code, "message": document.error_message}
    data = {
        "id": document.pk,
        "name": document.name,
        "status": document.status,
        "revision": document.revision,
        "flags": [flag["code"] for flag in document.flags],
        "error": error if document.status == Status.FAILED else None,
    }
    kind = f"document.{event}"
    body = json.dumps({"type": kind, "timestamp": timezone.now().isoformat(), "data": data})
    Delivery.objects.bulk_create(Delivery(webhook=each, event=kind, body=body) for each in webhooks)


def deliver_due() -> None:
    """One round. Each receiver has its own thread, so that their waits do not add up."""
    if webhooks := set(_due().values_list("webhook", flat=True).distinct()):
        with ThreadPoolExecutor(len(webhooks)) as pool:
            list(pool.map(_deliver_to, webhooks))
        Delivery.objects.filter(created_at__lt=timezone.now() - KEPT, next_attempt=None).delete()


def send_again(deliveries: QuerySet[Delivery]) -> None:
    deliveries.update(state=Delivery.State.WAITING, attempts=0, next_attempt=timezone.now())


def signature(secret: str, key: str, timestamp: str, body: str) -> str:
    signed = f"{key}.{timestamp}.{body}".encode()
    digest = hmac.digest(b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    return f"v1,{b64encode(digest).decode()}"


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(next_attempt__lte=timezone.now(), webhook__active=True)


def _deliver_to(webhook: int) -> None:
    due = _due().filter(webhook=webhook).select_related("webhook").order_by("next_attempt", "pk")
    deadline = time.monotonic() + TIMEOUT_SECONDS
    try:
        for delivery in due[:ROUND]:
            if time.monotonic() > deadline:
                break
            _attempt(delivery)
    finally:
        connection.close()


def _attempt(delivery: Delivery) -> None:
    row = Delivery.objects.filter(pk=delivery.pk)
    # One conditional update, which only one of two servers can win.
    unclaimed = row.filter(next_attempt=delivery.next_attempt)
    if not unclaimed.update(next_attempt=timezone.now() + LEASE, attempts=F("attempts") + 1):
        return
    is_delivered, outcome = _post(delivery)
    state, next_attempt = Delivery.State.DELIVERED, None
    if not is_delivered and delivery.attempts < len(PAUSES):
        state, next_attempt = Delivery.State.WAITING, timezone.now() + PAUSES[delivery.attempts]
    elif not is_delivered:
        state = Delivery.State.GIVEN_UP
    log = f"{delivery.log}{timezone.localtime():%Y-%m-%d %H:%M:%S} {outcome}\n"
    row.update(state=state, next_attempt=next_attempt, log=log)


def _post(delivery: Delivery) -> tuple[bool, str]:
    """No redirect is followed and no answer is read, so a webhook cannot be used to fetch."""
    import urllib3

    key, timestamp = str(delivery.key), str(int(time.time()))
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "CloudScan",
        "webhook-id": key,
        "webhook-timestamp": timestamp,
        "webhook-signature": signature(delivery.webhook.secret, key, timestamp, delivery.body),
    }
    try:
        with urllib3.PoolManager(timeout=TIMEOUT_SECONDS, retries=False) as pool:
            response = pool.request(
                "POST",
                delivery.webhook.url,
                body=delivery.body,
                headers=headers,
                redirect=False,
                preload_content=False,
            )
            response.close()
    except urllib3.exceptions.HTTPError as error:
        return False, f"No answer: {ascii(error.__cause__ or error)[:300]}"
    return 200 <= response.status < 300, f"HTTP {response.status}"
