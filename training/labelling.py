"""Labels from values: the CloudScan paper's Algorithm 1, with its N-grams written as IOB.

What cannot be told from the values is labelled unknown, and teaches a model nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from extraction.features import Features
from extraction.fields import DOCUMENT_TYPES, FIELDS, LISTS, Field
from extraction.matching import Finder, Match
from extraction.tags import TAG_INDEX, TAGGED_FIELDS, TAGS
from training.answers import AnswerKey, Answers, Row
from training.examples import BEGINS, INSIDE, OUTSIDE, UNKNOWN, Sample
from training.rows import REACH, line_of, place_rows
from training.titles import find_titles


class Unfound(NamedTuple):
    """A value that is not on the page. `row` counts from 0 in the list that the tag names."""

    tag: str
    value: str
    row: int | None = None


@dataclass(frozen=True)
class Labelled(Sample):
    unfound: tuple[Unfound, ...]


def label(features: Features, key: AnswerKey) -> Labelled:
    labeller = _Labeller(features, key.is_credit_note)
    for name, rows in key.lists.items():
        labeller.label_list(name, rows)
    for name, answers in key.fields.items():
        if name in TAGGED_FIELDS:
            labeller.label_field(name, answers)
    for document_type in DOCUMENT_TYPES:
        if key.fields.get("document_type") == (document_type,):
            labeller.label_title(document_type)
    return Labelled(features, labeller.labels, tuple(labeller.unfound))


class _Labeller:
    def __init__(self, features: Features, is_credit_note: bool) -> None:
        self.tokens, self.is_credit_note = features.tokens, is_credit_note
        self.finder = Finder(features.tokens, features.conventions)
        self.labels = np.full((len(self.tokens), len(TAGS)), UNKNOWN, np.int8)
        self.unfound: list[Unfound] = []
        # The tokens of the line items' numbers.
        self.figures_in_lines: set[int] = set()

    def label_field(self, name: str, answers: Answers) -> None:
        column = self.labels[:, TAG_INDEX[name]]
        matches = self._find(FIELDS[name], answers)
        if not matches and None not in answers:
            self.unfound.append(Unfound(name, str(answers[0])))
            return
        column[:] = OUTSIDE
        column[[at for each in matches for at in each.indices]] = UNKNOWN
        if None not in answers:
            self._mark(name, self._without_coincidences(FIELDS[name], answers, matches))

    def _without_coincidences(
        self, field: Field, answers: Answers, matches: list[Match]
    ) -> list[Match]:
        """A house number may equal the tax rate, and a price or a payment the total."""
        if field.kind == "percent":
            return [each for each in matches if self._has_percent_sign(each)] or matches
        if field.kind == "amount":
            outside = [each for each in matches if self.figures_in_lines.isdisjoint(each.indices)]
            matches = outside or matches
        if field.kind == "amount" and not self.is_credit_note:
            signed = {Decimal(each) for each in answers if each}
            matches = [each for each in matches if Decimal(each.reading) in signed] or matches
        return matches

    def _has_percent_sign(self, match: Match) -> bool:
        after = self.tokens[match.indices[-1] + 1 : match.indices[-1] + 2]
        return "%" in match.text or any(token.text.startswith("%") for token in after)

    def label_title(self, document_type: str) -> None:
        # The reverse does not hold: a page titled "Invoice" with a negative total is a credit note.
        if document_type == "invoice":
            self.labels[:, TAG_INDEX["document_type.credit_note"]] = OUTSIDE
        if titles := find_titles(self.tokens, document_type):
            tag, (start, end, text) = f"document_type.{document_type}", titles[0]
            self.labels[:, TAG_INDEX[tag]] = OUTSIDE
            self._doubt(tag, (at for each in titles for at in range(each.start, each.end)))
            self._mark(tag, [Match(tuple(range(start, end)), text, document_type)])

    def label_list(self, name: str, rows: Sequence[Row]) -> None:
        columns = {key: each for key, each in LISTS[name].items() if each.kind != "choice"}
        candidates = [
            {key: self._find(each, row[key]) for key, each in columns.items() if key in row}
            for row in rows
        ]
        placed = place_rows(candidates, self.tokens)
        for key in columns:
            answers, places = [row.get(key) for row in rows], [row.get(key) for row in placed]
            self._label_column(f"{name}.{key}", answers, places)
        if name == "lines":
            self._doubt_other_words(placed)
            self.figures_in_lines = {
                at
                for cells in placed
                for key in cells.keys() - {"description"}
                for at in cells[key].indices
            }
        else:
            # Taxes and charges are often printed twice, and only one place was chosen.
            for row in candidates:
                for key, matches in row.items():
                    self._doubt(f"{name}.{key}", (at for each in matches for at in each.indices))

    def _label_column(
        self, tag: str, answers: Sequence[Answers | None], places: Sequence[Match | None]
    ) -> None:
        unfound = [
            Unfound(tag, str(cell[0]), row)
            for row, (cell, place) in enumerate(zip(answers, places, strict=True))
            if cell and None not in cell and not place
        ]
        self.unfound += unfound
        if not unfound and None not in answers:
            self.labels[:, TAG_INDEX[tag]] = OUTSIDE
        self._mark(tag, filter(None, places))

    def _doubt_other_words(self, placed: Sequence[dict[str, Match]]) -> None:
        """A description is often entered shorter than it is printed."""
        cells = [each for row in placed for each in row.values()]
        if not cells:
            return
        lines = [line_of(each, self.tokens) for each in cells]
        taken = {at for each in cells for at in each.indices}
        table = range(min(lines), max(lines) + REACH + 1)
        self._doubt(
            "lines.description",
            (at for at, token in enumerate(self.tokens) if token.line in table and at not in taken),
        )

    def _doubt(self, tag: str, indices: Iterable[int]) -> None:
        column = self.labels[:, TAG_INDEX[tag]]
        column[[at for at in indices if column[at] == OUTSIDE]] = UNKNOWN

    def _find(self, field: Field, answers: Answers) -> list[Match]:
        return [match for each in answers if each for match in self.finder.find(field, each)]

    def _mark(self, tag: str, matches: Iterable[Match]) -> None:
        """Where two right answers overlap, the longer one is labelled."""
        column = self.labels[:, TAG_INDEX[tag]]
        for first, *others in sorted((each.indices for each in matches), key=len, reverse=True):
            if column[[first, *others]].max() <= OUTSIDE:
                column[first], column[others] = BEGINS, INSIDE
