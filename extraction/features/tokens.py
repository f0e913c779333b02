"""A document's words as tokens: words, with captions parted from the values glued to them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from extraction.document import Box, Document, Word

# A wider gap than this, in font sizes, is no space but the start of another column.
PHRASE_GAP = 0.95

_LETTER = r"[^\W\d_]"
_DATE = r"(?:\d{1,2}[./]\d{1,2}[./]\d{4}|\d\d\.\d\d\.\d\d|\d{4}-\d\d-\d\d)(?!\d)"
# Cutting too often does no harm, because the classifier can join tokens again.
_CUT = re.compile(
    rf"""(?<=\D[:;,|])(?=[\w$€£+(\#])           # Date:12.03.2026
       | (?<=\d[:|])(?={_LETTER}|\d+[.,]\d\d)   # 19%:38,00
       | (?<={_LETTER}[.°\#])(?=[A-Z]{{0,2}}\d)  # Nr.4711
       | (?<=[Nn]º)(?=\w)
       | (?<=[\w.])(?=[(@]\d)                   # VAT(19%)
       | (?<={_LETTER})(?=[\d.,]+%)             # IVA21%
       | (?<={_LETTER}[a-zß-ÿ]{{2}})(?=[\d$€£])   # Total100.00
       | (?<=[%·•])(?=\w) | (?<=\w)(?=[·•])
       | (?<=\w{{2}})(?=[/–-]{_DATE})           # 4711/12.03.2026
       | (?<=\w{{2}}[/–-])(?={_DATE})""",
    re.VERBOSE,
)


class Token(NamedTuple):
    """`line` and `phrase` count through the whole document; `page` is the page's number."""

    text: str
    left: float
    right: float
    word: Word
    # Where in its word the token starts.
    offset: int
    page: int
    line: int
    phrase: int

    @property
    def box(self) -> Box:
        word, box = self.word, self.word.box
        if self.text == word.text or box.right - box.left < box.bottom - box.top:
            return box
        per_character = (box.right - box.left) / len(word.text)
        left = box.left + self.offset * per_character
        return Box(left, box.top, left + len(self.text) * per_character, box.bottom)


def tokenize(document: Document) -> list[Token]:
    tokens = []
    line_number = phrase = 0
    for page in document.pages:
        for line in page.lines:
            line_number += 1
            previous = None
            for word in line:
                if previous is None or _apart(previous, word):
                    phrase += 1
                previous = word
                per_character = (word.right - word.left) / len(word.text)
                for start, end in _parts(word.text):
                    left, right = word.left + start * per_character, word.left + end * per_character
                    text = word.text[start:end]
                    tokens.append(
                        Token(text, left, right, word, start, page.number, line_number, phrase)
                    )
    return tokens


def text_of(tokens: Sequence[Token]) -> str:
    """The tokens as they are printed."""
    return "".join([each.text if each.offset else " " + each.text for each in tokens]).lstrip()


def _apart(first: Word, second: Word) -> bool:
    size = min(first.bottom - first.top, second.bottom - second.top)
    return second.left - first.right > PHRASE_GAP * size


@lru_cache(maxsize=50_000)
def _parts(word: str) -> tuple[tuple[int, int], ...]:
    cuts = [] if word.isalpha() else [match.start() for match in _CUT.finditer(word)]
    return tuple(pairwise([0, *cuts, len(word)]))
