"""Asking for a retrain. `training.retraining.run` does the work, and is for workers only."""

from contextlib import suppress
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone
from django_q.models import Schedule
from django_q.tasks import async_task

from training.models import Retrain
from training.vouched import fingerprint

QUEUE = "training"
SCHEDULES = {"": "Never", Schedule.DAILY: "Every night", Schedule.WEEKLY: "Every week"}
_SCHEDULE_NAME = "Retrain"
_NIGHT_HOUR = 2


class BusyError(Exception):
    """The message is for an admin to read."""


def open_retrain(*, user: User | None = None, **choices: str) -> Retrain:
    """`choices` are the classifier and the effort."""
    Retrain.end_abandoned()
    try:
        with transaction.atomic():
            return Retrain.objects.create(started_by=user, **choices)
    except IntegrityError as error:
        raise BusyError(
            "A retrain is under way. Wait for it, or cancel it in the admin."
        ) from error


@transaction.atomic
def enqueue(*, user: User | None = None, **choices: str) -> Retrain:
    retrain = open_retrain(user=user, **choices)
    async_task("training.retraining.run.run", retrain.pk, cluster=QUEUE)
    return retrain


def cancel(retrain: Retrain) -> bool:
    """The worker stops at its next report. Returns whether the retrain was still open."""
    return retrain.end(Retrain.Status.CANCELLED, "Cancelled. The serving model is unchanged.")


def schedule() -> str:
    """One of `SCHEDULES`."""
    row = Schedule.objects.filter(name=_SCHEDULE_NAME).first()
    return str(row.schedule_type) if row else ""


@transaction.atomic
def set_schedule(kind: str) -> None:
    Schedule.objects.filter(name=_SCHEDULE_NAME).delete()
    if kind:
        tonight = timezone.localtime() + timedelta(days=1, hours=-_NIGHT_HOUR)
        Schedule.objects.create(
            name=_SCHEDULE_NAME,
            func="training.retraining.on_schedule",
            schedule_type=kind,
            next_run=tonight.replace(hour=_NIGHT_HOUR, minute=0, second=0, microsecond=0),
        )


def on_schedule() -> None:
    """Retrain, unless the last retrain that came to a result saw the same invoices."""
    broken_off = (Retrain.Status.FAILED, Retrain.Status.CANCELLED)
    last = Retrain.objects.filter(is_open=None).exclude(status__in=broken_off).last()
    if last is None or last.fingerprint != fingerprint():
        with suppress(BusyError):
            enqueue()
