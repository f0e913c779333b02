"""Which documents the inbox shows, and in what order."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import Count, F, Q
from django.utils import timezone

from extraction.parsers.amounts import parse_amount
from extraction.parsers.text import fold
from review.models import Company, Document, Status

PAGE_SIZE = 50
MAX_SEARCH_WORDS = 8
FEW = 1000


@dataclass(frozen=True)
class Tab:
    label: str
    statuses: tuple[str, ...]
    on_hold: tuple[bool, ...] = (False, True)


UNREAD = (Status.QUEUED, Status.READING)
TABS = {
    "open": Tab("Open", (*UNREAD, Status.REVIEW, Status.FAILED)),
    "review": Tab("To review", (Status.REVIEW,), on_hold=(False,)),
    "held": Tab("On hold", (Status.REVIEW,), on_hold=(True,)),
    "failed": Tab("Failed", (Status.FAILED,)),
    "accepted": Tab("Accepted", (Status.ACCEPTED,)),
    "rejected": Tab("Rejected", (Status.REJECTED,)),
    "all": Tab("All", tuple(Status)),
}
SORTS = {
    "supplier": "seller_name_key",
    "issued": "issue_date",
    "due": "due_date",
    "total": "total",
    "received": "id",
}
DAYS_UNTIL_DUE = {"overdue": -1, "week": 7, "month": 30}


class Filters(forms.Form):
    """A value that is not valid, as in an old bookmark, filters nothing."""

    tab = forms.ChoiceField(required=False, choices=[(name, name) for name in TABS])
    sort = forms.ChoiceField(
        required=False, choices=[(sign + name, name) for name in SORTS for sign in ("", "-")]
    )
    q = forms.CharField(required=False)
    flagged = forms.BooleanField(required=False)
    company = forms.ModelChoiceField(
        Company.objects.order_by("name"),
        required=False,
        empty_label="All companies",
        widget=forms.Select({"aria-label": "Company"}),
    )
    due = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Any due date"),
            ("overdue", "Overdue"),
            ("week", "Due within 7 days"),
            ("month", "Due within 30 days"),
        ],
        widget=forms.Select({"aria-label": "Due date"}),
    )


class Listing:
    def __init__(self, parameters: Any) -> None:
        self.filters = Filters(parameters)
        self.filters.is_valid()
        chosen = self.filters.cleaned_data
        self.tab: str = chosen.get("tab") or "open"
        self.sort: str = chosen.get("sort") or "-received"
        self.condition = _condition(chosen)
        # The documents that pass the filters, in any tab.
        self.matching = Document.objects.filter(self.condition)
        # A search scans an index. Where it finds few, their ids spare the page a second scan, or
        # a long walk through the rows in their sorted order.
        found = self.matching.values_list("pk", flat=True)[: FEW + 1]
        if self.condition and len(found) <= FEW:
            self.matching = Document.objects.filter(pk__in=list(found))
        groups = self.matching.values_list("status", "on_hold").annotate(count=Count("*"))
        self._groups = list(groups)

    def count(self, tab: Tab) -> int:
        return sum(
            count
            for status, on_hold, count in self._groups
            if status in tab.statuses and on_hold in tab.on_hold
        )

    def page(self, number: str | None) -> "tuple[Page[int], list[Document]]":
        """Ids are found first, in the indexes alone. Only the page's own rows are then read."""
        tab = TABS[self.tab]
        page = Paginator(range(self.count(tab)), PAGE_SIZE).get_page(number)
        if not page:
            return page, []
        documents = self.matching
        if self.tab != "all":
            documents = documents.filter(status__in=tab.statuses)
        if len(tab.on_hold) == 1:
            documents = documents.filter(on_hold__in=tab.on_hold)
        ordered = documents.order_by(*order_of(self.sort)).values_list("pk", flat=True)
        ids = list(ordered[page[0] : page[-1] + 1])
        rows = Document.objects.select_related("hold_owner", "claimed_by").in_bulk(ids)
        return page, [rows[pk] for pk in ids if pk in rows]


def order_of(sort: str) -> list[Any]:
    column = SORTS[sort.removeprefix("-")]
    # Documents with no date or total come last, whichever way the list runs.
    nulls_last = True if Document._meta.get_field(column).null else None
    if sort.startswith("-"):
        return [F(column).desc(nulls_last=nulls_last), "-id"]
    return [F(column).asc(nulls_last=nulls_last), "id"]


def search(text: str) -> Q:
    condition = Q()
    for word in fold(text).split()[:MAX_SEARCH_WORDS]:
        spellings = {word, *(parse_amount(word) if "," in word else ())}
        condition &= Q(*(("search_text__contains", each) for each in spellings), _connector=Q.OR)
    return condition


def _condition(chosen: dict[str, Any]) -> Q:
    condition = search(chosen.get("q", ""))
    if chosen.get("flagged"):
        condition &= Q(flagged=True)
    if company := chosen.get("company"):
        condition &= Q(company=company)
    if due := chosen.get("due"):
        condition &= Q(due_date__lte=timezone.localdate() + timedelta(DAYS_UNTIL_DUE[due]))
    return condition
