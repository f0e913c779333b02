"""Whether the accepted values can be trusted. The holdout shares their faults, so cannot tell."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from extraction.invoice import Invoice
from training.answers import ABSENT
from training.captions import CAPTIONS
from training.evaluation import HEADER_FIELDS, score
from training.retraining.verdict import Exam

# With more of the values than this missing from their pages, or more of the model's sure readings
# overruled, the values are likelier to be wrong than the model.
MOST_UNFOUND, MOST_OVERRULED = 0.3, 0.5
_FEWEST_OVERRULED, _SURE = 5, 0.9
# Every invoice prints these, and no two of a sender share them all.
_TELLING = ("number", "issue_date", "total")
_ADVICE = "If they are right, activate the version."


class Accepted(NamedTuple):
    exam: Exam
    # What the model made of it at the time.
    read: Invoice
    # The fields whose values are not on the page.
    unfound: Collection[str] = ()


def doubt(accepted: Sequence[Accepted]) -> str:
    """The reason not to trust them, if there is one."""
    return _unfound(accepted) or _overruled(accepted) or _mixed_up(accepted)


def _unfound(accepted: Sequence[Accepted]) -> str:
    missing = [
        name in each.unfound
        for each in accepted
        for name in _TELLING
        if None not in each.exam.key.fields.get(name, ABSENT)
    ]
    if sum(missing) <= MOST_UNFOUND * len(missing):
        return ""
    return (
        f"{sum(missing) / len(missing):.0%} of the accepted numbers, issue dates and totals "
        "are not on their pages. See the values not found."
    )


def _overruled(accepted: Sequence[Accepted]) -> str:
    scores = score((each.exam.key, each.read) for each in accepted)
    if not _is_most(scores.confident_wrong, scores.confident):
        return ""
    return (
        f"The accepted values overrule {scores.confident_wrong} of the {scores.confident} "
        f"invoices that were read with confidence. {_ADVICE}"
    )


def _mixed_up(accepted: Sequence[Accepted]) -> str:
    """As when two columns of a ledger were taken for each other."""
    compared: Counter[tuple[str, str]] = Counter()
    mixed: Counter[tuple[str, str]] = Counter()
    for (_, key), read, _ in accepted:
        values = ((name, read.fields.get(name)) for name in HEADER_FIELDS if name in key.fields)
        sure = {name: each.value for name, each in values if each and each.confidence >= _SURE}
        pairs = [(name, other) for name in sure for other in sure if sure[name] != sure[other]]
        compared.update(pairs)
        mixed.update((name, other) for name, other in pairs if key.fields[name] == (sure[other],))
    for (name, other), count in mixed.most_common():
        if _is_most(count, compared[name, other]):
            return (
                f"In {count} invoices, “{CAPTIONS[name]}” holds what the model is sure is "
                f"“{CAPTIONS[other]}”. {_ADVICE}"
            )
    return ""


def _is_most(some: int, of: int) -> bool:
    return some >= _FEWEST_OVERRULED and some > MOST_OVERRULED * of
