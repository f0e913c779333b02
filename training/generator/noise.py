"""What scanning and OCR do to a page's words."""

import re

from training.generator.dice import Dice
from training.generator.parties import without_accents
from training.generator.typesetting import Mark, Placed

CONFUSIONS = dict(zip("0O1lIi5S8Beoacnmuhtfr.,:éü€", "O0l1lIS5B8coeemnvbftn,.;eu E", strict=False))
_BREAKS = re.compile(r".[.,/-](?=.)").search
SPECKS = [
    "|",
    "_",
    "-",
    ".",
    "'",
    "—",
    "~",
    "i",
    "l",
    "=",
    "*",
    ":",
    "o",
    "e",
    "©",
    "»",
    "[",
    "]",
    "ee",
    "SS",
]


def _misread(word: Placed, dice: Dice) -> Placed:
    index = dice.randrange(len(word.text))
    wrong = CONFUSIONS.get(word.text[index], word.text[index]).strip() or "e"
    return word._replace(text=word.text[:index] + wrong + word.text[index + 1 :])


def _glued(first: Placed, second: Placed) -> Placed:
    shift = len(first.text)
    marks = [
        Mark(start + shift, end + shift, tags, begins) for start, end, tags, begins in second.marks
    ]
    return first._replace(
        text=first.text + second.text,
        width=second.left + second.width - first.left,
        marks=(*first.marks, *marks),
    )


def _split(word: Placed, at: int) -> list[Placed]:
    width, space = word.width * at / len(word.text), word.size * 0.2
    before = tuple(mark._replace(end=min(mark.end, at)) for mark in word.marks if mark.start < at)
    after = tuple(
        Mark(max(start - at, 0), end - at, tags, begins and start >= at)
        for start, end, tags, begins in word.marks
        if end > at
    )
    return [
        word._replace(text=word.text[:at], width=width - space, marks=before),
        word._replace(
            text=word.text[at:], left=word.left + width, width=word.width - width, marks=after
        ),
    ]


def scanned(words: list[Placed], dice: Dice, paper: tuple[float, float]) -> list[Placed]:
    errors, glue = dice.scale(0.003, 0.1), dice.scale(0.003, 0.08)
    slope, wobble = dice.gauss(0, 0.004), dice.uniform(0.02, 0.14)
    drops_accents = dice.chance(0.3)
    seen: list[Placed] = []
    for word in words:
        if dice.chance(errors / (2 if len(word.text) == 1 else 10)):
            continue
        if drops_accents and len(bare := without_accents(word.text)) == len(word.text):
            word = word._replace(text=bare)
        if dice.chance(errors if word.text.isalpha() else errors / 3):
            word = _misread(word, dice)
        last = seen[-1] if seen else None
        touching = (
            last
            and last.top == word.top
            and 0 < word.left - last.left - last.width < word.size * 0.7
        )
        if last and touching and dice.chance(glue):
            seen[-1] = _glued(last, word)
        elif (cut := _BREAKS(word.text)) and dice.chance(errors / 2):
            seen += _split(word, cut.end())
        elif dice.chance(errors / 8):
            # The rule of a table.
            seen.append(word._replace(text=word.text + dice.choice("|]")))
        else:
            seen.append(word)
    for _ in range(int(errors * dice.uniform(0, 120))):
        left, top = dice.uniform(0, paper[0]), dice.uniform(0, paper[1])
        seen.append(Placed(dice.choice(SPECKS), left, top, 5, dice.uniform(4, 14), False, ()))
    return [
        word._replace(
            left=word.left + dice.gauss(0, wobble / 2) * word.size,
            top=word.top + slope * word.left + dice.gauss(0, wobble / 2) * word.size,
            size=word.size * (1 + dice.gauss(0, wobble)),
            bold=False,
        )
        for word in seen
    ]
