"""Free text, and the ways of tidying it that the other parsers share."""

import re
import unicodedata

from extraction.parsers.conventions import UNKNOWN, Conventions

DASHES = "-‐‑‒–—−"
# What may cling to a value in running text.
PUNCTUATION = " .,;:*|()[]\"'“”„‘’«»"
# The digits that OCR takes for letters.
LETTER_TO_DIGIT = str.maketrans("OoQDIil|SsBZzG", "00001111558226")

has_digit = re.compile("[0-9]").search

# Control and zero-width characters come along with pasted text, and XML cannot hold some of them.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNDECOMPOSED = tuple(zip("łøđðıæþ", ("l", "o", "d", "d", "i", "ae", "th"), strict=True))
_DASH = re.compile(f"[{DASHES}]")


def tidy(text: str) -> str:
    """Trim, and make every run of white space of any kind one plain space."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return " ".join(text.split())


def plain_dashes(text: str) -> str:
    return text if text.isascii() else _DASH.sub("-", text)


def fold(text: str) -> str:
    """Lower case without accents, which typists leave out and OCR loses."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold()))
    for letter, plain in _UNDECOMPOSED:
        text = text.replace(letter, plain)
    return text


def parse_text(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    text = tidy(text)
    return (text,) if text else ()


def parse_choice(text: str, choices: dict[str, str]) -> tuple[str, ...]:
    """Read a choice's value or its caption."""
    wanted = fold(tidy(text))
    return tuple(value for value, caption in choices.items() if wanted in (value, fold(caption)))
