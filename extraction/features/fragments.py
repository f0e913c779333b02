"""Szegedi et al.'s fragments: phrases, with their offsets to the nearest of each keyword."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from extraction.features import Features
from extraction.features.geometry import Floats
from extraction.features.ngrams import NGram
from extraction.features.tokens import Token, text_of
from extraction.parsers.currencies import parse_currency
from extraction.parsers.identifiers import parse_tax_id
from extraction.parsers.text import fold

# The paper's two special cases of an offset.
HOLDS_KEYWORD, NO_KEYWORD = 0, 1

_LONGEST_KEYWORD = 4
_COUNTED = " /-.,:%#"
_WORDS = re.compile(r"[^\W\d_]+").findall
_HAS_DECIMALS = re.compile(r"\d[.,]\d\d(?![\d.,])").search


class Keywords:
    """Each keyword has a name, and many spellings: its words in each language."""

    def __init__(self, spellings: Mapping[str, Sequence[str]]) -> None:
        self.spellings = spellings
        self._columns = defaultdict(set)
        for column, texts in enumerate(spellings.values()):
            for text in texts:
                self._columns[tuple(_WORDS(fold(text)))].add(column)

    def offsets(self, texts: Sequence[str], centres: Floats) -> Floats:
        """Fragments × keywords × (x, y): the way from each centre to the keyword's nearest."""
        holders = defaultdict(list)
        for row, text in enumerate(texts):
            for column in self._held_by(text):
                holders[column].append(row)
        offsets = np.full((len(texts), len(self.spellings), 2), NO_KEYWORD, np.float32)
        for column, rows in holders.items():
            ways = centres[rows] - centres[:, None]
            offsets[:, column] = ways[np.arange(len(texts)), np.square(ways).sum(2).argmin(1)]
            offsets[rows, column] = HOLDS_KEYWORD
        return offsets

    def _held_by(self, text: str) -> set[int]:
        words = tuple(_WORDS(fold(text)))
        return {
            column
            for start in range(len(words))
            for length in range(1, _LONGEST_KEYWORD + 1)
            for column in self._columns.get(words[start : start + length], ())
        }


def fragments_of(tokens: Sequence[Token]) -> list[NGram]:
    fragments, start = [], 0
    for _, group in groupby(tokens, key=lambda token: token.phrase):
        phrase = list(group)
        fragments.append(NGram(start, start + len(phrase), text_of(phrase)))
        start += len(phrase)
    return fragments


def describe_fragments(
    features: Features, fragments: Sequence[NGram], keywords: Keywords
) -> Floats:
    """A row for each fragment: its position, its document, its text and its context."""
    tokens, pages = features.tokens, {page.number: page for page in features.document.pages}
    firsts = [tokens[each.start] for each in fragments]
    page = np.array([each.page for each in firsts])
    size = np.array([(pages[each].width, pages[each].height) for each in page])
    starts = np.array([(each.left, each.word.top) for each in firsts]) / size
    lasts = [tokens[each.end - 1] for each in fragments]
    ends = np.array([(each.right, each.word.bottom) for each in lasts]) / size

    # The outermost edges of all fragments, on the same page and in the whole document.
    on_page = np.empty((len(fragments), 4))
    for number in np.unique(page):
        on_page[page == number] = *starts[page == number].min(0), *ends[page == number].max(0)
    whole = np.tile((len(pages), *starts.min(0), *ends.max(0)), (len(fragments), 1))

    centres = ((starts + ends) / 2).astype(np.float32)
    # Pages lie below one another.
    centres[:, 1] += page
    offsets = keywords.offsets([each.text for each in fragments], centres)
    columns = (
        page, starts, ends - starts, size, size[:, 0] / size[:, 1], on_page, whole,
        _describe_texts(features, fragments), offsets.reshape(len(fragments), -1),
    )  # fmt: skip
    return np.column_stack(columns).astype(np.float32)


def _describe_texts(features: Features, fragments: Sequence[NGram]) -> Floats:
    tokens, dates = features.tokens, {each.start for each in features.figures.dates}
    rows = [
        (
            len(text),
            *(sum(map(test, text)) for test in (str.isdigit, str.isalpha, str.isupper)),
            *map(text.count, _COUNTED),
            not dates.isdisjoint(range(start, end)),
            any(
                parse_tax_id(each) for each in (text, *(token.text for token in tokens[start:end]))
            ),
            any(parse_currency(token.text) for token in tokens[start:end]),
            bool(_HAS_DECIMALS(text)),
        )
        for start, end, text in fragments
    ]
    return np.array(rows, np.float32)
