"""Accepting an invoice that no person has seen, which takes every assurance that we have."""

from contextlib import suppress

from extraction.fields import FIELDS
from review import keys
from review.actions import accept
from review.errors import InvalidError, UnconfirmedError
from review.models import Document, Policy

MIN_CONFIDENCE = 0.95
# Who is paid, how much, where and when.
PAYMENT_FIELDS = (
    *(name for name, field in FIELDS.items() if field.group == "payment" and field.kind != "text"),
    *("seller_name", "seller_tax_id", "amount_due", "due_date"),
)


def accept_if_safe(document: Document) -> None:
    policy = Policy.load()
    if not policy.accept_automatically:
        return
    invoice = document.reading.proposal
    payment = [invoice.fields[name] for name in PAYMENT_FIELDS if name in invoice.fields]
    total = invoice.amount("total")
    if (
        invoice.confident
        and all(value.confidence >= MIN_CONFIDENCE for value in payment)
        and document.supplier
        # With a known supplier, an account that is not known raises a flag.
        and keys.accounts_of(invoice)
        and invoice.text("currency") == policy.currency
        and total is not None
        and abs(total) < policy.limit
    ):
        with suppress(InvalidError, UnconfirmedError):
            accept(document, user=None, unflagged_only=True)
