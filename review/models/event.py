"""The history: who did what, and when. It outlives documents and users."""

from django.conf import settings
from django.db import models


class Event(models.Model):
    class Action(models.TextChoices):
        UPLOADED = "uploaded"
        READ = "read"
        FAILED = "failed", "Could not be read"
        RETRIED = "retried", "Queued again"
        UNLOCKED = "unlocked", "Gave the password"
        KEYED = "keyed", "Opened for keying by hand"
        EDITED = "edited"
        ACCEPTED = "accepted"
        CONFIRMED = "confirmed", "Confirmed a flag"
        UNDONE = "undone", "Undid the accept"
        REJECTED = "rejected"
        REOPENED = "reopened"
        SKIPPED = "skipped"
        HELD = "held", "Put on hold"
        RELEASED = "released", "Taken off hold"
        EXPORTED = "exported"
        DELETED = "deleted"
        VERIFIED = "verified", "Verified an account"
        DISTRUSTED = "distrusted", "Stopped trusting an account"

    # A deleted document's events keep its id.
    document = models.ForeignKey(
        "review.Document", models.DO_NOTHING, null=True, db_constraint=False, related_name="events"
    )
    at = models.DateTimeField(auto_now_add=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    actor = models.CharField("who", max_length=150)
    action = models.CharField(max_length=10, choices=Action)
    note = models.TextField(blank=True)
    # Each has `field`, `caption`, `old` and `new`.
    changes = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "history"

    def __str__(self) -> str:
        return f"{self.actor}: {self.get_action_display()}"
