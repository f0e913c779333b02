"""A PDF page's text as runs of glyphs that touch, with their places and styles.

A call into pdfium costs more than the work it does, so each character is asked only for its code
and box, and each run for the rest.
"""

import ctypes
import math
import re
from contextlib import closing
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from extraction.reading import limits, native
from extraction.reading.geometry import Edges, transform_edges, turn_edges
from extraction.reading.pdf import viewer_matrix

# Glyphs of one run are no further apart, and overlap no more, than this, in line heights.
_RUN_GAP = 0.06
_RUN_OVERLAP = 0.15
# Digits are not kerned, so what overlaps one may belong to the next cell.
_DIGIT_OVERLAP = 0.03
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|[-,]bd|cmbx|sfbx", re.IGNORECASE)
_FORCE_BOLD_FLAG = 1 << 18
# pdfium's mark for a hyphen that ends a line.
_LINE_END_HYPHEN = "\x02"
# Control, private-use and replacement characters, which stand for glyphs of unknown meaning.
UNKNOWN = re.compile("[\x00-\x08\x0e-\x1b\x7f\x81-\x84\x86-\x9f\ue000-\uf8ff\ufffd-\uffff]")


class Style(NamedTuple):
    size: float
    # Clockwise degrees by which the viewer's page must turn for this text to be upright.
    turn: int
    # It runs across the page at an angle, as a watermark or stamp does.
    diagonal: bool
    bold: bool
    invisible: bool


@dataclass(slots=True)
class Run:
    """`left`, `right` and `baseline` are in points on the page turned by `style.turn`."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    style: Style
    # The address of the text object that draws it.
    drawn_by: int
    after_space: bool
    # The font does not say which characters its glyphs are.
    unmapped: bool

    def followed_by(self, run: "Run") -> "Run":
        place = (self.left, max(self.right, run.right), self.baseline, self.size)
        origin = (self.style, self.drawn_by, self.after_space, self.unmapped)
        return Run(self.text + run.text, *place, *origin)


def read_runs(page: pdfium.PdfPage) -> list[Run]:
    """The runs that lie on the page, in the order in which they are drawn."""
    with closing(page.get_textpage()) as text_page:
        count = text_page.count_chars()
        limits.check_characters(count)
        return _TextPage(page, text_page, count).runs() if count > 0 else []


class _TextPage:
    def __init__(self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, count: int) -> None:
        self.text_page = text_page
        self.handle = native.address(text_page.raw)
        self.count = count
        self.size = page.get_size()
        self.matrix = viewer_matrix(page).get()
        self.styles: dict[tuple[float, ...], Style] = {}
        self.char_matrix = (ctypes.c_float * 6)()

    def runs(self) -> list[Run]:
        handle, (width, height) = self.handle, self.size
        text = self._text()
        characters = np.frombuffer(text.encode("utf-32-le"), "<U1")
        is_space = np.strings.isspace(characters)
        boxes = self._boxes(np.flatnonzero(~is_space))
        touching = _touching(boxes, np.strings.isdigit(characters))
        starts = np.flatnonzero(np.r_[True, is_space[1:] | is_space[:-1] | ~touching])
        corners = np.c_[
            np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)
        ]
        a, b, c, d, e, f = self.matrix
        x, y = ctypes.c_double(), ctypes.c_double()
        x_address, y_address = ctypes.addressof(x), ctypes.addressof(y)
        styles: dict[int, Style] = {}
        runs = []
        after_space = False
        ends = [*starts[1:].tolist(), self.count]
        for start, end, edges in zip(starts.tolist(), ends, corners.tolist(), strict=True):
            if text[start].isspace():
                # pdfium guesses at spaces too, but gaps tell more than its guesses.
                after_space = after_space or not native.char_is_generated(handle, start)
                continue
            left, top, right, bottom = edges
            if not (0 <= left + right <= 2 * width and 0 <= top + bottom <= 2 * height):
                continue
            drawn_by = native.char_object(handle, start)
            if drawn_by not in styles:
                styles[drawn_by] = self._style(drawn_by, start)
            style = styles[drawn_by]
            native.char_origin(handle, start, x_address, y_address)
            baseline = b * x.value + d * y.value + f
            if style.turn:
                across = a * x.value + c * y.value + e
                origin = (across, baseline, across, baseline)
                baseline = turn_edges(origin, self.size, style.turn)[1]
                edges = turn_edges(edges, self.size, style.turn)
            size = _true_size(style.size, edges, end - start)
            unmapped = native.char_is_unmapped(handle, start) == 1
            place = (edges[0], edges[2], baseline, size)
            runs.append(Run(text[start:end], *place, style, drawn_by, after_space, unmapped))
            after_space = False
        return runs

    def _text(self) -> str:
        codes = np.fromiter(map(native.char_code, repeat(self.handle), range(self.count)), "<u4")
        text = codes.tobytes().decode("utf-32-le", "replace").replace(_LINE_END_HYPHEN, "-")
        return UNKNOWN.sub(self._guess_from_shape, text)

    def _guess_from_shape(self, unknown: re.Match[str]) -> str:
        """Browsers often fail to name a font's variants of the space and the hyphen."""
        left, bottom, right, top = self.text_page.get_charbox(unknown.start())
        if top - bottom < 0.05:
            return " "
        return "-" if right - left > 2.5 * (top - bottom) else unknown[0]

    def _boxes(self, indexes: NDArray[np.intp]) -> NDArray[np.float64]:
        """Left, top, right and bottom in the viewer, a row a character, filled in at `indexes`."""
        boxes = np.zeros((self.count, 4), np.float32)
        addresses = boxes.ctypes.data + indexes * boxes.strides[0]
        list(map(native.char_box, repeat(self.handle), indexes.tolist(), addresses.tolist()))
        return transform_edges(boxes, self.matrix)

    def _style(self, drawn_by: int, index: int) -> Style:
        native.char_matrix(self.handle, index, self.char_matrix)
        font, mode = native.text_font(drawn_by), native.text_mode(drawn_by)
        size, directions = native.char_size(self.handle, index), self.char_matrix[:4]
        key = (font, mode, size, *directions)
        if key not in self.styles:
            self.styles[key] = self._new_style(font, mode, size, directions)
        return self.styles[key]

    def _new_style(self, font: int, mode: int, size: float, directions: list[float]) -> Style:
        along_x, along_y, up_x, up_y = directions
        a, b, c, d, _, _ = self.matrix
        angle = math.degrees(math.atan2(b * along_x + d * along_y, a * along_x + c * along_y))
        quarters = round(angle / 90)
        return Style(
            size=abs(size) * math.hypot(up_x, up_y),
            turn=(-90 * quarters + (180 if size < 0 else 0)) % 360,
            diagonal=abs(angle - 90 * quarters) > 15,
            bold=mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or _is_bold(font),
            invisible=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
        )


