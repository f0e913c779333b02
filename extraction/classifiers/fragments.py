"""What Szegedi et al.'s classifiers share: they sort fragments, and a field takes the likeliest."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from extraction.classifiers import Tagging, storage
from extraction.classifiers.spans import Span, tagging_of
from extraction.features import Features
from extraction.features.fragments import Keywords, describe_fragments, fragments_of
from extraction.features.geometry import Floats
from extraction.features.ngrams import NGram, ngrams_at
from extraction.parsers import parse
from extraction.parsers.text import has_digit
from extraction.postprocess.candidates import FAINT
from extraction.tags import TAGGED_FIELDS

_LONGEST_VALUE = 9


@dataclass(frozen=True)
class Sorter:
    """Trees that sort fragments into classes. A class is the tags of a fragment: none for Other."""

    classes: Sequence[Sequence[str]]
    trees: storage.Arrays


class FragmentClassifier(ABC):
    """The first sorter has the paper's eight classes, and the others have further fields."""

    def __init__(self, keywords: Keywords, sorters: Sequence[Sorter]) -> None:
        self.keywords, self.sorters = keywords, sorters

    @abstractmethod
    def predict(self, sorter: int, rows: Floats) -> Floats:
        """A probability for each row of features and each class of that sorter."""

    def classify(self, features: Features) -> Tagging:
        return tagging_of(self._spans(features) if features.tokens else (), len(features.tokens))

    def _spans(self, features: Features) -> Iterator[Span]:
        fragments = fragments_of(features.tokens)
        rows = describe_fragments(features, fragments, self.keywords)
        for index, sorter in enumerate(self.sorters):
            by_class = self.predict(index, rows)
            for tag in {tag for tags in sorter.classes for tag in tags}:
                found = by_class[:, [tag in tags for tags in sorter.classes]].sum(axis=1)
                for at in np.argsort(-found, kind="stable")[: (found >= FAINT).sum()]:
                    if value := _value_in(fragments[at], tag, features):
                        yield Span(value.start, value.end, tag, min(found[at], 1))
                        if not tag.startswith("lines."):
                            break

    def save(self, path: Path) -> None:
        arrays = {
            f"{index} {name}": array
            for index, sorter in enumerate(self.sorters)
            for name, array in sorter.trees.items()
        }
        classes = [each.classes for each in self.sorters]
        storage.write(path, arrays, keywords=self.keywords.spellings, classes=classes)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, about = storage.read(path)
        names = {key.split()[1] for key in arrays}
        sorters = [
            Sorter(classes, {name: arrays[f"{index} {name}"] for name in names})
            for index, classes in enumerate(about["classes"])
        ]
        return cls(Keywords(about["keywords"]), sorters)


def _value_in(fragment: NGram, tag: str, features: Features) -> NGram | None:
    """A fragment often holds a caption too. The paper leaves it open how to part them."""
    field, tokens = TAGGED_FIELDS.get(tag), features.tokens
    if field is None or tag == "lines.description":
        return fragment
    if field.kind == "text":
        starts = (
            at + 1 for at in range(fragment.start, fragment.end - 1) if ":" in tokens[at].text
        )
        return fragment._replace(start=next(starts, fragment.start))
    values = [
        each
        for start in range(fragment.start, fragment.end)
        for each in ngrams_at(tokens, start, _LONGEST_VALUE)
        if parse(field, each.text, features.conventions)
    ]
    if field.kind == "identifier":
        # Any words pass for an identifier, and a date often follows one.
        dated = {at for start, end, _ in features.figures.dates for at in range(start, end)}
        numbers = [
            each
            for each in values
            if all(has_digit(token.text) for token in tokens[each.start : each.end])
        ]
        values = [
            each for each in numbers if dated.isdisjoint(range(each.start, each.end))
        ] or numbers
    return max(values, key=lambda each: ("%" in each.text, each.end, -each.start), default=None)
