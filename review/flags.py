"""A reason to look twice at an invoice."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse

TITLES = {
    "duplicate": "Duplicate",
    "account_changed": "Account changed",
    "already_paid": "Already paid",
    "amount_due": "Amount due differs",
    "not_our_company": "Not addressed to us",
    "own_company": "Sent by us",
    "parties_swapped": "Sender and recipient swapped",
    "no_seller": "No sender",
    "sums": "Sums do not add up",
    "checksum": "Wrong check digits",
    "implausible_date": "Implausible date",
    "page_unread": "Page not read",
}
INFORMING = frozenset({"already_paid", "amount_due", "parties_swapped"})


@dataclass(frozen=True)
class Flag:
    code: str
    message: str
    # The paths of the values that it is about.
    fields: tuple[str, ...] = ()
    # The id of the document that this one may be a copy of.
    other: int | None = None

    @property
    def title(self) -> str:
        return TITLES.get(self.code) or self.code.replace("_", " ").capitalize()

    @property
    def needs_confirmation(self) -> bool:
        return self.code not in INFORMING

    def to_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "title": self.title,
            "message": self.message,
            "needs_confirmation": self.needs_confirmation,
            "fields": list(self.fields),
            "other": self.other,
            "url": reverse("desk", args=[self.other]) if self.other else None,
        }
