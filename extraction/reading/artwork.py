"""What a PDF page draws besides text, and where in that text or a QR code may hide."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from extraction.reading import limits, native
from extraction.reading.geometry import Edges, Size, transform_edges
from extraction.reading.pdf import viewer_matrix

Rows = NDArray[np.float64]

# In points: the sides of a printed QR code and of one of its squares, and the height of lettering.
_CODE_SIDES = (30, 200)
_MODULE_SIDES = (0.5, 5)
_LETTER_HEIGHTS = (2.5, 40)
# The fewest segments in a QR code drawn as one path, and squares in one drawn square by square.
_CODE_SEGMENTS = 200
_CODE_MODULES = 30
# A finer picture is a logo, and slow to decode.
_CODE_PIXELS = 1400
# A rounded box has 17 segments; most letters have more, and a word has several times as many.
_LETTER_SEGMENTS = 20
_OUTLINED_WORD_SEGMENTS = 150


@dataclass(frozen=True)
class Artwork:
    """Rows of left, top, right and bottom, in points on the page as the viewer shows it."""

    size: Size
    pictures: Rows
    paths: Rows
    # For each picture its width and height in pixels, and for each path its number of segments.
    pixels: NDArray[np.int64]
    segments: NDArray[np.int64]

    @property
    def picture_share(self) -> float:
        return float(_sides(self.pictures).prod(axis=1).sum()) / (self.size[0] * self.size[1])

    @property
    def outlined_words(self) -> int:
        """About how many words are drawn as shapes."""
        return int(self.segments[self._is_lettering()].sum()) // _OUTLINED_WORD_SEGMENTS

    def check_pixels(self) -> None:
        for width, height in self.pixels.tolist():
            limits.check_pixels(width, height)

    def text_places(self) -> list[Edges]:
        """Pictures large enough for a word, and shapes that look like lettering."""
        shorter, longer = np.sort(_sides(self.pictures)).T
        is_large = (shorter > 5) & (longer > 40) & (self.pixels.min(axis=1) > 5)
        # Some printer drivers draw a page as thin bands, or each letter as a picture.
        in_pieces = len(self.pictures) > 20
        places = _as_edges(self.pictures[(is_large | in_pieces) & ~self._is_code_picture()])
        if self.outlined_words:
            lettering = self.paths[self._is_lettering()]
            # Plain letters, such as I and 1, stand beside the intricate ones.
            places += _as_edges(lettering + _sides(lettering)[:, 1:] * (-3, -0.5, 3, 0.5))
        return places

    def code_places(self) -> list[Edges]:
        """Pictures, intricate paths and swarms of small squares that have a QR code's shape."""
        places = [
            self.pictures[self._is_code_picture()],
            self.paths[_could_be_code(self.paths) & (self.segments >= _CODE_SEGMENTS)],
        ]
        width, height = _sides(self.paths).T
        is_square = (np.abs(width - height) < 0.2 * height) & (self.segments <= 6)
        is_module = is_square & _within(height, _MODULE_SIDES)
        if is_module.sum() >= _CODE_MODULES:
            modules = self.paths[is_module]
            # The corner marks are drawn as bars, and so lie outside the single squares.
            reach = 8 * height[is_module].mean()
            swarm = np.r_[modules[:, :2].min(axis=0) - reach, modules[:, 2:].max(axis=0) + reach]
            # Far fewer squares than two codes have, strewn over the page, are corners of cells.
            if _could_be_code(swarm[None]) or len(modules) > 10 * _CODE_MODULES:
                places.append(swarm[None])
        return _as_edges(np.concatenate(places))

    def _is_code_picture(self) -> NDArray[np.bool_]:
        return np.asarray(_could_be_code(self.pictures) & (self.pixels.max(axis=1) <= _CODE_PIXELS))

    def _is_lettering(self) -> NDArray[np.bool_]:
        width, height = _sides(self.paths).T
        # A block of text may be one path, which is then taller than a letter but very intricate.
        is_block = (self.segments >= 10 * _OUTLINED_WORD_SEGMENTS) & ~_could_be_code(self.paths)
        is_line = _within(height, _LETTER_HEIGHTS) & (self.segments * height >= 4 * width)
        return np.asarray((is_line & (self.segments >= _LETTER_SEGMENTS)) | is_block)


def read_artwork(page: pdfium.PdfPage) -> Artwork:
    handle, size = native.address(page.raw), page.get_size()
    objects = [native.page_object(handle, i) for i in range(native.page_object_count(handle))]
    pictures, paths, picture_rows, path_rows = [], [], [], []
    for kinds, matrix in _layers(objects, viewer_matrix(page)):
        pictures += kinds[raw.FPDF_PAGEOBJ_IMAGE]
        paths += kinds[raw.FPDF_PAGEOBJ_PATH]
        picture_rows.append(_bounds(kinds[raw.FPDF_PAGEOBJ_IMAGE], matrix))
        path_rows.append(_bounds(kinds[raw.FPDF_PAGEOBJ_PATH], matrix))
    pixels = np.zeros((len(pictures), 2), np.uint32)
    for picture, row in zip(pictures, pixels, strict=True):
        native.picture_size(picture, row.ctypes.data, row.ctypes.data + row.itemsize)
    return Artwork(
        size,
        np.concatenate(picture_rows).clip(0, size * 2),
        np.concatenate(path_rows).clip(0, size * 2),
        pixels.astype(np.int64),
        np.fromiter(map(native.path_segment_count, paths), np.int64),
    )


def _layers(
    objects: list[int], matrix: pdfium.PdfMatrix
) -> Iterator[tuple[dict[int, list[int]], pdfium.PdfMatrix]]:
    """The objects by type, for the page and for each form that is nested in it."""
    kinds: dict[int, list[int]] = {kind: [] for kind in range(raw.FPDF_PAGEOBJ_FORM + 1)}
    for drawn in objects:
        kinds[native.object_type(drawn)].append(drawn)
    yield kinds, matrix
    for form in kinds[raw.FPDF_PAGEOBJ_FORM]:
        own = (ctypes.c_float * 6)()
        native.object_matrix(form, own)
        inner = [native.form_object(form, i) for i in range(native.form_object_count(form))]
        yield from _layers(inner, pdfium.PdfMatrix(*own).multiply(matrix))


def _bounds(objects: list[int], matrix: pdfium.PdfMatrix) -> Rows:
    if not objects:
        return np.zeros((0, 4))
    bounds = np.zeros((len(objects), 4), np.float32)
    start, step = bounds.ctypes.data, bounds.strides[0]
    columns = [range(start + 4 * side, start + bounds.nbytes, step) for side in range(4)]
    list(map(native.object_bounds, objects, *columns))
    return transform_edges(bounds, matrix.get())


def _could_be_code(rows: Rows) -> NDArray[np.bool_]:
    """A caption or a frame may make a code's picture a little oblong."""
    width, height = _sides(rows).T
    return np.asarray(_within(width, _CODE_SIDES) & (np.abs(width - height) < 0.25 * width))


def _sides(rows: Rows) -> Rows:
    return rows[:, 2:] - rows[:, :2]


def _within(values: Rows, bounds: tuple[float, float]) -> NDArray[np.bool_]:
    return (values >= bounds[0]) & (values <= bounds[1])


def _as_edges(rows: Rows) -> list[Edges]:
    return [tuple(row) for row in rows.tolist()]
