"""The body of an accept or a draft: corrections to lay over the form as it stands."""

from dataclasses import dataclass, replace
from typing import Any, Self

from extraction.fields import LISTS
from review.content import current_entry, last_ledger, parsed
from review.entries import Cells, Entry
from review.errors import InvalidError
from review.models import Document
from review.recognition import recognise


@dataclass(frozen=True)
class Corrections:
    entry: Entry
    lists_given: tuple[str, ...]
    confirm: list[str]
    revision: int | None

    @classmethod
    def from_json(cls, data: Any) -> Self:
        if not isinstance(data, dict):
            raise InvalidError("The body must be a JSON object.")
        form = {name: value for name, value in data.items() if value is not None}
        confirm, revision = form.pop("confirm", []), form.pop("revision", None)
        if not isinstance(confirm, list) or not all(isinstance(code, str) for code in confirm):
            raise InvalidError("confirm must be a list of flag codes.")
        if not isinstance(revision, int | None):
            raise InvalidError("revision must be a whole number.")
        lists = {name: _without_cells(form[name]) for name in LISTS if name in form}
        return cls(Entry.from_json(form | lists), tuple(lists), confirm, revision)

    def applied_to(self, document: Document) -> dict[str, Any]:
        """An action's `entry`, and the `revision` that the corrections were laid over."""
        current = current_entry(document)
        lists: dict[str, Any] = {
            name: tuple(map(_exact, getattr(self.entry, name))) for name in self.lists_given
        }
        entry = replace(current, fields={**current.fields, **_exact(self.entry.fields)}, **lists)
        ledger = current.ledger
        if not hasattr(document, "draft"):
            # A correction may have changed who the supplier is.
            ledger = last_ledger(recognise(parsed(document, entry).invoice, "seller"))
        return {
            "entry": replace(entry, ledger={**ledger, **self.entry.ledger}),
            "revision": document.revision if self.revision is None else self.revision,
        }

    def check(self, document: Document) -> None:
        """A draft may hold any text, but a program is to hear of a value that does not parse."""
        problems = parsed(document, self.applied_to(document)["entry"]).problems
        sent = (path for path, _, _ in self.entry.cells())
        if bad := {path: problems[path] for path in sent if path in problems}:
            raise InvalidError.of(bad)


def _exact(cells: Cells) -> Cells:
    """A program's `1.250` is a plain decimal, however the document writes its numbers."""
    return {name: replace(cell, exact=True) for name, cell in cells.items()}


def _without_cells(rows: Any) -> Any:
    """So that rows can be sent back as they were fetched."""
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        return rows
    return [{name: cell for name, cell in row.items() if name != "cells"} for row in rows]
