"""The stretches of time that the dashboard shows, cut into days, weeks or months."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.utils import timezone


class Span(NamedTuple):
    caption: str
    unit: str
    length: int


SPANS = {
    "days": Span("30 days", "day", 30),
    "weeks": Span("26 weeks", "week", 26),
    "months": Span("24 months", "month", 24),
}


@dataclass(frozen=True)
class Periods:
    starts: list[datetime]
    labels: list[str]

    def index(self, moment: datetime) -> int:
        return bisect_right(self.starts, moment) - 1


def periods_of(span: Span) -> Periods:
    """The last one is the present day, week or month, in the server's time zone."""
    days = [_start(span.unit, timezone.localdate())]
    while len(days) < span.length:
        days.insert(0, _start(span.unit, days[0] - timedelta(1)))
    return Periods(
        [timezone.make_aware(datetime.combine(day, time())) for day in days],
        [f"{day:%b %Y}" if span.unit == "month" else f"{day.day} {day:%b}" for day in days],
    )


def _start(unit: str, day: date) -> date:
    return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[unit])