def _true_size(nominal: float, edges: Edges, glyphs: int) -> float:
    """A Type 3 font's nominal size can be anything, and so can the height that others declare."""
    left, top, right, bottom = edges
    if 0.2 * nominal < bottom - top < 3 * nominal or bottom - top <= 2:
        return nominal
    return nominal if 0.15 * nominal < (right - left) / glyphs < 1.5 * nominal else bottom - top


def _touching(boxes: NDArray[np.float64], is_digit: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether each glyph follows on from the one before it, across the page or along it."""
    before, after = boxes[:-1], boxes[1:]
    same = np.abs(after - before) < 0.05
    overlap = np.where(is_digit[:-1], _DIGIT_OVERLAP, _RUN_OVERLAP)

    def follows(start: int, end: int, side: int, other_side: int) -> NDArray[np.bool_]:
        height = before[:, other_side] - before[:, side]
        gap = np.maximum(after[:, start] - before[:, end], before[:, start] - after[:, end])
        in_step = (gap <= _RUN_GAP * height) & (gap >= -overlap * height)
        return np.asarray(same[:, side] & same[:, other_side] & in_step)

    # The letters of a ligature share one box.
    return np.asarray(follows(0, 2, 1, 3) | follows(1, 3, 0, 2) | same.all(axis=1))


def _is_bold(address: int) -> bool:
    font = ctypes.cast(address, raw.FPDF_FONT)
    name = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    return bool(
        _BOLD_NAME.search(name.value) or max(raw.FPDFFont_GetFlags(font), 0) & _FORCE_BOLD_FLAG
    )
