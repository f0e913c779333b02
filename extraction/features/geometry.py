"""Where tokens stand: on the page, beside each other, and in cells with neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from extraction.document import Page
from extraction.features.spelling import Spelling
from extraction.features.tokens import Token

WIDTH = 19
NOBODY = -1
_MOST_WORDS_IN_A_CELL = 7
_FARTHEST_NEIGHBOUR = 7

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Cells:
    """Runs of words, and single numbers: the things between which the network attends."""

    # The first token of each.
    starts: Indices
    # Left, right and middle height in font sizes; then line, phrase and value.
    places: Floats
    # The cells at the left, at the right, above and below.
    neighbours: Indices


def measure(tokens: Sequence[Token]) -> Floats:
    """One row a token: left, right, top, bottom, line, phrase, glued, bold, OCR."""
    rows = [
        (left, right, word.top, word.bottom, line, phrase, offset > 0, word.bold, word.ocr)
        for _, left, right, word, offset, _, line, phrase in tokens
    ]
    return np.array(rows, np.float32)


def font_size(measured: Floats) -> float:
    return max(float(np.median(measured[:, 3] - measured[:, 2])), 1.0)


def describe_places(measured: Floats, page: Page, last_page: int) -> Floats:
    left, right, top, bottom, line, phrase, glued, bold, ocr = measured.T
    em = font_size(measured)
    starts_line, starts_phrase = np.diff(line, prepend=-1) != 0, np.diff(phrase, prepend=-1) != 0
    gap = np.where(starts_line, 0, np.log1p(np.maximum(left - np.roll(right, 1), 0) / em))
    margin, span = left.min(), max(right.max() - left.min(), 1)
    columns = (
        (left - margin) / span * 2 - 1,
        (right - margin) / span * 2 - 1,
        top / page.height * 2 - 1,
        (top - top.min()) / max(top.max() - top.min(), 1) * 2 - 1,
        np.log(np.clip((bottom - top) / em, 0.4, 4)) * 2,
        gap, np.roll(gap, -1),
        starts_line, np.roll(starts_line, -1),
        starts_phrase, np.roll(starts_phrase, -1),
        glued, np.roll(glued, -1),
        bold, ocr,
        page.number == 1, page.number == last_page,
        np.log(span / em / 55),
        np.log(len(left) / 200) / 2,
    )  # fmt: skip
    features = np.empty((len(left), WIDTH), np.float32)
    for index, column in enumerate(columns):
        features[:, index] = column
    return features


def group_cells(
    tokens: Sequence[Token], spellings: Sequence[Spelling], measured: Floats, values: Indices
) -> Cells:
    starts = np.array(_cell_starts(tokens, spellings), np.int64)
    ends = np.append(starts[1:], len(tokens)) - 1
    em, first = font_size(measured), measured[starts]
    left, right, middle = first[:, 0] / em, measured[ends, 1] / em, first[:, 2:4].mean(axis=1) / em
    line, phrase = first[:, 4], first[:, 5]
    places = np.stack([left, right, middle, line, phrase, values[starts]], axis=1, dtype=np.float32)

    index = np.arange(len(starts))
    starts_line = np.diff(line, prepend=-1) != 0
    overlap = np.minimum(right, right[:, None]) - np.maximum(left, left[:, None])
    drop = middle - middle[:, None]
    # Of two cells in one line, the one that overlaps more is nearer.
    distance = np.where((overlap > -0.5) & (line != line[:, None]), abs(drop) - overlap / 100, 99)
    neighbours = [
        np.where(starts_line, NOBODY, index - 1),
        np.where(np.roll(starts_line, -1), NOBODY, index + 1),
        _nearest(np.where(drop < 0, distance, 99)),
        _nearest(np.where(drop > 0, distance, 99)),
    ]
    return Cells(starts, places, np.stack(neighbours, axis=1))


def _nearest(distances: NDArray[np.floating]) -> Indices:
    return np.where(distances.min(axis=1) < _FARTHEST_NEIGHBOUR, distances.argmin(axis=1), NOBODY)


def _cell_starts(tokens: Sequence[Token], spellings: Sequence[Spelling]) -> list[int]:
    starts = [0]
    for at in range(1, len(tokens)):
        before, token = tokens[at - 1], tokens[at]
        if (token.text != ":" and (
            token.phrase != before.phrase
            or spellings[at].has_digit
            or spellings[at - 1].has_digit
            or before.text[-1] in ":|·•"
            or token.word.bold != before.word.bold
            or at - starts[-1] >= _MOST_WORDS_IN_A_CELL
        )) or token.line != before.line:  # fmt: skip
            starts.append(at)
    return starts
