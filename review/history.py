"""Who changed what, from which value, and when."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from django.contrib.auth.models import User

from extraction.fields import FIELDS, LISTS
from review.content import current_entry, parsed
from review.entries import Entry
from review.models import LEDGER_FIELDS, Document, Event

SYSTEM = "CloudScan"
_ROW_CAPTIONS = {"lines": "Line", "taxes": "Tax", "charges": "Charge"}

# The form as plain text: canonical where it parses, and as typed where it does not.
Snapshot = dict[str, Any]
Change = dict[str, str]


def event(document_id: int | None, user: User | None, action: str, note: str = "") -> Event:
    actor = user.get_username() if user else SYSTEM
    return Event(document_id=document_id, user=user, actor=actor, action=action, note=note)


def record(document: Document, user: User | None, action: str, note: str = "") -> None:
    event(document.pk, user, action, note).save()


def record_edits(document: Document, user: User | None, entry: Entry) -> Snapshot:
    """Record how `entry` differs from the form so far. Returns the baseline for the next draft.

    Drafts are saved every few keystrokes, so one clerk's run of edits is kept as one event.
    """
    last = document.events.last()
    baseline: Snapshot = document.draft.baseline if hasattr(document, "draft") else {}
    if baseline and last and (last.action, last.user) == (Event.Action.EDITED, user):
        last.delete()
    else:
        baseline = _snapshot(document, current_entry(document))
    edit = event(document.pk, user, Event.Action.EDITED)
    edit.changes = list(_changes(baseline, _snapshot(document, entry)))
    if not edit.changes:
        return {}
    edit.save()
    return baseline


def history_of(document: Document) -> list[dict[str, Any]]:
    return [
        {
            "at": each.at.isoformat(),
            "who": each.actor,
            "action": each.action,
            "label": each.get_action_display(),
            "note": each.note,
            "changes": each.changes,
        }
        for each in document.events.all()
    ]


def _snapshot(document: Document, entry: Entry) -> Snapshot:
    values = parsed(document, entry).values
    fields: dict[str, str] = {}
    rows: dict[str, dict[str, dict[str, str]]] = {name: {} for name in LISTS}
    for path, field, cell in entry.cells():
        row = path.rpartition(".")[0]
        texts = rows[field.group].setdefault(row, {}) if row else fields
        texts[field.name] = values.get(path, cell.text)
    lists = {name: list(each.values()) for name, each in rows.items()}
    return {"fields": {**fields, **entry.ledger}, **lists}


def _changes(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    owners = {"seller": "Sender: ", "buyer": "Recipient: "}
    captions = {name: owners.get(each.group, "") + each.caption for name, each in FIELDS.items()}
    yield from _differences(old["fields"], new["fields"], captions | LEDGER_FIELDS)
    for name, columns in LISTS.items():
        for index, before, after in _changed_rows(old[name], new[name]):
            row = f"{_ROW_CAPTIONS[name]} {index + 1}"
            captions = {column: f"{row}: {each.caption}" for column, each in columns.items()}
            yield from _differences(before, after, captions, f"{name}.{index}.")


def _changed_rows(
    old: list[dict[str, str]], new: list[dict[str, str]]
) -> Iterator[tuple[int, dict[str, str], dict[str, str]]]:
    """Rows are aligned first, so that removing one does not seem to change all below it."""
    before, after = ([tuple(sorted(row.items())) for row in rows] for rows in (old, new))
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(
        None, before, after
    ).get_opcodes():
        if tag != "equal":
            pairs = zip_longest(old[old_from:old_to], new[new_from:new_to])
            for index, (was, now) in enumerate(pairs, new_from):
                yield index, was or {}, now or {}


def _differences(
    old: Mapping[str, str], new: Mapping[str, str], captions: Mapping[str, str], prefix: str = ""
) -> Iterator[Change]:
    for name, caption in captions.items():
        was, now = old.get(name, ""), new.get(name, "")
        if was != now:
            yield {"field": prefix + name, "caption": caption, "old": was, "new": now}
