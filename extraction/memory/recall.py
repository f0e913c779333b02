"""Read an invoice again with its supplier's lessons in mind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.classifiers import Tagging
from extraction.features import Features
from extraction.fields import FIELDS
from extraction.invoice import Invoice, Value
from extraction.matching import look_alike
from extraction.memory.layout import Layout, Run
from extraction.memory.lesson import Lesson, proven_day_order
from extraction.memory.surroundings import Surroundings
from extraction.parsers.conventions import Conventions
from extraction.tags import TAG_INDEX

# The probability of a value at a remembered spot, and the factor on those of its rivals.
_REMEMBERED, _RIVAL = 0.97, 0.2
_REFUSED = 0.02
_TOTALS = {name for name, field in FIELDS.items() if field.group == "totals"}
_DATES = {name for name, field in FIELDS.items() if field.kind == "date"}


def recall(
    read: Invoice, features: Features, tagging: Tagging, lessons: Sequence[Lesson]
) -> Invoice:
    """`read` with what the lessons, the newest first, change in it. The rest stays as it is."""
    # Web processes hold lessons too, and have no use for the post-processor's libraries.
    from extraction.postprocess import postprocess

    page = Surroundings(features)
    fitting = [(each, Layout(each.landmarks, page)) for each in lessons]
    fitting = [(each, layout) for each, layout in fitting if layout.is_same]
    informed = Tagging(tagging.inside.copy(), tagging.begins.copy())
    remembered = {name for name in FIELDS if _weigh(name, informed, page, fitting)}
    conventions = conventions_after(features, lessons)

    cold = postprocess(features, tagging)
    warm = postprocess(replace(features, conventions=conventions), informed)
    changed = {name for name in FIELDS if warm.text(name) != cold.text(name)}
    if not read.ocr:
        # An earlier model may have made `read`. With OCR, a second reading may have bettered it.
        changed |= {name for name in remembered if warm.text(name) != read.text(name)}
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
    return invoice if invoice == read else replace(invoice, confident=False)


def conventions_after(features: Features, lessons: Sequence[Lesson]) -> Conventions:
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


def _weigh(
    name: str, tagging: Tagging, page: Surroundings, lessons: Sequence[tuple[Lesson, Layout]]
) -> bool:
    """Change a field's probabilities. Returns whether any lesson had something to say."""
    field = FIELDS[name]
    votes: dict[Run, float] = defaultdict(float)
    for age, (lesson, layout) in enumerate(lessons):
        refused = [
            run for spot in lesson.refused.get(name, ()) if (run := layout.find(field, spot))
        ]
        if refused and not votes:
            tagging.inside[[at for run in refused for at in run], TAG_INDEX[name]] *= _REFUSED
            return True
        runs = {run for spot in lesson.spots.get(name, ()) if (run := layout.find(field, spot))}
        if name in lesson.parties:
            runs = _of_same_party(name, lesson, page, runs) or runs
        for run in runs:
            # The newest lesson outweighs all others together, so a correction sticks at once.
            votes[run] += 0.5**age
    if not votes:
        return False
    inside, begins = tagging.inside[:, TAG_INDEX[name]], tagging.begins[:, TAG_INDEX[name]]
    # A value may have stood in a second place by chance, so the model breaks a tie.
    best = list(max(votes, key=lambda run: (votes[run], inside[list(run)].mean(), -run[0])))
    level = max(_REMEMBERED, float(inside[best].min()))
    inside *= _RIVAL
    inside[[at for at in (best[0] - 1, best[-1] + 1) if 0 <= at < len(inside)]] = 0
    inside[best], begins[best], begins[best[0]] = level, 0, 1
    return True


def _of_same_party(name: str, lesson: Lesson, page: Surroundings, placed: set[Run]) -> set[Run]:
    """Where a name or tax id is printed again, unless another recipient has taken its place."""
    runs = {match.indices for match in page.finder.find(FIELDS[name], lesson.parties[name])}
    in_place = {run for run in runs if any(run[0] == each[0] for each in placed)}
    if FIELDS[name].group == "buyer" and placed:
        return in_place
    return in_place or runs


def _mended_names(
    fields: dict[str, Value], lessons: Sequence[Lesson]
) -> Iterator[tuple[str, Value]]:
    """OCR cannot tell I from l, but the clerk could."""
    for lesson in reversed(lessons):
        for name, known in lesson.parties.items():
            if name.endswith("_name") and name in fields and look_alike(fields[name].value, known):
                yield name, replace(fields[name], value=known)
