from datetime import date, datetime
from decimal import Decimal

from django import template

from review.flags import INFORMING
from review.models import Document

register = template.Library()
ALARMS = ("duplicate", "account_changed")


@register.filter
def money(amount: Decimal) -> str:
    """With two decimals, or three where the third is not zero."""
    return f"{amount:,.3f}".removesuffix("0").replace("-", "−")


@register.filter
def badges(document: Document) -> list[dict[str, str]]:
    """One for each kind of flag, with its tone."""
    return list(
        {flag["code"]: {**flag, "tone": _tone(flag["code"])} for flag in document.flags}.values()
    )


def _tone(code: str) -> str:
    return "error" if code in ALARMS else "info" if code in INFORMING else "warning"


@register.filter
def day(value: date | None) -> str:
    """Several times quicker than Django's `date`, which counts in a long table."""
    return f"{value.day} {value:%b %Y}" if value else ""


@register.filter(expects_localtime=True)
def moment(value: datetime, today: date) -> str:
    return f"{value:%H:%M}" if value.date() == today else day(value)
