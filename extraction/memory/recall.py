"""Read an invoice again with its supplier's lessons in mind."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.classifiers import Classifier
from extraction.features import Features
from extraction.fields import FIELDS
from extraction.invoice import Invoice, Value
from extraction.matching import look_alike
from extraction.memory.evidence import Evidence
from extraction.memory.layout import Layout
from extraction.memory.lesson import Lesson, proven_day_order
from extraction.memory.surroundings import Surroundings
from extraction.parsers.conventions import Conventions
from extraction.postprocess import postprocess

# As a share of the page.
_SAME_PLACE = 0.015
_TOTALS = {name for name, field in FIELDS.items() if field.group == "totals"}
_DATES = {name for name, field in FIELDS.items() if field.kind == "date"}


def recall(
    read: Invoice,
    features: Features,
    classifier: Classifier,
    own: Sequence[Lesson],
    alike: Sequence[Lesson] = (),
) -> tuple[Invoice, Conventions]:
    """`read` with what the lessons change in it, and the conventions to read its page by.

    `own` are the lessons of its sender, and `alike` those of one that was known only by its layout.
    In each, the newest comes first.
    """
    page = Surroundings(features)
    lessons = [
        each if _is_sender(each, page, presumed=each in own) else each.of_layout()
        for each in (*own, *alike)
    ]
    conventions = _conventions(features, lessons)
    tagging = classifier.classify(features)
    evidence = Evidence(page, lessons, tagging)

    cold = postprocess(features, tagging)
    warm = postprocess(replace(features, conventions=conventions), evidence.tagging)
    changed = {name for name in FIELDS if warm.text(name) != cold.text(name)}
    # An earlier model may have made `read`. With OCR, a second reading may have bettered it.
    changed |= {
        name
        for name in evidence.overruled
        if warm.text(name) != read.text(name)
        and (not read.ocr or _stands_elsewhere(read.fields.get(name), warm.fields.get(name)))
    }
    if changed & _TOTALS:
        changed |= _TOTALS
    if warm.flags != cold.flags:
        changed |= _DATES
    fields = {
        name: source.fields[name]
        for name in FIELDS
        if name in (source := warm if name in changed else read).fields
    }
    fields |= dict(_mended_names(fields, lessons) if read.ocr else ())
    kept = [flag for flag in read.flags if flag not in cold.flags]
    invoice = replace(read, fields=fields, flags=(*warm.flags, *kept) if changed else read.flags)
    # Only the model's own certainty has been measured.
    return invoice if invoice == read else replace(invoice, confident=False), conventions


def _is_sender(lesson: Lesson, page: Surroundings, *, presumed: bool) -> bool:
    """A tax id alone may have been misread, so it takes the name or the layout as well."""
    name = lesson.parties.get("seller_name")
    if name and page.finder.find(FIELDS["seller_name"], name):
        return True
    return presumed and Layout(lesson.landmarks, page).is_same


def _stands_elsewhere(one: Value | None, other: Value | None) -> bool:
    if not (one and one.box and other and other.box):
        return True
    return one.page != other.page or math.dist(one.box, other.box) > _SAME_PLACE


def _conventions(features: Features, lessons: Sequence[Lesson]) -> Conventions:
    """The supplier's order of day and month, and its dollar or crown, where the page is silent."""
    own = features.conventions
    proven = proven_day_order(each.text for each in features.figures.dates)
    orders = (proven, *(each.day_first for each in lessons), own.day_first)
    currencies = [each.currency for each in lessons[:1] if each.currency]
    return replace(
        own,
        day_first=next((each for each in orders if each is not None), None),
        currencies=tuple(dict.fromkeys([*own.currencies, *currencies])),
    )


def _mended_names(
    fields: dict[str, Value], lessons: Sequence[Lesson]
) -> Iterator[tuple[str, Value]]:
    """OCR cannot tell I from l, but the clerk could."""
    for lesson in reversed(lessons):
        for name, known in lesson.parties.items():
            if name.endswith("_name") and name in fields and look_alike(fields[name].value, known):
                yield name, replace(fields[name], value=known)
