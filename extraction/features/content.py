"""What a token's value says beside the rest of the document: its rank, repeats and arithmetic."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from extraction.features.arithmetic import RELATIONS, relations
from extraction.features.ngrams import Figures
from extraction.features.spelling import Spelling
from extraction.features.tokens import Token

_DATE, _NUMBER, _WORD = slice(0, 5), slice(5, 16), slice(16, 19)
_RELATION_COLUMNS = {name: _WORD.stop + index for index, name in enumerate(RELATIONS)}
WIDTH = _WORD.stop + len(RELATIONS)

_DOMAIN = re.compile(r"(?:@|www\.|//)(?:www\.)?([a-z0-9-]+)")


def describe_content(
    tokens: Sequence[Token], spellings: Sequence[Spelling], figures: Figures
) -> NDArray[np.float32]:
    features = np.zeros((len(tokens), WIDTH), np.float32)
    _describe_dates(features[:, _DATE], figures)
    _describe_numbers(features[:, _NUMBER], figures)
    _describe_words(features[:, _WORD], spellings)
    for _, numbers in groupby(figures.numbers, key=lambda number: tokens[number.start].page):
        for number, relation in set(relations(list(numbers), tokens)):
            features[number.start : number.end, _RELATION_COLUMNS[relation]] = 1
    return features


def value_ids(spellings: Sequence[Spelling], figures: Figures) -> NDArray[np.int64]:
    """A number for each token, the same for tokens that say the same."""
    values: list[object] = [each.bare for each in spellings]
    for ngram, day in figures.dates.items():
        values[ngram.start : ngram.end] = [day] * (ngram.end - ngram.start)
    for number in figures.numbers:
        values[number.start : number.end] = [abs(number.value)] * (number.end - number.start)
    ids: dict[object, int] = {}
    return np.array([ids.setdefault(value, len(ids)) for value in values], np.int64)


def _describe_dates(features: NDArray[np.float32], figures: Figures) -> None:
    counts = Counter(figures.dates.values())
    first, last = min(counts, default=""), max(counts, default="")
    for ngram, day in figures.dates.items():
        features[ngram.start : ngram.end] = (1, 0, day == first, day == last, counts[day] > 1)
        features[ngram.start, 1] = 1


def _describe_numbers(features: NDArray[np.float32], figures: Figures) -> None:
    counts = Counter(abs(each.value) for each in figures.numbers)
    largest = max((abs(each.value) for each in figures.numbers if each.is_money), default=0) or 1e9
    for start, end, value, is_money, is_percent in figures.numbers:
        size = abs(value)
        features[start:end] = (
            1, end - start > 1, is_money, is_percent, value < 0, value == 0, value == 1,
            math.log1p(size) / 8, size == largest, size / largest if size <= largest else 0,
            min(counts[size] - 1, 3) / 2,
        )  # fmt: skip


def _describe_words(features: NDArray[np.float32], spellings: Sequence[Spelling]) -> None:
    """A seller's name tends to be repeated, and to be part of its web and mail addresses."""
    words = [each.bare for each in spellings]
    counts = Counter(words)
    domains = " ".join(set(_DOMAIN.findall(" ".join(words))))
    features[:, 0] = [len(word) > 2 and counts[word] > 1 for word in words]
    features[:, 1] = [len(word) > 2 and counts[word] > 2 for word in words]
    features[:, 2] = [len(word) > 2 and word in domains for word in words]
