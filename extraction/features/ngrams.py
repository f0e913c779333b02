"""Step 2 of the engine: N-grams of the words on a line, and those that are dates or numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.features.tokens import Token, text_of
from extraction.parsers.amounts import parse_amount, parse_percent, parse_quantity
from extraction.parsers.conventions import Conventions
from extraction.parsers.dates import parse_date
from extraction.parsers.text import has_digit

LONGEST = 4

_THOUSANDS = re.compile(r"\D{0,4}\d{1,3}(?:,? \d{3})+(?:[.,]\d+)?\D{0,4}").fullmatch
_HAS_CENTS = re.compile(r"\d[.,]\d\d(?!\d)|,-|[$€£]").search


class NGram(NamedTuple):
    """The tokens from `start` up to `end`."""

    start: int
    end: int
    text: str


class Number(NamedTuple):
    start: int
    end: int
    value: float
    is_money: bool
    is_percent: bool


@dataclass(frozen=True)
class Figures:
    # Each with its ISO form.
    dates: dict[NGram, str]
    numbers: list[Number]


def ngrams_at(tokens: Sequence[Token], start: int, longest: int = LONGEST) -> Iterator[NGram]:
    """The N-grams that begin at a token and stay within its phrase, the longest first."""
    for end in range(min(start + longest, len(tokens)), start, -1):
        if tokens[end - 1].phrase == tokens[start].phrase:
            yield NGram(start, end, text_of(tokens[start:end]))


def find_figures(tokens: Sequence[Token], conventions: Conventions) -> Figures:
    figures = Figures({}, [])
    digits = [bool(has_digit(token.text)) for token in tokens] + [False]
    done = 0
    for start in range(len(tokens)):
        # Only a date may begin with a word, its month.
        if start < done or not (digits[start] or digits[start + 1]):
            continue
        # "2 de mayo de 2016" takes one word more than any other value.
        for ngram in ngrams_at(tokens, start, LONGEST + 1):
            if dates := digits[ngram.end - 1] and parse_date(ngram.text, conventions):
                figures.dates[ngram] = dates[0]
            elif number := digits[start] and _number(tokens, ngram, conventions):
                figures.numbers.append(number)
            else:
                continue
            done = ngram.end
            break
    return figures


def _number(tokens: Sequence[Token], ngram: NGram, conventions: Conventions) -> Number | None:
    start, end, text = ngram
    if end - start > 1 and not _THOUSANDS(text):
        return None
    if "%" in text or (end < len(tokens) and tokens[end].text.startswith("%")):
        rates = parse_percent(text, conventions)
        return Number(start, end, float(rates[0]), False, True) if rates else None
    values = parse_amount(text, conventions) or parse_quantity(text, conventions)
    return Number(start, end, float(values[0]), bool(_HAS_CENTS(text)), False) if values else None
