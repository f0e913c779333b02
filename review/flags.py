"""A reason to look twice at an invoice."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse

# A code that is not here reads well as its own title.
TITLES = {
    "amount_due": "Amount due differs",
    "not_our_company": "Not addressed to us",
    "own_company": "Sent by us",
    "parties_swapped": "Sender and recipient swapped",
    "no_seller": "No sender",
    "sums": "Sums do not add up",
    "checksum": "Wrong check digits",
    "xml_mismatch": "XML and page differ",
    "xml_bad_value": "Bad value in the XML",
    "xml_negative_credit": "Negative credit note",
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
