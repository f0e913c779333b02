"""A page's words before they are arranged in lines."""

from dataclasses import dataclass
from typing import Literal

from extraction.document import Line, Page, Word, group_lines
from extraction.reading.geometry import Size

_INDENT = 0.05


@dataclass(frozen=True)
class Sheet:
    """`size` and `words` are on the upright page.

    Text that runs along a margin often holds the seller's tax id and bank details. Each list in
    `margins` is upright in a frame of its own, and becomes lines below all the others.
    """

    size: Size
    turn: int
    words: list[Word]
    margins: list[list[Word]]

    def page(self, number: int, source: Literal["text", "ocr", "mixed"]) -> Page:
        width, height = self.size
        lines = list(group_lines(self.words))
        floor = max((word.bottom for word in self.words), default=0.0)
        for margin in self.margins:
            for line in group_lines(margin):
                floor += 2 * max(word.bottom - word.top for word in line)
                lines.append(_moved(line, width, floor))
        return Page(number, width, max(height, floor), tuple(lines), source, self.turn)


def _moved(line: Line, width: float, floor: float) -> Line:
    start = line[0].left
    squeeze = min(1.0, (1 - 2 * _INDENT) * width / max(line[-1].right - start, 1.0))
    return tuple(
        word._replace(
            left=_INDENT * width + (word.left - start) * squeeze,
            right=_INDENT * width + (word.right - start) * squeeze,
            top=floor - (word.bottom - word.top),
            bottom=floor,
        )
        for word in line
    )
