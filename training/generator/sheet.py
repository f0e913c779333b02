"""One sender's stationery, and the ways in which it sets captions beside their values."""

from collections.abc import Sequence
from typing import NamedTuple

from training.generator.dice import Dice
from training.generator.typesetting import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Font,
    Run,
    Text,
    aligned,
    beside,
    bold,
    gap,
    joined,
    stack,
    table,
)
from training.generator.voice import Voice

PAPERS = {(595, 842): 12, (612, 792): 6, (792, 612): 1}
UPRIGHT_FORMS = {"inline": 4, "columns": 7, "above": 1.2}


class Pair(NamedTuple):
    caption: Text
    value: Text


class Sheet:
    def __init__(self, voice: Voice, style: Dice, till_roll: bool) -> None:
        self.voice, self.sale, self.luck = voice, voice.sale, voice.luck
        self.paper: tuple[float, float] = style.weighted(PAPERS)
        self.margin = style.uniform(18, 72)
        if till_roll:
            self.paper, self.margin = (style.uniform(230, 300), 2000), style.uniform(6, 20)
        self.width = self.paper[0] - 2 * self.margin
        monospaced = style.chance(0.6 if till_roll else 0.06)
        self.font = Font(
            size=style.triangular(6.5, 9.5 if monospaced else 11.5, 9),
            leading=style.triangular(1.05, 1.9, 1.2),
            stretch=style.uniform(0.82, 1.12),
            space=0.6 if monospaced else style.uniform(0.2, 0.36),
            monospaced=monospaced,
        )
        self.em = self.font.size
        self.colon = style.weighted({":": 12, "": 6, " :": 2})
        self.bold_captions, self.bold_values = style.chance(0.35), style.chance(0.15)
        self.air = style.scale(0.5, 2.5)

    def space(self, dice: Dice) -> Block:
        return gap(self.em * self.air * dice.uniform(0.3, 2))

    def heading(self, key: str, dice: Dice) -> Block:
        text = [*self.voice.caption(key), Run(dice.choice((self.colon, ":", "")))]
        return self.font.scaled(dice.choice((0.8, 1, 1, 1.2))).set(bold(text, dice.chance(0.55)))

    def inline(self, pair: Pair, glued: bool = False) -> Text:
        if not pair.caption:
            return pair.value
        caption = bold([*pair.caption, Run(self.colon)], self.bold_captions)
        touches = glued and (self.colon or pair.caption[-1].text.endswith((".", "#")))
        return joined([caption, bold(pair.value, self.bold_values)], "" if touches else " ")

    def pairs(
        self, pairs: Sequence[Pair], dice: Dice, form: str = "", align: float = LEFT
    ) -> Block:
        """Captions and values as `form`: inline, columns, wide, above, grid or run-on."""
        font, glued = self.font, dice.chance(0.05)
        match form or dice.weighted(UPRIGHT_FORMS):
            case "inline":
                texts = [self.inline(pair, glued) for pair in pairs]
                return font.lines(texts, max(self.width * 0.6, 210), align)
            case "run-on":
                separator = dice.choice((" | ", ", ", " · ", " ", " - ", " • ", " / "))
                text = joined([self.inline(pair, glued) for pair in pairs], separator)
                return font.set(text, self.width, align)
            case "above":
                cells = self._captions_above(pairs, dice, align, self.width / 2)
                return stack([stack(cell, align=align) for cell in cells], self.em * 0.5, align)
            case "grid":
                return self._grid(pairs, dice)
            case _:
                return self._columns(pairs, dice, wide=form == "wide")

    def _columns(self, pairs: Sequence[Pair], dice: Dice, wide: bool) -> Block:
        colon_apart = dice.chance(0.12)
        lead, colon = (": ", "") if colon_apart else ("", self.colon)
        wrap = self.em * dice.choice((9, 30, 30, 30, 30))
        rows = [
            [
                self.font.set(
                    bold([*caption, Run(colon if caption else "")], self.bold_captions), wrap
                ),
                self.font.set([Run(lead), *bold(value, self.bold_values)], self.em * 22),
            ]
            for caption, value in pairs
        ]
        aligns = dice.weighted(
            {(LEFT, LEFT): 5, (LEFT, RIGHT): 3, (RIGHT, RIGHT): 1.5, (RIGHT, LEFT): 1}
        )
        padding = self.em * dice.choice((0, 0, 0, 0.3, 0.7))
        spare = self.width - table(rows, aligns, 0).width
        spacing = spare * dice.random() if wide else self.em * dice.scale(0.4, 7)
        return table(rows, aligns, max(spacing, self.em / 3), padding, dice.choice((0, 0, 0.5, 1)))

    def _captions_above(
        self, pairs: Sequence[Pair], dice: Dice, align: float, width: float
    ) -> list[list[Block]]:
        small = self.font.scaled(dice.choice((0.7, 0.85, 1, 1)))
        colon = Run(dice.choice(("", "", self.colon)))
        return [
            [
                small.set(bold([*caption, colon], self.bold_captions), width, align),
                self.font.set(bold(value, self.bold_values), max(width, self.em * 12), align),
            ]
            for caption, value in pairs
        ]

    def _grid(self, pairs: Sequence[Pair], dice: Dice) -> Block:
        across = max(1, min(len(pairs), dice.randint(2, 6), int(self.width / self.em / 10)))
        align = dice.weighted({LEFT: 6, CENTRE: 3, RIGHT: 1})
        width = min(self.width / across, self.em * dice.uniform(10, 22))
        cells = self._captions_above(pairs, dice, align, width - self.em)
        cells += [[Block(), Block()]] * (-len(cells) % across)
        rows = [
            [aligned(cell[part], width - self.em, align) for cell in cells[start : start + across]]
            for start in range(0, len(cells), across)
            for part in (0, 1)
        ]
        return table(rows, [align] * across, self.em, self.em * dice.uniform(0, 0.8))

    def across(self, blocks: Sequence[Block], dice: Dice) -> Block:
        """Blocks side by side over the page's width, or below each other if they do not fit."""
        spare = self.width - sum(block.width for block in blocks)
        if len(blocks) == 1:
            return blocks[0]
        if spare < self.em * (len(blocks) - 1):
            rest = self.across(blocks[1:], dice)
            first_left = dice.chance(0.7)
            rest = aligned(rest, self.width, RIGHT if first_left and dice.chance(0.6) else LEFT)
            return stack([blocks[0], rest], self.em)
        share = dice.choice((1, 1, dice.uniform(0.35, 1)))
        lowered = [
            stack([gap(dice.choice((0, 0, self.em * dice.uniform(0, 3)))), each]) for each in blocks
        ]
        return beside(lowered, max(self.em, spare * share / (len(blocks) - 1)))
