from collections import defaultdict
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.files import File
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from extraction.reading.limits import MAX_BYTES
from review import actions, downloads, exports, intake, samples
from review.errors import ReviewError
from review.exports.views import usual_shape
from review.inbox.listing import TABS, UNREAD, Listing, Tab
from review.models import Company, Document, Status

DONE = {
    "accept": "Accepted",
    "reject": "Rejected",
    "hold": "Put on hold",
    "release": "Took off hold",
    "retry": "Queued again",
    "delete": "Deleted",
}
MAX_NAMES_SHOWN = 3


class IdsField(forms.TypedMultipleChoiceField):
    def __init__(self) -> None:
        super().__init__(coerce=int, required=False)

    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 18


class BulkForm(forms.Form):
    action = forms.CharField()
    ids = IdsField()
    note = forms.CharField(required=False)
    owner = forms.ModelChoiceField(User.objects.filter(is_active=True), required=False)


@require_GET
@never_cache
def inbox(request: HttpRequest) -> HttpResponse:
    context = _list_context(request) | {
        "owners": User.objects.filter(is_active=True).order_by("username"),
        "has_companies": Company.objects.all()[1:2].exists(),
        "max_bytes": MAX_BYTES,
    }
    return render(request, "review/inbox/inbox.html", context)


@require_GET
@never_cache
def live_list(request: HttpRequest) -> HttpResponse:
    """The parts of the page that its script keeps up to date."""
    return render(request, "review/inbox/list.html", _list_context(request))


@require_POST
def bulk(request: HttpRequest) -> HttpResponseBase:
    form = BulkForm(request.POST)
    if not form.is_valid() or not form.cleaned_data["ids"]:
        messages.error(request, "Select at least one document.")
        return _back(request)
    try:
        outcome = actions.bulk(user=cast(User, request.user), **form.cleaned_data)
    except ReviewError as error:
        messages.error(request, error.message)
        return _back(request)
    if count := len(outcome.done):
        verb = DONE[form.cleaned_data["action"]]
        messages.success(request, f"{verb}: {count} document{pluralize(count)}.")
    names_by_reason = defaultdict(list)
    for document, reason in outcome.skipped:
        names_by_reason[reason].append(document.name)
    for reason, names in names_by_reason.items():
        more = f" and {len(names) - MAX_NAMES_SHOWN} more" if names[MAX_NAMES_SHOWN:] else ""
        messages.warning(request, f"Skipped {', '.join(names[:MAX_NAMES_SHOWN])}{more}. {reason}")
    return _back(request)


@require_POST
def export(request: HttpRequest) -> HttpResponseBase:
    """The selected accepted invoices or, with none selected, all that pass the filters."""
    form = BulkForm(request.POST)
    documents = Listing(request.GET).matching.filter(status=Status.ACCEPTED)
    if form.is_valid() and form.cleaned_data["ids"]:
        documents = documents.filter(pk__in=form.cleaned_data["ids"])
    if not form.is_valid() or not documents.exists():
        messages.warning(request, "Only accepted invoices can be exported, and there are none.")
        return _back(request)
    action = form.cleaned_data["action"]
    format = action if action in exports.FORMATS else "csv"
    return downloads.export(exports.of_accepted(documents, format, usual_shape(request)))


@require_POST
def add_samples(request: HttpRequest) -> HttpResponse:
    # A double click would otherwise fill the inbox with duplicates.
    for path in [] if Document.objects.exists() else samples.PATHS:
        with path.open("rb") as file:
            intake.upload(File(file, path.name), user=cast(User, request.user))
    return redirect("inbox")


def _back(request: HttpRequest) -> HttpResponse:
    query = request.GET.urlencode()
    return redirect(reverse("inbox") + (f"?{query}" if query else ""))


def _list_context(request: HttpRequest) -> dict[str, Any]:
    listing = Listing(request.GET)
    page, documents = listing.page(request.GET.get("page"))
    is_empty = not Document.objects.exists()
    return {
        "listing": listing,
        "page": page,
        "documents": documents,
        "tabs": [(name, tab.label, listing.count(tab)) for name, tab in TABS.items()],
        "matches": listing.count(TABS["all"]),
        "accepted": listing.count(TABS["accepted"]),
        "unread": listing.count(Tab("", UNREAD)),
        "today": timezone.localdate(),
        "is_empty": is_empty,
        "samples": len(samples.PATHS) if is_empty else 0,
    }
