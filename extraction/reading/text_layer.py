"""From a PDF page's runs of glyphs to words and lines."""

import unicodedata
from collections import Counter

from extraction.document import Page, Word, group_lines
from extraction.reading.geometry import Size, turn_size, viewer_box
from extraction.reading.glyphs import Run

# In font sizes: the narrowest gap that parts words, and the share of a word above its baseline.
WORD_GAP = 0.15
ASCENT = 0.8


def text_page(number: int, runs: list[Run], size: Size) -> Page:
    letters: Counter[int] = Counter()
    for run in runs:
        letters[run.style.turn] += len(run.text)
    turn = max(letters, key=letters.__getitem__, default=0)
    upright = turn_size(size, turn)
    words = [_word(run, upright) for run in _join(runs) if run.style.turn == turn]
    return Page(number, *upright, group_lines(words), turn=turn)


def _join(runs: list[Run]) -> list[Run]:
    words: list[Run] = []
    for run in runs:
        if words and not run.after_space:
            last = words[-1]
            if (
                -0.3 * last.size < run.left - last.right < WORD_GAP * last.size
                and abs(run.baseline - last.baseline) < 0.2 * last.size
            ):
                last.text += run.text
                last.right = run.right
                continue
        words.append(run)
    return words


def _word(run: Run, page: Size) -> Word:
    top = run.baseline - ASCENT * run.size
    edges = (run.left, top, run.right, top + run.size)
    text = unicodedata.normalize("NFC", run.text)
    return Word(text, *edges, viewer_box(edges, page, run.style.turn), run.style.bold)
