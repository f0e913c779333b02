"""A PDF page's text as runs of glyphs that touch, with their places and styles.

A call into pdfium costs more than the work it does, so each character is asked only for its code
and box, and each run for the rest.
"""

import ctypes
import math
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from extraction.reading import limits
from extraction.reading.geometry import turn_edges
from extraction.reading.pdf import viewer_matrix

# Glyphs of one run are no further apart, and overlap no more, than this, in line heights.
_RUN_GAP = 0.06
_RUN_OVERLAP = 0.15
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|[-,]bd|cmbx|sfbx", re.IGNORECASE)
_FORCE_BOLD_FLAG = 1 << 18
# pdfium's mark for a hyphen that ends a line.
_LINE_END_HYPHEN = "\x02"


def _untyped(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """The same C function, taking plain addresses and keeping the GIL, which is much quicker."""
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(result, *arguments)(address)


_INT, _ADDRESS = ctypes.c_int, ctypes.c_void_p
_get_unicode = _untyped(raw.FPDFText_GetUnicode, ctypes.c_uint, _ADDRESS, _INT)
_get_box = _untyped(raw.FPDFText_GetLooseCharBox, _INT, _ADDRESS, _INT, _ADDRESS)
_get_origin = _untyped(raw.FPDFText_GetCharOrigin, _INT, _ADDRESS, _INT, _ADDRESS, _ADDRESS)
_get_object = _untyped(raw.FPDFText_GetTextObject, _ADDRESS, _ADDRESS, _INT)
_get_font = _untyped(raw.FPDFTextObj_GetFont, _ADDRESS, _ADDRESS)
_get_mode = _untyped(raw.FPDFTextObj_GetTextRenderMode, _INT, _ADDRESS)
_get_size = _untyped(raw.FPDFText_GetFontSize, ctypes.c_double, _ADDRESS, _INT)
_get_matrix = _untyped(raw.FPDFText_GetMatrix, _INT, _ADDRESS, _INT, _ADDRESS)
_is_generated = _untyped(raw.FPDFText_IsGenerated, _INT, _ADDRESS, _INT)
_is_unmapped = _untyped(raw.FPDFText_HasUnicodeMapError, _INT, _ADDRESS, _INT)


class Style(NamedTuple):
    size: float
    # Clockwise degrees by which the viewer's page must turn for this text to be upright.
    turn: int
    # How far from upright the text is after that turn, in degrees.
    slant: float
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


def read_runs(page: pdfium.PdfPage) -> list[Run]:
    """The runs that lie on the page, in the order in which they are drawn."""
    with closing(page.get_textpage()) as text_page:
        count = text_page.count_chars()
        limits.check_characters(count)
        return _TextPage(page, text_page, count).runs() if count > 0 else []


class _TextPage:
    def __init__(self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, count: int) -> None:
        self.handle = ctypes.cast(text_page.raw, _ADDRESS)
        self.count = count
        self.size = page.get_size()
        self.matrix = viewer_matrix(page).get()
        self.bold_fonts: dict[int, bool] = {}
        self.char_matrix = (ctypes.c_float * 6)()

    def runs(self) -> list[Run]:
        handle, (width, height) = self.handle, self.size
        codes = np.fromiter(map(_get_unicode, repeat(handle), range(self.count)), "<u4")
        text = codes.tobytes().decode("utf-32-le", "replace").replace(_LINE_END_HYPHEN, "-")
        is_space = np.fromiter(map(str.isspace, text), bool)
        boxes = self._boxes(np.flatnonzero(~is_space))
        starts = np.flatnonzero(np.r_[True, is_space[1:] | is_space[:-1] | ~_touching(boxes)])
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
                after_space = after_space or not _is_generated(handle, start)
                continue
            if not (
                0 <= edges[0] + edges[2] <= 2 * width and 0 <= edges[1] + edges[3] <= 2 * height
            ):
                continue
            drawn_by = _get_object(handle, start)
            style = styles.get(drawn_by) or styles.setdefault(
                drawn_by, self._style(drawn_by, start)
            )
            _get_origin(handle, start, x_address, y_address)
            baseline = b * x.value + d * y.value + f
            if style.turn:
                across = a * x.value + c * y.value + e
                origin = (across, baseline, across, baseline)
                baseline = turn_edges(origin, self.size, style.turn)[1]
                edges = turn_edges(edges, self.size, style.turn)
            left, top, right, bottom = edges
            size = style.size
            # Type 3 fonts have a scale of their own, so their nominal size can be anything.
            if not 0.2 * size < bottom - top < 3 * size and bottom - top > 2:
                size = bottom - top
            unmapped = _is_unmapped(handle, start) == 1
            runs.append(
                Run(
                    text[start:end],
                    left,
                    right,
                    baseline,
                    size,
                    style,
                    drawn_by,
                    after_space,
                    unmapped,
                )
            )
            after_space = False
        return runs

    def _boxes(self, indexes: NDArray[np.intp]) -> NDArray[np.float64]:
        """Left, top, right and bottom in the viewer, a row a character, filled in at `indexes`."""
        boxes = np.zeros((self.count, 4), np.float32)
        addresses = boxes.ctypes.data + indexes * boxes.strides[0]
        list(map(_get_box, repeat(self.handle), indexes.tolist(), addresses.tolist()))
        a, b, c, d, e, f = self.matrix
        corners = np.nan_to_num(boxes).reshape(-1, 2) @ np.array([[a, b], [c, d]], float) + (e, f)
        return np.c_[
            np.minimum(corners[::2], corners[1::2]), np.maximum(corners[::2], corners[1::2])
        ]

    def _style(self, drawn_by: int, index: int) -> Style:
        _get_matrix(self.handle, index, self.char_matrix)
        along_x, along_y, up_x, up_y, _, _ = self.char_matrix
        a, b, c, d, _, _ = self.matrix
        size = _get_size(self.handle, index)
        angle = math.degrees(math.atan2(b * along_x + d * along_y, a * along_x + c * along_y))
        quarters = round(angle / 90)
        mode = _get_mode(drawn_by)
        font = _get_font(drawn_by)
        if font not in self.bold_fonts:
            self.bold_fonts[font] = _is_bold(ctypes.cast(font, raw.FPDF_FONT))
        return Style(
            abs(size) * math.hypot(up_x, up_y),
            (-90 * quarters + (180 if size < 0 else 0)) % 360,
            abs(angle - 90 * quarters),
            self.bold_fonts[font] or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
        )


def _touching(boxes: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each glyph follows on from the one before it, across the page or along it."""
    before, after = boxes[:-1], boxes[1:]
    same = np.abs(after - before) < 0.05

    def follows(start: int, end: int, side: int, other_side: int) -> NDArray[np.bool_]:
        height = before[:, other_side] - before[:, side]
        gap = np.maximum(after[:, start] - before[:, end], before[:, start] - after[:, end])
        in_step = (gap <= _RUN_GAP * height) & (gap >= -_RUN_OVERLAP * height)
        return np.asarray(same[:, side] & same[:, other_side] & in_step)

    # The letters of a ligature share one box.
    return np.asarray(follows(0, 2, 1, 3) | follows(1, 3, 0, 2) | same.all(axis=1))


def _is_bold(font: raw.FPDF_FONT) -> bool:
    name = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    return bool(
        _BOLD_NAME.search(name.value) or max(raw.FPDFFont_GetFlags(font), 0) & _FORCE_BOLD_FLAG
    )
