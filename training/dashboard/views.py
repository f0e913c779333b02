from collections import Counter
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from extraction.models import ModelVersion, name_of
from review.models import Party
from training import plots
from training.captions import CAPTIONS
from training.dashboard.periods import SPANS, Periods, periods_of
from training.dashboard.tallies import SHIPPED, Tally, count

MOST_ROWS = 12


class Row(NamedTuple):
    name: str
    corrected: int
    accepted: int
    over_time: plots.Plot
    note: str = ""


@require_safe
def dashboard(request: HttpRequest) -> HttpResponse:
    span = SPANS.get(request.GET.get("span", ""), SPANS["days"])
    ids = [*ModelVersion.objects.order_by("-pk").values_list("pk", flat=True), SHIPPED]
    version = next((pk for pk in ids if str(pk) == request.GET.get("version")), None)
    periods = periods_of(span)
    tallies = count(periods, version)
    overall = tallies.overall
    context = {
        "spans": SPANS,
        "span": span,
        "versions": {pk: name_of(pk) for pk in ids},
        "version": version,
        "uploaded": tallies.uploaded.total(),
        "accepted": overall.accepted.total(),
        "overall": overall,
        "uploads": _columns(periods, Uploaded=tallies.uploaded),
        "accepts": _columns(
            periods,
            Untouched=overall.untouched,
            Corrected=overall.corrected,
            Automatic=overall.automatic,
        ),
        "untouched": _share_untouched(periods, overall),
        "fields": _by_field(periods, overall),
        "suppliers": _by_supplier(periods, tallies.by_supplier),
        "models": [
            _row(periods, name_of(pk), tallies.by_version[pk])
            for pk in sorted(tallies.by_version, reverse=True)[:MOST_ROWS]
        ],
    }
    return render(request, "training/dashboard.html", context)


def _columns(periods: Periods, **series: Counter[int]) -> plots.Plot:
    every = range(len(periods.labels))
    return plots.columns(
        periods.labels, {name: [each[at] for at in every] for name, each in series.items()}
    )


def _share_untouched(periods: Periods, tally: Tally) -> plots.Plot:
    accepted = tally.accepted
    values = [
        1 - tally.corrected[at] / accepted[at] if accepted[at] else None
        for at in range(len(periods.labels))
    ]
    return plots.shares(periods.labels, values)


def _by_field(periods: Periods, tally: Tally) -> list[Row]:
    worst = sorted(tally.corrections.items(), key=lambda item: -item[1].total())[:MOST_ROWS]
    accepted = tally.accepted.total()
    return [
        Row(CAPTIONS[name], each.total(), accepted, _columns(periods, Corrected=each))
        for name, each in worst
    ]


def _by_supplier(periods: Periods, tallies: dict[int | None, Tally]) -> list[Row]:
    corrected = [pk for pk, each in tallies.items() if each.corrected]
    worst = sorted(corrected, key=lambda pk: -tallies[pk].corrected.total())[:MOST_ROWS]
    parties = Party.objects.in_bulk(list(filter(None, worst)))
    return [_row(periods, str(parties.get(pk, "No supplier")), tallies[pk]) for pk in worst]


def _row(periods: Periods, name: str, tally: Tally) -> Row:
    most = sorted(tally.corrections, key=lambda each: -tally.corrections[each].total())[:2]
    return Row(
        name,
        tally.corrected.total(),
        tally.accepted.total(),
        _columns(periods, Corrected=tally.corrected),
        note=", ".join(CAPTIONS[each] for each in most),
    )
