"""What a token's own characters say: hashed pieces, and a few measures."""

import math
import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from extraction.parsers.currencies import parse_currency
from extraction.parsers.text import PUNCTUATION, fold

BUCKETS = 2**16
MEASURES = 14
_LONGEST = 28

_DIGIT = re.compile(r"\d")
_LETTERS = re.compile(r"[^\W\d_]+")
_REPEATS = re.compile(r"(.)\1+")


class Spelling(NamedTuple):
    # The first is the token's shape, which tells nothing of its language.
    pieces: tuple[int, ...]
    measures: tuple[float, ...]
    # Without case, accents or the punctuation around it.
    bare: str
    has_digit: bool


def text_pattern(text: str) -> str:
    """The paper's text pattern: X for a capital, x for a small letter and 0 for a digit."""
    return "".join(
        "X" if each.isupper() else "x" if each.isalpha() else "0" if each.isdigit() else each
        for each in text
    )


@lru_cache(maxsize=200_000)
def spell(text: str) -> Spelling:
    pattern = text_pattern(text[:_LONGEST])
    bare = fold(text).strip(PUNCTUATION)
    digits, capitals = pattern.count("0"), pattern.count("X")
    letters = capitals + pattern.count("x")
    pieces = ["shape " + _REPEATS.sub(r"\1", pattern), "word " + _DIGIT.sub("0", bare)]
    if digits:
        pieces += ["start " + bare[:2], "end " + bare[-3:] if digits < 5 else "end " + pattern[-4:]]
    for run in _LETTERS.findall(bare[:_LONGEST]):
        marked = f"<{run}>"
        pieces += [marked[at : at + n] for n in (3, 5) for at in range(len(marked) - n + 1)]
    measures = (
        math.log(len(text)) / 2,
        math.log1p(digits) / 2,
        digits / len(pattern),
        letters / len(pattern),
        capitals / (letters or 1),
        text[0].isupper(),
        text[0] in "([",
        text[-1] == ":",
        text[-1] == ".",
        text[-1] in ",;",
        "%" in text,
        "@" in text[1:] or "www." in bare or "http" in bare,
        len(text) < 16 and bool(parse_currency(text)),
        bool(re.search(r"(?<!\d)20[0-3]\d(?![\d,])", text)),
    )
    hashed = tuple(crc32(piece.encode(errors="replace")) % BUCKETS for piece in pieces)
    return Spelling(hashed, measures, bare, bool(digits))
