"""Handing postings to the ledger, each exactly once, and what has not gone there yet."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from datetime import date
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q, QuerySet, Sum

from review import history
from review.errors import StateError
from review.exports import CHUNK
from review.exports.table import Shape
from review.models import Batch, Document, Event, Party, Policy, Posting, Status

MILL = Decimal("0.001")


def waiting(company: Party | None = None) -> QuerySet[Posting]:
    postings = Posting.objects.filter(batch=None)
    if company is None:
        return postings
    # Undoing a company's only invoice forgets the company, until the invoice is accepted again.
    return postings.filter(Q(company=company) | Q(company=None, document__company=company))


def of_no_company() -> QuerySet[Posting]:
    """Only a batch for all companies takes these."""
    return waiting().filter(company=None, document__company=None)


@transaction.atomic
def create(*, user: User | None, format: str, shape: Shape, company: Party | None = None) -> Batch:
    """A batch of all that is not yet exported. Raises `StateError` if there is nothing."""
    Policy.lock()
    batch = Batch.objects.create(
        created_by=user.get_username() if user else history.SYSTEM,
        company=company.name if company else "",
        format=format,
        shape=asdict(shape),
    )
    batch.count = waiting(company).update(batch=batch)
    if not batch.count:
        raise StateError("There is nothing to export that is not in a batch already.")
    batch.save(update_fields=["count"])
    invoices = batch.postings.exclude(kind=Posting.Kind.REVERSAL)
    invoices.filter(document__acceptance__accounts__trusted=False).update(account_unverified=True)
    Document.objects.filter(pk__in=invoices.values("document"), exported_at=None).update(
        exported_at=batch.created_at
    )
    notes = {kind: f"Its {kind}, in batch {batch.pk}." for kind in Posting.Kind.values}
    notes[Posting.Kind.ORIGINAL] = f"In batch {batch.pk}."
    entries = list(batch.postings.order_by("pk").values_list("document", "kind"))
    for start in range(0, len(entries), CHUNK):
        Event.objects.bulk_create(
            history.event(document, user, Event.Action.EXPORTED, notes[kind])
            for document, kind in entries[start : start + CHUNK]
        )
    return batch


@dataclass
class Outstanding:
    """In one currency. Credit notes and reversals count against the totals."""

    currency: str = ""
    in_review: int = 0
    in_review_total: Decimal = Decimal(0)
    accepted: int = 0
    accepted_total: Decimal = Decimal(0)
    total: Decimal = Decimal(0)


@dataclass(frozen=True)
class MonthEnd:
    currencies: list[Outstanding]
    # Documents that are in no total: unread, failed, or without an amount.
    without_total: int


def month_end(until: date | None = None, company: Party | None = None) -> MonthEnd:
    """What is received and not yet exported, of the invoices issued up to a day or undated."""
    issued = Q(issue_date__lte=until) | Q(issue_date=None) if until else Q()
    theirs = Q(company=company) | Q(company=None) if company else Q()
    undecided = (Status.QUEUED, Status.READING, Status.REVIEW, Status.FAILED)
    documents = Document.objects.filter(issued, theirs, status__in=undecided)
    rows: dict[str, Outstanding] = defaultdict(Outstanding)
    for currency, count, total in _sums(documents.exclude(total=None)):
        rows[currency].in_review, rows[currency].in_review_total = count, total
    for currency, count, total in _sums(waiting(company).filter(issued)):
        rows[currency].accepted, rows[currency].accepted_total = count, total
    for currency, row in rows.items():
        row.currency, row.total = currency, row.in_review_total + row.accepted_total
    return MonthEnd([rows[each] for each in sorted(rows)], documents.filter(total=None).count())


def _sums(rows: QuerySet[Document] | QuerySet[Posting]) -> list[tuple[str, int, Decimal]]:
    sums = rows.values_list("currency").annotate(count=Count("*"), sum=Sum("total", default=0))
    # SQLite sums in floating point.
    return [(currency, count, total.quantize(MILL)) for currency, count, total in sums]
