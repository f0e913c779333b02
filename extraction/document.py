"""What the text extractor finds in a file: pages, lines and words with their positions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

# Two words are on one line when their middles are this close, in heights of the smaller one.
LINE_TOLERANCE = 0.5


class Box(NamedTuple):
    """A rectangle from 0 to 1 on the page as the viewer shows it, from the top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))


class Word(NamedTuple):
    """A run of characters without a space.

    The four edges are in points on the upright, straightened page, which is what the model reads;
    `bottom - top` is about the font size. `box` is where the viewer shows the word.
    """

    text: str
    left: float
    top: float
    right: float
    bottom: float
    box: Box
    bold: bool = False
    confidence: float = 1.0
    ocr: bool = False


Line = tuple[Word, ...]


@dataclass(frozen=True)
class Page:
    """`width` and `height` are the upright page's, in points. Lines run top to bottom."""

    number: int
    width: float
    height: float
    lines: tuple[Line, ...]
    source: Literal["text", "ocr", "mixed", "unread"] = "text"
    # Clockwise degrees by which the viewer must turn the page for its text to be upright.
    turn: int = 0

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line]


@dataclass(frozen=True)
class PaymentCode:
    """A payment QR code, with what it says as field names and canonical values."""

    page: int
    box: Box
    values: dict[str, str]


@dataclass(frozen=True)
class Document:
    pages: tuple[Page, ...]
    codes: tuple[PaymentCode, ...] = ()

    @property
    def ocr(self) -> bool:
        return any(page.source in ("ocr", "mixed") for page in self.pages)


def group_lines(words: Iterable[Word]) -> tuple[Line, ...]:
    """Arrange words in lines that run across the whole page, each from left to right."""
    lines: list[list[Word]] = []
    line_middle = line_height = 0.0
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        middle, height = (word.top + word.bottom) / 2, word.bottom - word.top
        if lines and middle - line_middle <= LINE_TOLERANCE * min(height, line_height):
            lines[-1].append(word)
            line_middle += (middle - line_middle) / len(lines[-1])
        else:
            lines.append([word])
            line_middle, line_height = middle, height
    return tuple(tuple(sorted(line, key=lambda word: word.left)) for line in lines)
