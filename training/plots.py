"""The geometry of small plots, which `templates/training/plot.html` draws as SVG.

Positions are percentages from the top left, so a plot fits any width and its text keeps its size.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

_MOST_LABELS = 7
_COLUMN_SHARE = 0.7


class Mark(NamedTuple):
    x: float
    y: float
    text: str


class Block(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    series: int
    text: str


@dataclass(frozen=True)
class Plot:
    levels: list[Mark]
    labels: list[Mark]
    blocks: Sequence[Block] = ()
    dots: Sequence[Mark] = ()
    legend: Sequence[str] = ()

    @property
    def segments(self) -> list[tuple[Mark, Mark]]:
        return list(pairwise(self.dots))


def columns(labels: Sequence[str], series: Mapping[str, Sequence[int]]) -> Plot:
    """Counts, with the series stacked in their order."""
    stacks = list(zip(*series.values(), strict=True))
    levels = _levels(max(4, *map(sum, stacks)))
    width, unit = 100 * _COLUMN_SHARE / len(labels), 100 / levels[-1]
    blocks = []
    for at, stack in enumerate(stacks):
        left, top = _middle(at, labels) - width / 2, 100.0
        for index, (name, count) in enumerate(zip(series, stack, strict=True)):
            top -= count * unit
            text = f"{labels[at]}: {count:,} {name.lower()}"
            blocks += [Block(left, top, width, count * unit, index, text)] if count else []
    legend = list(series) if len(series) > 1 else []
    return Plot(_level_marks(levels, ",.0f"), _label_marks(labels), blocks, legend=legend)


def shares(labels: Sequence[str], values: Sequence[float | None]) -> Plot:
    """A line from 0 to 100%, which passes over the labels that have no value."""
    dots = [
        Mark(_middle(at, labels), 100 * (1 - value), f"{labels[at]}: {value:.0%}")
        for at, value in enumerate(values)
        if value is not None
    ]
    return Plot(_level_marks([0, 0.25, 0.5, 0.75, 1], ".0%"), _label_marks(labels), dots=dots)


def curve(points: Sequence[Sequence[float]]) -> Plot:
    """Positive values, each at a share of the way."""
    levels = _levels(max(value for _, value in points) or 1)
    dots = [Mark(100 * at, 100 * (1 - value / levels[-1]), f"{value:g}") for at, value in points]
    labels = [Mark(at, 100, f"{at}%") for at in range(0, 101, 25)]
    return Plot(_level_marks(levels, "g"), labels, dots=dots)


def _levels(highest: float) -> list[float]:
    """Round values from zero to just above the highest."""
    unit = 10.0 ** math.floor(math.log10(highest / 4))
    step = next(each * unit for each in (1, 2, 5, 10) if 4 * each * unit >= highest)
    return [at * step for at in range(math.ceil(highest / step) + 1)]


def _level_marks(levels: Sequence[float], form: str) -> list[Mark]:
    return [Mark(0, 100 * (1 - each / levels[-1]), format(each, form)) for each in levels]


def _label_marks(labels: Sequence[str]) -> list[Mark]:
    every = math.ceil(len(labels) / _MOST_LABELS)
    return [Mark(_middle(at, labels), 100, labels[at]) for at in range(len(labels) - 1, -1, -every)]


def _middle(at: int, labels: Sequence[str]) -> float:
    return 100 * (at + 0.5) / len(labels)
