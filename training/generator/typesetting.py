"""Tagged text, and the blocks that place it: paragraphs, stacks, rows and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import getFont

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

_HELVETICA = getFont("Helvetica").widths


class Run(NamedTuple):
    """A stretch of text, with the tags of the value that it is."""

    text: str
    tags: tuple[str, ...] = ()
    bold: bool = False
    # It carries on a value that began in an earlier run.
    continues: bool = False


Text = list[Run]
SPACE = Run(" ")
# Set as a word that takes room and leaves no ink.
_BLANK = "\t" * 5
WIDE_SPACE = f" {_BLANK} "


def plain(text: str, *tags: str) -> Text:
    return [Run(text, tags)]


def bold(text: Text, wanted: bool = True) -> Text:
    return [run._replace(bold=True) for run in text] if wanted else text


def untagged(text: Text) -> Text:
    return [Run(run.text, (), run.bold) for run in text]


def joined(texts: Sequence[Text], separator: str = " ") -> Text:
    runs = [run for text in texts if text for run in (Run(separator), *text)]
    return runs[1:]


class Mark(NamedTuple):
    """The characters of a word that belong to a value, and whether the value begins there."""

    start: int
    end: int
    tags: tuple[str, ...]
    begins: bool


class Placed(NamedTuple):
    """A word at its place, in points."""

    text: str
    left: float
    top: float
    width: float
    size: float
    bold: bool
    marks: tuple[Mark, ...]


@dataclass(slots=True)
class Block:
    width: float = 0
    height: float = 0
    words: list[Placed] = field(default_factory=list)
    children: list[tuple[float, float, "Block"]] = field(default_factory=list)

    def placed(self, x: float = 0, y: float = 0) -> Iterator[Placed]:
        for text, left, top, width, size, is_bold, marks in self.words:
            yield Placed(text, left + x, top + y, width, size, is_bold, marks)
        for left, top, child in self.children:
            yield from child.placed(x + left, y + top)


@lru_cache(maxsize=100_000)
def _width_in_ems(word: str) -> float:
    return sum(_HELVETICA[ord(each)] if " " <= each <= "~" else 560 for each in word) / 1000


def _words(text: Text) -> Iterator[tuple[str, bool, tuple[Mark, ...]]]:
    """Split at spaces only: runs that touch share a word, as in "Nr.4711"."""
    word, is_bold = "", False
    marks: tuple[Mark, ...] = ()
    for run in text:
        begins = not run.continues
        for index, part in enumerate(run.text.split(" ")):
            if index and word:
                yield word, is_bold, marks
                word, marks = "", ()
            if part:
                if run.tags:
                    marks += (Mark(len(word), len(word) + len(part), run.tags, begins),)
                word, is_bold, begins = word + part, run.bold, False
    if word:
        yield word, is_bold, marks


@dataclass(frozen=True)
class Font:
    size: float
    leading: float
    stretch: float
    space: float
    monospaced: bool

    def scaled(self, factor: float) -> "Font":
        return replace(self, size=self.size * factor)

    def set(self, text: Text, width: float = 10_000, align: float = LEFT) -> Block:
        """A paragraph, wrapped at `width`."""
        size, line_height = self.size, self.size * self.leading
        lines: list[Block] = []
        for word, is_bold, marks in _words(text):
            ems = 0.6 * len(word) if self.monospaced else _width_in_ems(word) * self.stretch
            left = lines[-1].width + self.space * size if lines else 0
            if not lines or left + ems * size > width:
                lines.append(Block(height=line_height))
                left = 0
            if word != _BLANK:
                lines[-1].words.append(Placed(word, left, 0, ems * size, size, is_bold, marks))
            lines[-1].width = left + ems * size
        return lines[0] if len(lines) == 1 else stack(lines, align=align)

    def lines(self, texts: Sequence[Text], width: float = 10_000, align: float = LEFT) -> Block:
        return stack([self.set(text, width, align) for text in texts], align=align)


def gap(height: float) -> Block:
    return Block(height=height)


def stack(blocks: Sequence[Block], spacing: float = 0, align: float = LEFT) -> Block:
    whole = Block(width=max((block.width for block in blocks), default=0))
    for block in blocks:
        if block.height:
            top = whole.height + spacing if whole.children else 0
            whole.children.append(((whole.width - block.width) * align, top, block))
            whole.height = top + block.height
    return whole


def beside(blocks: Sequence[Block], spacing: float, drop: float = 0) -> Block:
    """Blocks in a row. `drop` aligns them: 0 at the top, 1 at the bottom."""
    whole = Block(height=max((block.height for block in blocks), default=0))
    for block in blocks:
        left = whole.width + spacing if whole.children else 0
        whole.children.append((left, (whole.height - block.height) * drop, block))
        whole.width = left + block.width
    return whole


def aligned(block: Block, width: float, align: float = LEFT) -> Block:
    width = max(width, block.width)
    return Block(width, block.height, children=[((width - block.width) * align, 0, block)])


def column_widths(rows: Sequence[Sequence[Block]]) -> list[float]:
    return [max(cell.width for cell in column) for column in zip(*rows, strict=True)]


def table_row(
    cells: Sequence[Block],
    widths: Sequence[float],
    aligns: Sequence[float],
    spacing: float,
    drop: float = 0,
) -> Block:
    columns = zip(cells, widths, aligns, strict=True)
    return beside([aligned(*column) for column in columns], spacing, drop)


def table(
    rows: Sequence[Sequence[Block]],
    aligns: Sequence[float],
    spacing: float,
    padding: float = 0,
    drop: float = 0,
) -> Block:
    widths = column_widths(rows)
    return stack([table_row(row, widths, aligns, spacing, drop) for row in rows], padding)
