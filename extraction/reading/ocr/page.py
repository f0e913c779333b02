"""Reading a picture of a page: find text, turn it upright, recognise it, lay it out in points."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from extraction.document import Box, Word
from extraction.reading.geometry import A4, Edges, Size, viewer_box
from extraction.reading.ocr.networks import Pixels
from extraction.reading.ocr.recognition import Reading, legibility, recognise
from extraction.reading.ocr.straighten import fit_straightener
from extraction.reading.ocr.strips import Strip, find_strips
from extraction.reading.sheet import Sheet


class Effort(NamedTuple):
    # The pixels of a page that the detector sees, and how much strips are widened for reading.
    detail: int
    stretch: float


QUICK = Effort(1_000_000, 1.0)
CLOSE = Effort(2_200_000, 1.15)

_FONT_SIZE_PER_STRIP_HEIGHT = 0.75
# Below the first, a strip is dirt or a drawing; above the second, it is surely the right way up.
_LEGIBLE = 0.6
_CLEARLY_LEGIBLE = 0.95
_USUAL_FONT_SIZES = (6.0, 11.0)
# Margins beyond this share of the text's width are taken for the table that the sheet lies on.
_WIDEST_MARGIN = 0.2


def read_sheet(picture: Image.Image, effort: Effort) -> Sheet:
    """A scan or photo, whose scale and angle are unknown."""
    pixels = _pixels(picture)
    strips = find_strips(pixels, effort.detail)
    if turn := _upright_turn(pixels, strips):
        pixels = _pixels(picture, turn)
        strips = find_strips(pixels, effort.detail)
    return _straightened(_recognise_all(pixels, strips, turn, effort))


def add_words(sheet: Sheet, picture: Image.Image) -> Sheet:
    """Add the words of a picture of the same page, except where the sheet has its own."""
    pixels = _pixels(picture, sheet.turn)
    text = _recognise_all(pixels, find_strips(pixels, QUICK.detail), sheet.turn, QUICK)
    scale = sheet.size[0] / text.size[0]
    found = [text.word(reading, _edges(reading.strip), scale) for reading in text.level]
    new = [word for word in found if not any(_overlap(word, own) for own in sheet.words)]
    # Text that mostly repeats the picture is a scanner's OCR, hidden behind the scan.
    is_scan = len(found) - len(new) > len(sheet.words) / 2
    words = found if is_scan else sheet.words + new
    return replace(sheet, words=words, margins=sheet.margins + text.margins(scale))


@dataclass(frozen=True)
class _Text:
    """What was read in a picture of this size, which is the viewer's page turned by `turn`."""

    size: Size
    turn: int
    # The legible strips that run across the picture, and their words.
    strips: list[Strip]
    level: list[Reading]
    # The words of each strip that runs up or down.
    steep: list[list[Reading]]

    def word(self, reading: Reading, edges: Edges, scale: float) -> Word:
        left, top, right, bottom = (edge * scale for edge in edges)
        box = self._box(reading.strip)
        return Word(reading.text, left, top, right, bottom, box, False, reading.confidence, True)

    def margins(self, scale: float) -> list[list[Word]]:
        def level(strip: Strip) -> Edges:
            along = strip.x * math.cos(strip.angle) + strip.y * math.sin(strip.angle)
            return _edges(replace(strip, x=along, y=0))

        return [[self.word(w, level(w.strip), scale) for w in words] for words in self.steep]

    def _box(self, strip: Strip) -> Box:
        tight = replace(strip, height=strip.height * _FONT_SIZE_PER_STRIP_HEIGHT)
        xs, ys = zip(*tight.corners(), strict=True)
        return viewer_box((min(xs), min(ys), max(xs), max(ys)), self.size, self.turn)


def _pixels(picture: Image.Image, turn: int = 0) -> Pixels:
    turned = picture.rotate(-turn, expand=True) if turn else picture
    return np.frombuffer(turned.tobytes("raw", "BGR"), np.uint8).reshape(turned.height, -1, 3)


def _recognise_all(pixels: Pixels, strips: list[Strip], turn: int, effort: Effort) -> _Text:
    text = _Text((pixels.shape[1], pixels.shape[0]), turn, [], [], [])
    for strip in strips:
        words = recognise(pixels, strip, effort.stretch)
        if strip.steep and legibility(words) < _CLEARLY_LEGIBLE:
            words = max(words, recognise(pixels, strip.flipped(), effort.stretch), key=legibility)
        if legibility(words) < _LEGIBLE:
            continue
        if strip.steep:
            text.steep.append(words)
        else:
            text.strips.append(strip)
            text.level.extend(words)
    return text


def _upright_turn(pixels: Pixels, strips: list[Strip]) -> int:
    """Most strips show the axis of the text, and the more legible way along it is the right one."""
    steep = [strip for strip in strips if strip.telling and strip.steep]
    level = [strip for strip in strips if strip.telling and not strip.steep]
    sideways = len(steep) > len(level)
    if sideways:
        # Make them all run down the picture.
        level = [strip if strip.angle > 0 else strip.flipped() for strip in steep]
    samples = [
        strip.part(0, min(1, 6 * strip.height / strip.length))
        for strip in level[:: max(1, math.ceil(len(level) / 5))]
    ]

    def score(strips: list[Strip]) -> float:
        return sum(legibility(recognise(pixels, strip)) for strip in strips) / max(len(strips), 1)

    forwards = score(samples)
    flip = forwards < _CLEARLY_LEGIBLE and score([strip.flipped() for strip in samples]) > forwards
    return ((270 if sideways else 0) + (180 if flip else 0)) % 360


def _straightened(text: _Text) -> Sheet:
    """The words in level rows, on a page of about A4's width with print of a usual size."""
    if not text.level:
        scale = A4[0] / text.size[0]
        return Sheet((A4[0], text.size[1] * scale), text.turn, [], text.margins(scale))
    middles = np.array([(word.strip.x, word.strip.y) for word in text.level])
    edges = np.array([_edges(word.strip) for word in text.level])
    widest = _WIDEST_MARGIN * max(np.ptp(edges[:, ::2]), text.size[0] / 3)
    before = np.clip(edges[:, :2].min(axis=0), 0, widest)
    after = np.clip(text.size - edges[:, 2:].max(axis=0), 0, (widest, math.inf))

    edges += np.tile(fit_straightener(text.strips)(middles) - middles, 2)
    edges += np.tile(before - edges[:, :2].min(axis=0), 2)
    width, height = (edges[:, 2:].max(axis=0) + after).tolist()
    font_size = float(np.median(edges[:, 3] - edges[:, 1]))
    scale = (A4[0] if width < height else A4[1]) / width
    scale = float(np.clip(scale * font_size, *_USUAL_FONT_SIZES)) / font_size
    words = [text.word(*placed, scale) for placed in zip(text.level, edges.tolist(), strict=True)]
    return Sheet((width * scale, height * scale), text.turn, words, text.margins(scale))


def _edges(strip: Strip) -> Edges:
    """Where a word would lie if it were turned level about its middle."""
    across, down = strip.length / 2, strip.height * _FONT_SIZE_PER_STRIP_HEIGHT / 2
    return strip.x - across, strip.y - down, strip.x + across, strip.y + down


def _overlap(word: Word, other: Word) -> bool:
    middle = (word.top + word.bottom) / 2
    shared = min(word.right, other.right) - max(word.left, other.left)
    return other.top < middle < other.bottom and shared > 0.5 * (word.right - word.left)
