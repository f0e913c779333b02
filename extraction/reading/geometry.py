"""Moving and turning rectangles. The origin is the top left corner, and turns are clockwise."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from extraction.document import Box

Edges = tuple[float, float, float, float]
Size = tuple[float, float]

A4: Size = (595, 842)
# OpenCV takes pictures of up to 32,767 pixels a side.
_LONGEST_SIDE = 30_000


def scale_to_fit(size: Size, pixels: float) -> float:
    """The factor that gives a picture about so many pixels."""
    return min(math.sqrt(pixels / (size[0] * size[1])), _LONGEST_SIDE / max(size))


def turn_size(size: Size, degrees: int) -> Size:
    return (size[1], size[0]) if degrees % 180 else size


def turn_edges(edges: Edges, page: Size, degrees: int) -> Edges:
    """Where a rectangle lies once its page is turned."""
    left, top, right, bottom = edges
    width, height = page
    match degrees % 360:
        case 90:
            return height - bottom, left, height - top, right
        case 180:
            return width - right, height - bottom, width - left, height - top
        case 270:
            return top, width - right, bottom, width - left
    return edges


def viewer_box(edges: Edges, page: Size, turn: int = 0) -> Box:
    """The box of a rectangle on a page that is the viewer's, turned by `turn`."""
    width, height = page
    left, top, right, bottom = edges
    relative = (
        left / width if left > 0 else 0.0,
        top / height if top > 0 else 0.0,
        right / width if right < width else 1.0,
        bottom / height if bottom < height else 1.0,
    )
    return Box(*(turn_edges(relative, (1, 1), -turn) if turn else relative))


def transform_edges(edges: NDArray[np.floating], matrix: Sequence[float]) -> NDArray[np.float64]:
    """The rectangles around rows of two opposite corners, after a PDF's matrix has moved them."""
    a, b, c, d, e, f = matrix
    corners = np.nan_to_num(edges).reshape(-1, 2) @ np.array([[a, b], [c, d]], float) + (e, f)
    first, second = corners[::2], corners[1::2]
    return np.hstack([np.minimum(first, second), np.maximum(first, second)])
