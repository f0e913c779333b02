"""For classifiers that label N-grams: their answers in the form that the post-processor takes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from extraction.classifiers import Tagging
from extraction.tags import TAG_INDEX, TAGS


class Span(NamedTuple):
    """The tokens from `start` up to `end`."""

    start: int
    end: int
    tag: str
    probability: float


def tagging_of(spans: Iterable[Span], token_count: int) -> Tagging:
    """Spans that overlap join, so that N-grams of four words can make up a longer value."""
    inside, continues = np.zeros((2, token_count, len(TAGS)), np.float32)
    for start, end, tag, probability in spans:
        for part in (inside[start:end, TAG_INDEX[tag]], continues[start + 1 : end, TAG_INDEX[tag]]):
            np.maximum(part, probability, out=part)
    return Tagging(
        inside, np.subtract(1, continues / np.where(inside, inside, 1), dtype=np.float32)
    )
