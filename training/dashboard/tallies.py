"""Counts of uploads, accepts and corrections. Imported history is left out: nobody reviewed it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import cast

from review.models import Acceptance, Document
from training.dashboard.periods import Periods

# Among the ids of versions.
SHIPPED = 0


@dataclass
class Tally:
    """Accepted invoices, by the index of their period."""

    untouched: Counter[int] = field(default_factory=Counter)
    corrected: Counter[int] = field(default_factory=Counter)
    automatic: Counter[int] = field(default_factory=Counter)
    # By the name of a field or list.
    corrections: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, period: int, corrected: list[str], *, automatic: bool) -> None:
        kind = self.automatic if automatic else self.corrected if corrected else self.untouched
        kind[period] += 1
        for name in corrected:
            self.corrections[name][period] += 1

    @property
    def accepted(self) -> Counter[int]:
        return self.untouched + self.corrected + self.automatic

    @property
    def share_untouched(self) -> float:
        return 1 - self.corrected.total() / max(self.accepted.total(), 1)

    @property
    def corrections_an_invoice(self) -> float:
        made = sum(each.total() for each in self.corrections.values())
        return made / max(self.accepted.total(), 1)


@dataclass
class Tallies:
    uploaded: Counter[int]
    overall: Tally = field(default_factory=Tally)
    by_supplier: dict[int | None, Tally] = field(default_factory=lambda: defaultdict(Tally))
    by_version: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))


def count(periods: Periods, version: int | None) -> Tallies:
    """`version` keeps to the invoices that one model read."""
    documents = Document.objects.exclude(acceptance__imported=True)
    # One that was keyed by hand says nothing about a model.
    acceptances = Acceptance.objects.filter(imported=False, document__reading__isnull=False)
    if version is not None:
        documents = documents.filter(reading__isnull=False, reading__model_version=version or None)
        acceptances = acceptances.filter(document__reading__model_version=version or None)
    uploads = documents.filter(uploaded_at__gte=periods.starts[0])
    tallies = Tallies(Counter(map(periods.index, uploads.values_list("uploaded_at", flat=True))))
    rows = acceptances.filter(document__accepted_at__gte=periods.starts[0]).values_list(
        "document__accepted_at",
        "document__supplier",
        "document__reading__model_version",
        "corrected",
        "automatic",
    )
    for at, supplier, read_by, corrected, automatic in rows.iterator():
        groups = tallies.by_supplier[supplier], tallies.by_version[read_by or SHIPPED]
        for tally in (tallies.overall, *groups):
            tally.add(periods.index(cast(datetime, at)), corrected.split(), automatic=automatic)
    return tallies
