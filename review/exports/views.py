"""The Exports page, and the page for a saved choice of columns."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from review import downloads, exports
from review.errors import ReviewError
from review.exports import batches
from review.exports.table import COLUMNS, Shape
from review.models import Batch, Company, Dialect, Layout, Posting, Rows

PAGE_SIZE = 20
_BATCH_CHOICES = "batch_choices"


class Scope(forms.Form):
    company = forms.ModelChoiceField(
        Company.objects.order_by("name"), required=False, empty_label="All companies"
    )
    until = forms.DateField(
        label="Issued up to", required=False, widget=forms.DateInput({"type": "date"})
    )


class BatchForm(forms.Form):
    company = forms.ModelChoiceField(
        Company.objects.all(), required=False, widget=forms.HiddenInput
    )
    format = forms.ChoiceField(choices=[(name, f.label) for name, f in exports.FORMATS.items()])
    layout = forms.ModelChoiceField(
        Layout.objects.all(), required=False, label="Columns", empty_label="Default columns"
    )
    rows = forms.ChoiceField(choices=Rows.choices)
    dialect = forms.ChoiceField(label="CSV dialect", choices=Dialect.choices)


@require_http_methods(["GET", "POST"])
@never_cache
def overview(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _create(request)
    scope = Scope(request.GET)
    scope.is_valid()
    company = scope.cleaned_data.get("company")
    waiting = batches.waiting(company)
    context = {
        "scope": scope,
        "has_companies": Company.objects.all()[1:2].exists(),
        "month_end": batches.month_end(scope.cleaned_data.get("until"), company),
        "waiting": waiting.count(),
        "of_no_company": company and batches.of_no_company().count(),
        "reversals": waiting.filter(kind=Posting.Kind.REVERSAL).count(),
        "form": BatchForm(initial={**request.session.get(_BATCH_CHOICES, {}), "company": company}),
        "page": Paginator(Batch.objects.all(), PAGE_SIZE).get_page(request.GET.get("page")),
        "made": request.session.pop("made_batch", None),
        "formats": exports.FORMATS,
        "layouts": Layout.objects.all(),
    }
    return render(request, "review/exports/overview.html", context)


def usual_shape(request: HttpRequest) -> Shape:
    """The default columns, in the dialect of the clerk's last batch."""
    return Shape.of(dialect=request.session.get(_BATCH_CHOICES, {}).get("dialect", Dialect.ENGLISH))


def _create(request: HttpRequest) -> HttpResponse:
    form = BatchForm(request.POST)
    if not form.is_valid():
        messages.error(request, "A choice is no longer there. Choose again.")
        return redirect("exports")
    chosen = form.cleaned_data
    request.session[_BATCH_CHOICES] = {name: form.data.get(name) for name in form.fields}
    try:
        request.session["made_batch"] = batches.create(
            user=cast(User, request.user),
            format=chosen["format"],
            shape=Shape.of(chosen["layout"], chosen["rows"], chosen["dialect"]),
            company=chosen["company"],
        ).pk
    except ReviewError as error:
        messages.warning(request, error.message)
    company = chosen["company"]
    return redirect(reverse("exports") + (f"?company={company.pk}" if company else ""))


@require_GET
@never_cache
def download(request: HttpRequest, pk: int, format: str | None = None) -> HttpResponseBase:
    if format and format not in exports.FORMATS:
        raise Http404
    return downloads.export(exports.of_batch(get_object_or_404(Batch, pk=pk), format))


class LayoutForm(forms.ModelForm):  # type: ignore[type-arg]
    """Each column has a tick, a place and a heading."""

    class Meta:
        model = Layout
        fields = ("name", "rows", "dialect")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        saved = {each["name"]: each["heading"] for each in self.instance.columns or []}
        self.names = list(dict.fromkeys([*saved, *COLUMNS]))
        for place, name in enumerate(self.names, 1):
            self.fields[f"use-{name}"] = forms.BooleanField(required=False, initial=name in saved)
            self.fields[f"place-{name}"] = forms.IntegerField(
                initial=10 * place, widget=forms.NumberInput({"aria-label": f"Place of {name}"})
            )
            self.fields[f"heading-{name}"] = forms.CharField(
                required=False,
                max_length=100,
                initial=saved.get(name),
                widget=forms.TextInput({"placeholder": name, "aria-label": f"Heading of {name}"}),
            )

    def table(self) -> list[tuple[Any, ...]]:
        parts = ("use", "place", "heading")
        return [(name, *(self[f"{part}-{name}"] for part in parts)) for name in self.names]

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        used = [name for name in self.names if data[f"use-{name}"]]
        used.sort(key=lambda name: data[f"place-{name}"])
        self.instance.columns = [
            {"name": name, "heading": data[f"heading-{name}"] or name} for name in used
        ]
        try:
            Shape(data["rows"], data["dialect"], self.instance.columns).check()
        except ReviewError as error:
            raise forms.ValidationError(error.message) from error


@require_http_methods(["GET", "POST"])
def layout(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = get_object_or_404(Layout, pk=pk) if pk else None
    form = LayoutForm(request.POST or None, instance=saved)
    if saved and "delete" in request.POST:
        saved.delete()
    elif form.is_valid():
        chosen = request.session.get(_BATCH_CHOICES, {})
        request.session[_BATCH_CHOICES] = {**chosen, "layout": form.save().pk}
    else:
        return render(request, "review/exports/layout.html", {"form": form, "saved": saved})
    return redirect("exports")
