"""Keeping the postings in step with accepts and undos. Callers hold `Policy.lock`."""

from typing import Any

from extraction.fields import LISTS
from extraction.invoice import Invoice, Value
from review.models import Acceptance, Document, Posting


def posting_of(acceptance: Acceptance) -> Posting:
    """Not yet saved."""
    document, stored = acceptance.document, acceptance.values
    values: dict[str, Any] = {
        "fields": {name: each["value"] for name, each in stored["fields"].items()},
        "ledger": acceptance.ledger,
    }
    for name in LISTS:
        values[name] = [{column: row[column] for column in row["cells"]} for row in stored[name]]
    return Posting(
        document=document,
        company_id=document.company_id,
        accepted_at=document.accepted_at,  # type: ignore[misc]
        issue_date=document.issue_date,
        currency=document.currency,
        total=document.total,
        values=values,
    )


def invoice_of(posting: Posting) -> Invoice:
    def values(texts: dict[str, str]) -> dict[str, Value]:
        return {name: Value(text) for name, text in texts.items()}

    lists: dict[str, Any] = {name: tuple(map(values, posting.values[name])) for name in LISTS}
    return Invoice(values(posting.values["fields"]), **lists)


def post(acceptance: Acceptance) -> None:
    document, posting = acceptance.document, posting_of(acceptance)
    if document.exported_at and not document.postings.exists():
        # It came from the ledger.
        return
    reversal = document.postings.filter(kind=Posting.Kind.REVERSAL).order_by("pk").last()
    if reversal and not reversal.batch and reversal.values == posting.values:
        # Accepted again as it was exported, so the ledger need not hear of it.
        reversal.delete()
        return
    if reversal:
        posting.kind = Posting.Kind.REPLACEMENT
    posting.save()


def withdraw(document: Document) -> bool:
    """Take back a document's posting. Returns whether that takes a reversal."""
    standing = document.postings.exclude(kind=Posting.Kind.REVERSAL).filter(reversal=None).first()
    if standing is None:
        return False
    if standing.batch_id is None:
        standing.delete()
        return False
    standing.reverses_id, standing.pk, standing.batch = standing.pk, None, None
    standing.kind, standing.total = Posting.Kind.REVERSAL, standing.total and -standing.total
    standing.save()
    return True
