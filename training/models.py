"""Retrains, and the accepted values that they could not learn from."""

import os
import socket
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from extraction.models import ModelVersion, classifier_choices

# A retrain that has given no sign of life for this long went down with its worker.
SILENCE = timedelta(minutes=1)
LONGEST_WAIT = timedelta(minutes=10)


class Version(ModelVersion):
    """Lists the versions in the admin beside the retrains."""

    class Meta:
        proxy = True
        verbose_name = "model version"


class Retrain(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        PROMOTED = "promoted"
        NOT_PROMOTED = "not_promoted", "Not promoted"
        SKIPPED = "skipped"
        CANCELLED = "cancelled"
        FAILED = "failed"

    class Effort(models.TextChoices):
        BRIEF = "brief"
        NORMAL = "normal"
        LONG = "long"

    created_at = models.DateTimeField("started", auto_now_add=True)
    started_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    classifier = models.CharField(max_length=30, choices=classifier_choices, default="transformer")
    effort = models.CharField(max_length=10, choices=Effort, default=Effort.NORMAL)
    status = models.CharField(max_length=12, choices=Status, default=Status.QUEUED)
    # True until it ends, and then null: only one retrain can be open.
    is_open = models.BooleanField(null=True, default=True, unique=True)
    seen_at = models.DateTimeField(default=timezone.now)
    # The process that runs it.
    host = models.TextField(blank=True)
    pid = models.PositiveIntegerField(default=0)
    progress = models.FloatField(default=0)
    # What it is doing, and later why it ended as it did.
    message = models.TextField(default="Waiting for the training worker.")
    # Pairs of the share of the fitting that was done, and the loss then.
    losses = models.JSONField(default=list)
    # Changes whenever the accepted invoices do.
    fingerprint = models.CharField(max_length=100, blank=True)
    version = models.OneToOneField("extraction.ModelVersion", models.SET_NULL, null=True)
    # The model that served at the time: its name, and its scores on the same invoices.
    rival = models.CharField(max_length=50, blank=True)
    rival_scores = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Retrain {self.pk}"

    def report(self, **changes: object) -> bool:
        """Save changes, unless the retrain has ended meanwhile. Returns whether it had not."""
        still_open = Retrain.objects.filter(pk=self.pk, is_open=True)
        return bool(still_open.update(seen_at=timezone.now(), **changes))

    def end(self, status: Status, message: str) -> bool:
        return self.report(status=status, message=message, is_open=None)

    @classmethod
    def end_abandoned(cls) -> None:
        for each in cls.objects.filter(is_open=True):
            if cause := each._abandoned():
                each.end(cls.Status.FAILED, f"{cause}. The serving model is unchanged.")

    def _abandoned(self) -> str:
        silence = timezone.now() - self.seen_at
        if self.status == self.Status.QUEUED:
            return "No training worker took it" if silence > LONGEST_WAIT else ""
        is_dead = self.host == socket.gethostname() and not _exists(self.pid)
        return "It broke off" if is_dead or silence > SILENCE else ""


def _exists(pid: int) -> bool:
    try:
        os.getpgid(pid)
    except ProcessLookupError:
        return False
    return True


class UnfoundValue(models.Model):
    """An accepted value that is not on its page."""

    acceptance = models.ForeignKey("review.Acceptance", models.CASCADE, related_name="+")
    # A field's name, or a list's and its column's, such as `lines.amount`.
    tag = models.CharField("field", max_length=50)
    row = models.PositiveIntegerField(null=True)
    value = models.TextField()

    class Meta:
        verbose_name = "value not found"
        verbose_name_plural = "values not found"

    def __str__(self) -> str:
        return self.value
