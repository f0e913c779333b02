"""The N-gram features of the CloudScan paper's Table V, and each N-gram's four neighbours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from extraction.document import Page
from extraction.features import Features, spelling
from extraction.features.arithmetic import relations
from extraction.features.geometry import NOBODY, Floats, Indices
from extraction.features.ngrams import NGram, ngrams_at
from extraction.features.places import known_place
from extraction.features.tokens import Token
from extraction.parsers.amounts import parse_amount
from extraction.parsers.conventions import Conventions
from extraction.parsers.dates import parse_date
from extraction.parsers.text import has_digit

TEXTS = ("RawText", "RawTextLastWord", "TextOfTwoWordsLeft", "TextPatterns")
_OF_TEXT = (
    "length", "hasDigits", "isKnownCity", "isKnownCountry", "isKnownZip",
    "parsesAsAmount", "parsesAsDate", "parsesAsNumber",
)  # fmt: skip
_OF_ARITHMETIC = ("isFactor", "isProduct")
_OF_PLACE = (
    "leftMargin", "rightMargin", "topMargin", "bottomMargin",
    "leftMarginRelative", "rightMarginRelative", "topMarginRelative", "bottomMarginRelative",
    "horizontalPosition", "verticalPosition", "leftAlignment", "pageWidth", "pageHeight",
    "positionOnLine", "lineSize", "lineWhiteSpace",
)  # fmt: skip
NUMBERS = _OF_TEXT + _OF_ARITHMETIC + _OF_PLACE

# The paper's 5 pixels, in points at 150 dpi.
_ALIGNED = 2.4
_OTHER_CHARACTER = re.compile("[^Xx0 ]")
_HAS_FRACTION = re.compile(r"\d[.,]\d\d?(?!\d)").search


@dataclass(frozen=True)
class Table:
    """A row for each N-gram, with the columns `TEXTS` and `NUMBERS`."""

    ngrams: list[NGram]
    texts: list[tuple[str, ...]]
    numbers: Floats
    # The rows of the closest N-grams at the left, at the right, above and below.
    neighbours: Indices


def text_pattern(text: str) -> str:
    return _OTHER_CHARACTER.sub("?", spelling.text_pattern(re.sub(r"\s+", " ", text)))


def tabulate(features: Features, longest: int) -> Table:
    """All N-grams of up to `longest` tokens. With 1, a row is a token."""
    tokens, pages = features.tokens, {page.number: page for page in features.document.pages}
    ngrams: list[NGram] = []
    places, neighbours = [np.empty((0, len(_OF_PLACE)))], [np.empty((0, 4), np.int64)]
    for window in features.windows:
        part = tokens[window.start : window.end]
        own = [each for at in range(len(part)) for each in ngrams_at(part, at, longest)]
        measures, nearest = _describe_places(own, part, pages[part[0].page])
        places.append(measures)
        neighbours.append(np.where(nearest == NOBODY, NOBODY, nearest + len(ngrams)))
        ngrams += [
            NGram(start + window.start, end + window.start, text) for start, end, text in own
        ]
    factors, products = _line_arithmetic(features)
    contents = [
        (*_describe_text(text, features.conventions), (at, end) in factors, (at, end) in products)
        for at, end, text in ngrams
    ]
    width = len(_OF_TEXT + _OF_ARITHMETIC)
    return Table(
        ngrams,
        [_texts(each, tokens) for each in ngrams],
        np.hstack([np.reshape(contents, (-1, width)), np.vstack(places)], dtype=np.float32),
        np.vstack(neighbours),
    )


def _texts(ngram: NGram, tokens: Sequence[Token]) -> tuple[str, ...]:
    start, end, text = ngram
    has_two_left = start >= 2 and tokens[start - 2].line == tokens[start].line
    two_left = tokens[start - 2].text if has_two_left else ""
    return text, tokens[end - 1].text, two_left, text_pattern(text)


@lru_cache(maxsize=50_000)
def _describe_text(text: str, conventions: Conventions) -> tuple[int, ...]:
    return (
        len(text),
        bool(has_digit(text)),
        *known_place(text),
        bool(_HAS_FRACTION(text) and parse_amount(text, conventions)),
        bool(parse_date(text, conventions)),
        text.removeprefix("-").isdigit(),
    )


def _line_arithmetic(features: Features) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
    """Where the factors and the products start and end."""
    tokens = features.tokens
    related = [
        ((number.start, number.end), relation)
        for _, numbers in groupby(
            features.figures.numbers, key=lambda each: tokens[each.start].page
        )
        for number, relation in relations(list(numbers), tokens)
    ]
    return (
        {span for span, relation in related if relation.endswith("factor")},
        {span for span, relation in related if relation == "product"},
    )


def _describe_places(
    ngrams: Sequence[NGram], tokens: Sequence[Token], page: Page
) -> tuple[NDArray[np.float64], Indices]:
    """The columns `_OF_PLACE`, and the neighbours. Without a neighbour, the page's edge counts."""
    edges = [(each.left, each.right, each.word.top, each.word.bottom) for each in tokens]
    lefts, rights, tops, bottoms = np.array(edges, np.float32).T
    lines = np.array([each.line - tokens[0].line for each in tokens])
    first, last = np.array([(each.start, each.end - 1) for each in ngrams]).T
    left, right, line = lefts[first], rights[last], lines[first]
    top, bottom = tops[first], bottoms[first]

    sizes = np.bincount(lines)[line]
    line_first = np.searchsorted(lines, line)
    line_last = line_first + sizes - 1
    at_left = np.where(first > line_first, first - 1, NOBODY)
    at_right = np.where(last < line_last, last + 1, NOBODY)
    overlaps = (lefts < right[:, None]) & (rights > left[:, None])
    drop = lines - line[:, None]
    above, below = _nearest(overlaps & (drop < 0), -drop), _nearest(overlaps & (drop > 0), drop)

    gaps = np.maximum(
        [
            left - np.where(at_left == NOBODY, 0, rights[at_left]),
            np.where(at_right == NOBODY, page.width, lefts[at_right]) - right,
            top - np.where(above == NOBODY, 0, bottoms[above]),
            np.where(below == NOBODY, page.height, tops[below]) - bottom,
        ],
        0,
    )
    scale = np.array([page.width, page.width, page.height, page.height])[:, None]
    line_width = np.maximum(rights[line_last] - lefts[line_first], 1)
    columns = [
        *(np.array([left, right, top, bottom]) / scale),
        *(gaps / scale),
        gaps[0] / np.maximum(gaps[0] + right - left + gaps[1], 1),
        gaps[2] / np.maximum(gaps[2] + bottom - top + gaps[3], 1),
        (abs(lefts - left[:, None]) <= _ALIGNED).sum(axis=1) - 1,
        np.full(len(ngrams), page.width),
        np.full(len(ngrams), page.height),
        (first - line_first) / sizes,
        sizes,
        1 - np.bincount(lines, rights - lefts)[line] / line_width,
    ]

    # Several N-grams are equally close, as they share the nearest word. The longest says most.
    _, beginning_at = np.unique(first, return_index=True)
    _, ending_at = np.unique(last, return_index=True)
    words = np.stack([at_left, at_right, above, below], axis=1)
    rows = np.hstack([ending_at[words[:, :1]], beginning_at[words[:, 1:]]])
    return np.stack(columns, axis=1), np.where(words == NOBODY, NOBODY, rows)


def _nearest(is_eligible: NDArray[np.bool_], distances: Indices) -> Indices:
    nearest = np.where(is_eligible, distances, np.iinfo(np.int64).max).argmin(axis=1)
    return np.where(is_eligible.any(axis=1), nearest, NOBODY)
