"""The copy of a document's values and flags on its own row, for lists and for finding duplicates.

Nothing is decided from the copied flags: an accept runs the checks again.
"""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.forms import model_to_dict

from extraction.parsers.text import fold
from review import keys
from review.checks import Facts, check
from review.content import current_invoice
from review.flags import Flag
from review.models import Document, Status

# It is indexed, and PostgreSQL limits the size of an index entry.
MAX_SEARCH_TEXT = 600


def summarise(document: Document) -> list[Flag]:
    """Save a waiting or rejected document with its summary, and tell its duplicates."""
    facts = Facts.of(document, current_invoice(document))
    flags = check(facts) if document.status == Status.REVIEW else []
    save_summary(facts, flags)
    return flags


def save_summary(facts: Facts, flags: Sequence[Flag]) -> None:
    others = duplicates_of(facts.document)
    _copy(facts, flags)
    facts.document.save()
    recheck(Document.objects.filter(pk__in=others | duplicates_of(facts.document)))


def duplicates_of(document: Document) -> set[int]:
    return {flag["other"] for flag in document.flags if flag["other"]}


def recheck(documents: QuerySet[Document]) -> None:
    """Bring waiting documents up to date with a change elsewhere. Their revisions stay."""
    # One that someone else is changing gets its summary from that change.
    for document in documents.filter(status=Status.REVIEW).select_for_update(skip_locked=True):
        facts = Facts.of(document, current_invoice(document))
        before = model_to_dict(document)
        _copy(facts, check(facts))
        if model_to_dict(document) != before:
            document.save()


def search_text(*texts: object) -> str:
    return fold(" ".join(str(text) for text in texts if text))[:MAX_SEARCH_TEXT]


def _copy(facts: Facts, flags: Sequence[Flag]) -> None:
    document, invoice = facts.document, facts.invoice
    document.supplier, document.company = facts.supplier, facts.company
    document.seller_name = invoice.text("seller_name") or str(facts.supplier or "")
    document.seller_name_key = keys.name_key(document.seller_name)
    document.seller_tax_key = keys.tax_key(invoice.text("seller_tax_id"))
    document.number = invoice.text("number") or ""
    document.number_key = keys.number_key(document.number)
    document.is_credit_note = invoice.is_credit_note
    document.issue_date, document.due_date = facts.date("issue_date"), facts.date("due_date")
    document.currency = invoice.text("currency") or ""
    document.total = facts.owed
    document.flags = [flag.to_json() for flag in flags]
    document.flagged = bool(flags)
    document.search_text = search_text(
        document.number,
        document.seller_name,
        invoice.text("total"),
        invoice.text("order_id"),
        keys.plain_key(invoice.text("seller_tax_id")),
        document.name,
    )
