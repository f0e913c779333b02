"""Each test has a receiver of its own on loopback."""

import hmac
import json
from base64 import b64decode, b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from django.utils import timezone

from review import actions, webhooks
from review.errors import UnconfirmedError
from review.models import Delivery, Webhook
from tests.review.program import Program
from tests.review.seed import seed
from tests.support.server import wait_for

in_threads = pytest.mark.django_db(transaction=True)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append(
            (self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        )
        if self.server.status:
            self.send_response(self.server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()


@pytest.fixture
def receiver():
    """With no `status`, it hangs up."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.status = [], 204
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def deliver_at_once():
    Delivery.objects.exclude(next_attempt=None).update(next_attempt=timezone.now())
    webhooks.deliver_due()
    return Delivery.objects.get()


def test_a_running_server_sends_signed_events(server, receiver, admin, admin_client):
    ticks = dict.fromkeys(("on_read", "on_accepted", "on_failed", "active"), "on")
    page = admin_client.post("/admin/review/webhook/add/", {"url": receiver.url, **ticks}).url
    secret = Webhook.objects.get().secret
    assert secret in admin_client.get(page).text
    document = actions.accept(seed(), user=admin)
    (failed,) = Program(admin).upload(b"")
    wait_for(lambda: Delivery.objects.filter(state="delivered").count() == 3, "the deliveries")

    events = [json.loads(body) for _, body in receiver.heard]
    assert [(each["type"], each["data"]["id"]) for each in events] == [
        ("document.read", document.pk),
        ("document.accepted", document.pk),
        ("document.failed", failed["id"]),
    ]
    for headers, body in receiver.heard:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        digest = hmac.digest(b64decode(secret.removeprefix("whsec_")), signed, "sha256")
        assert headers["webhook-signature"] == f"v1,{b64encode(digest).decode()}"
    assert "HTTP 204" in admin_client.get("/admin/review/delivery/").text


@in_threads
def test_a_delivery_is_retried_after_a_pause_under_the_same_id(receiver):
    Webhook.objects.create(url=receiver.url)
    seed()
    for receiver.status in (500, 307, None):
        assert deliver_at_once().state == "waiting"
    webhooks.deliver_due()
    receiver.status = 200
    delivery = deliver_at_once()
    assert (delivery.state, delivery.attempts, len(receiver.heard)) == ("delivered", 4, 4)
    outcomes = [line.split()[3] for line in delivery.log.splitlines()]
    assert outcomes == ["500", "307", "answer:", "200"]
    assert len({headers["webhook-id"] for headers, _ in receiver.heard}) == 1


@in_threads
def test_an_admin_can_send_again_what_was_given_up(receiver, admin_client):
    Webhook.objects.create(url=receiver.url)
    seed()
    receiver.status = 503
    states = [deliver_at_once().state for _ in range(10)]
    assert (states[-3:], len(receiver.heard)) == (["waiting", "given_up", "given_up"], 9)
    receiver.status = 200
    order = {"action": "send_again", "_selected_action": Delivery.objects.get().pk}
    admin_client.post("/admin/review/delivery/", order)
    assert deliver_at_once().state == "delivered"


def test_only_wanted_events_that_happened_are_sent(receiver, clerk):
    Webhook.objects.create(url=receiver.url, on_read=False)
    Webhook.objects.create(url=receiver.url, active=False)
    with pytest.raises(UnconfirmedError):
        actions.accept(seed(total="1.00"), user=clerk)
    actions.accept(seed(), user=clerk)
    assert [each.event for each in Delivery.objects.all()] == ["document.accepted"]


@pytest.mark.parametrize(
    ("url", "is_taken"),
    [("http://erp:8080/in?a=b", True), ("file:///tmp/a", False), ("erp.example.com", False)],
)
def test_an_address_must_be_http(admin_client, url, is_taken):
    admin_client.post("/admin/review/webhook/add/", {"url": url})
    assert Webhook.objects.exists() == is_taken
