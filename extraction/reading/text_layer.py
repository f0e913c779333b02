"""From a PDF page's runs of glyphs to words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from statistics import median

from extraction.document import Word
from extraction.reading.geometry import Size, turn_size, viewer_box
from extraction.reading.glyphs import UNKNOWN, Run
from extraction.reading.sheet import Sheet

# In font sizes: the narrowest gap that parts letters, the narrowest that parts whole words, the
# narrowest that a font's own space leaves, and the widest between the letters of a spaced heading.
_LETTER_GAP = 0.16
_WORD_GAP = 0.12
_SPACE = 0.2
_WIDEST_SPACING = 0.7
# The share of a word that lies above its baseline.
_ASCENT = 0.8
# Unlike "2 x 5 €", these do not occur as words of one character.
_SPACED_WORD = re.compile(r"[^\W\d_]{4}|\d{5}")
_TWO_AMOUNTS = re.compile(r"\S*\d([.,])\d\d \d[\d.,]*\1\d\d")
_PLAIN_CHARACTERS = str.maketrans(
    # Windows fonts have the euro sign at 0x80, which some PDFs pass on as it is.
    {"\x80": "€", "\xad": "-", "‐": "-", "‑": "-", "\u200b": "", "\ufeff": ""}
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)
# TeX draws an accent as a glyph of its own, before its letter.
_LOOSE_ACCENT = re.compile(r"([¨ˇ˚˝])([^\W\d_])")
_COMBINING = {"¨": "\u0308", "ˇ": "\u030c", "˚": "\u030a", "˝": "\u030b"}


def text_sheet(runs: list[Run], size: Size) -> Sheet:
    """The page is turned so that most of its text is upright. The rest is margin text."""
    letters: Counter[int] = Counter()
    for run in runs:
        letters[run.style.turn] += len(run.text)
    turn = max(letters, key=letters.__getitem__, default=0)
    sizes = {each: turn_size(size, each) for each in letters}
    words: dict[int, list[Word]] = {each: [] for each in (turn, *letters)}
    for run in _drawn_once(_join(list(_close_spacing(runs)))):
        if not run.style.diagonal and (word := _word(run, sizes[run.style.turn])):
            words[run.style.turn].append(word)
    return Sheet(turn_size(size, turn), turn, words.pop(turn), list(words.values()))


def _gap(before: Run, after: Run) -> float:
    """In font sizes; infinite unless the one goes on from the other along a line."""
    size = max(min(before.size, after.size), 0.1)
    if (
        abs(after.baseline - before.baseline) > 0.2 * size
        or after.right < before.left + 0.2 * size
        or after.style.turn != before.style.turn
    ):
        return float("inf")
    return (after.left - before.right) / size


def _close_spacing(runs: list[Run]) -> Iterator[Run]:
    """The same runs, with the letters of each letter-spaced word made one."""
    letters: list[Run] = []
    for run in runs:
        is_letter = len(run.text) == 1
        if letters and not (is_letter and _gap(letters[-1], run) < 3 * _WIDEST_SPACING):
            yield from _spaced_words(letters)
            letters = []
        if is_letter:
            letters.append(run)
        else:
            yield run
    yield from _spaced_words(letters)


def _spaced_words(letters: list[Run]) -> list[Run]:
    if len(letters) < 3:
        return letters
    gaps = [_gap(*pair) for pair in pairwise(letters)]
    spacing = median(gaps)
    typed_apart = 2 * sum(letter.after_space for letter in letters[1:]) > len(gaps)
    is_word = _SPACED_WORD.search("".join(letter.text for letter in letters))
    if spacing > _WIDEST_SPACING or not (is_word or (spacing < _SPACE and not typed_apart)):
        return letters
    words = letters[:1]
    for letter, gap in zip(letters[1:], gaps, strict=True):
        if gap < spacing + _LETTER_GAP and (typed_apart or not letter.after_space):
            words[-1] = words[-1].followed_by(letter)
        else:
            words.append(replace(letter, after_space=True))
    return words


def _join(runs: list[Run]) -> list[Run]:
    words = runs[:1]
    for before, run in pairwise(runs):
        if not run.after_space and _continues(before, run):
            words[-1] = words[-1].followed_by(run)
        else:
            words.append(run)
    return words


def _continues(before: Run, run: Run) -> bool:
    gap = _gap(before, run)
    if before.text[-1] in _COMBINING:
        return gap < 0
    if not -0.5 < gap < _LETTER_GAP:
        return False
    # A figure that overlaps what follows by more than kerning has spilt from its cell.
    if len(before.text) > 3 and before.text[-1].isdigit() and run.text[0].isalnum():
        return -0.12 < gap < _WORD_GAP and not _TWO_AMOUNTS.fullmatch(f"{before.text} {run.text}")
    if len(before.text) == 1 or (len(run.text) == 1 and before.drawn_by == run.drawn_by):
        return True
    return -0.3 < gap < _WORD_GAP


def _drawn_once(words: list[Run]) -> Iterator[Run]:
    """Bold and shadows are faked by drawing a word again, a little aside."""
    seen: dict[str, list[Run]] = {}
    for word in sorted(words, key=attrgetter("baseline")):
        alike = seen.setdefault(word.text, [])
        if not (alike and _repeats(word, alike)):
            alike.append(word)
            yield word


def _repeats(word: Run, above: list[Run]) -> bool:
    reach = 0.12 * word.size
    for other in reversed(above):
        if word.baseline - other.baseline > reach:
            break
        if abs(word.left - other.left) < reach:
            return True
    return False


def _word(run: Run, size: Size) -> Word | None:
    text = run.text
    if not (text.isascii() and text.isprintable()):
        text = UNKNOWN.sub("", text).translate(_PLAIN_CHARACTERS)
        text = _LOOSE_ACCENT.sub(lambda match: match[2] + _COMBINING[match[1]], text)
        text = unicodedata.normalize("NFC", text)
    if not text or run.size <= 0:
        return None
    top, turn = run.baseline - _ASCENT * run.size, run.style.turn
    edges = (run.left, top, run.right, top + run.size)
    return Word(text, *edges, viewer_box(edges, size, turn), run.style.bold)
