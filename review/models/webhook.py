"""Other systems that want to hear of documents, and what was sent to them."""

import secrets
from base64 import b64encode
from uuid import uuid4

from django.core.validators import URLValidator
from django.db import models
from django.utils import timezone


def new_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class AddressValidator(URLValidator):
    """Also takes a host without a dot, as those of a company's own network often are."""

    schemes = ["http", "https"]
    regex = r"^https?://[^\s/?#@]+(?:[/?]\S*)?\Z"


class Webhook(models.Model):
    url = models.CharField("URL", max_length=1000, validators=[AddressValidator()])
    secret = models.CharField(max_length=100, default=new_secret, editable=False)
    on_read = models.BooleanField("when a document is read", default=True)
    on_accepted = models.BooleanField("when an invoice is accepted", default=True)
    on_failed = models.BooleanField("when a document cannot be read", default=True)
    active = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        GIVEN_UP = "given_up", "Given up"

    # The same on each attempt, so that the receiver can tell a repeat.
    key = models.UUIDField(default=uuid4)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    event = models.CharField(max_length=30)
    body = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    next_attempt = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # A line for each attempt: its time and what came of it.
    log = models.TextField(blank=True)

    class Meta:
        verbose_name = "webhook delivery"
        verbose_name_plural = "webhook deliveries"

    def __str__(self) -> str:
        return f"{self.event} to {self.webhook}"
