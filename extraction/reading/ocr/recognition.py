"""Reading one strip of text into words, each with its own piece of the strip."""

import re
from typing import NamedTuple

import cv2
import numpy as np

from extraction.reading.ocr.networks import (
    BLANK,
    SPACE,
    STRIP_HEIGHT,
    Floats,
    Pixels,
    alphabet,
    character_odds,
)
from extraction.reading.ocr.strips import Strip

# In strip heights: a gap that parts words whatever the recogniser thinks, and one that does so
# if it gives a space at least these odds.
_WIDE_GAP = 0.55
_LIKELY_GAP = 0.2
_LIKELY_SPACE_ODDS = 0.1
_RULE_AS_BRACKET = re.compile(r"^\[?([^][]*\d)\]?$")
_NO_INK = re.compile(b"\0+")


class Reading(NamedTuple):
    text: str
    strip: Strip
    # The odds of its least certain character, and the mean odds of all.
    confidence: float
    legibility: float


def recognise(pixels: Pixels, strip: Strip, stretch: float = 1.0) -> list[Reading]:
    """The time taken grows with `stretch`, by which the strip is widened or narrowed."""
    level = strip.cut(pixels, stretch)
    odds = character_odds(level)
    width = level.shape[1]
    best = odds.argmax(axis=1)
    is_new = np.r_[True, best[1:] != best[:-1]]
    frames = np.flatnonzero(is_new & (best != BLANK) & (best != len(alphabet()) + SPACE))
    if not len(frames):
        return []
    # A character may last for several frames, of which the best one counts.
    peaks = np.maximum.reduceat(odds.max(axis=1), np.flatnonzero(is_new))
    certainty = peaks[np.cumsum(is_new)[frames] - 1]
    middles = ((frames + 0.5) * width / len(odds)).astype(int).tolist()
    inked = _inked_columns(level)

    reach = STRIP_HEIGHT // 2
    first, left = 0, _widest_gap(inked, max(middles[0] - reach, 0), middles[0])[1]
    words = []
    for index, middle in enumerate(middles):
        is_last = index + 1 == len(middles)
        gap = _widest_gap(
            inked, middle, min(middle + reach, width) if is_last else middles[index + 1]
        )
        if is_last or _parts_words(
            odds[frames[index] : frames[index + 1]], (gap[1] - gap[0]) / stretch
        ):
            own = slice(first, index + 1)
            text = "".join(alphabet()[character] for character in best[frames[own]])
            text = _RULE_AS_BRACKET.sub(r"\1", text)
            piece = strip.part(left / width, max(gap[0], left + 1) / width)
            words.append(
                Reading(text, piece, float(certainty[own].min()), float(certainty[own].mean()))
            )
            first, left = index + 1, gap[1]
    return words


def legibility(words: list[Reading]) -> float:
    """The mean odds of the words' characters."""
    letters = sum(len(word.text) for word in words)
    return sum(word.legibility * len(word.text) for word in words) / max(letters, 1)


def _parts_words(odds_between: Floats, gap: float) -> bool:
    space_odds = odds_between[:, SPACE].max()
    heights = gap / STRIP_HEIGHT
    return bool(
        space_odds > 0.5
        or heights > _WIDE_GAP
        or (heights > _LIKELY_GAP and space_odds > _LIKELY_SPACE_ODDS)
    )


def _inked_columns(level: Pixels) -> bytes:
    grey = cv2.cvtColor(level, cv2.COLOR_BGR2GRAY)
    _, light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    # The edges hold rules and bits of other lines. Ink is the rarer shade, dark or light.
    band = light[STRIP_HEIGHT // 4 : STRIP_HEIGHT * 4 // 5]
    ink = band != round(float(light.mean()))
    return bytes(ink.any(axis=0).tobytes())


def _widest_gap(inked: bytes, start: int, end: int) -> tuple[int, int]:
    """The widest stretch without ink between two columns, or else the point half-way."""
    half_way = (start + end) // 2
    gaps = (gap.span() for gap in _NO_INK.finditer(inked, start, end))
    return max(gaps, key=lambda gap: gap[1] - gap[0], default=(half_way, half_way))
