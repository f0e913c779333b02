"""Finding the strips of text in a picture: a phrase, a table cell, a line of a paragraph."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from extraction.reading.geometry import scale_to_fit
from extraction.reading.ocr.networks import DETECTOR_STEP, STRIP_HEIGHT, Floats, Pixels, text_odds

# The odds above which a pixel belongs to a strip's core, and that a core must have on average.
_CORE_ODDS = 0.2
_STRIP_ODDS = 0.4
# The detector marks a shrunken core, which grows back by this many times its area over its outline.
_GROWTH = 1.5
# A core must be this many times as long as it is thick to show which way its text runs.
_TELLING_LENGTH = 3
# Cores thinner than this many of the detector's pixels merge with their neighbours or vanish.
_THINNEST_CORE = 4.5
_MOST_ZOOM = 1.6
# The detector's memory grows with the pixels that it sees.
_MOST_DETAIL = 3_000_000
_LONGEST_STRIP = 4000


@dataclass(frozen=True)
class Strip:
    """A rectangle around its middle, in pixels. `angle` is clockwise, in radians."""

    x: float
    y: float
    length: float
    height: float
    angle: float
    # Its own shape gave the angle, rather than its neighbours.
    telling: bool

    @property
    def steep(self) -> bool:
        return abs(math.sin(self.angle)) > abs(math.cos(self.angle))

    def flipped(self) -> "Strip":
        return replace(self, angle=self.angle + math.pi)

    def point(self, along: float, down: float = 0.0) -> tuple[float, float]:
        """The place in the picture that is so far from the middle, in the text's directions."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.x + along * cos - down * sin, self.y + along * sin + down * cos

    def part(self, start: float, end: float) -> "Strip":
        """The piece between two shares of the length."""
        x, y = self.point(((start + end) / 2 - 0.5) * self.length)
        return replace(self, x=x, y=y, length=(end - start) * self.length)

    def corners(self) -> list[tuple[float, float]]:
        along, down = self.length / 2, self.height / 2
        return [self.point(a, d) for a in (-along, along) for d in (-down, down)]

    def cut(self, pixels: Pixels, stretch: float = 1.0) -> Pixels:
        """The strip's pixels, level and as high as the recogniser wants them."""
        width = round(stretch * self.length * STRIP_HEIGHT / self.height)
        width = min(max(width, STRIP_HEIGHT // 2), _LONGEST_STRIP)
        along, down = self.length / 2, self.height / 2
        source = [self.point(-along, -down), self.point(along, -down), self.point(-along, down)]
        target = [(0, 0), (width, 0), (0, STRIP_HEIGHT)]
        # OpenCV counts from the middle of the first pixel.
        matrix = cv2.getAffineTransform(np.array(source, "f") - 0.5, np.array(target, "f") - 0.5)
        size = (width, STRIP_HEIGHT)
        level = cv2.warpAffine(
            pixels, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        return np.asarray(level, np.uint8)


def find_strips(pixels: Pixels, detail: float) -> list[Strip]:
    """`detail` is the number of pixels to which the whole picture is scaled for the detector."""
    height, width = pixels.shape[:2]
    left, top, right, bottom = _inked_part(pixels)
    if left >= right or top >= bottom:
        return []
    inked = pixels[top:bottom, left:right]
    scale = scale_to_fit((width, height), detail)
    cores = _cores(inked, scale)
    thickness = [core.height * scale for core in cores if core.telling]
    if thickness and (usual := float(np.median(thickness))) < _THINNEST_CORE:
        zoom = min(_MOST_ZOOM, 1.3 * _THINNEST_CORE / usual, math.sqrt(_MOST_DETAIL / detail))
        cores = _cores(inked, scale * zoom)
    return [_grown(replace(core, x=core.x + left, y=core.y + top)) for core in cores]


def _inked_part(pixels: Pixels) -> tuple[int, int, int, int]:
    """Plain margins would cost the detector as much time as text does."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    # Ink differs from its neighbours both across and down; the edge of a sheet does not.
    across = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((1, 5), np.uint8))
    down = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 1), np.uint8))
    left, top, width, height = cv2.boundingRect((np.minimum(across, down) > 20).astype(np.uint8))
    margin = DETECTOR_STEP if width else 0
    return max(left - margin, 0), max(top - margin, 0), left + width + margin, top + height + margin


def _cores(pixels: Pixels, scale: float) -> list[Strip]:
    height, width = pixels.shape[:2]
    size = [max(round(side * scale / DETECTOR_STEP), 1) * DETECTOR_STEP for side in (width, height)]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    odds = text_odds(np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8))
    pixel = np.array([width / size[0], height / size[1]])
    blobs = [(points + 0.5) * pixel for points in _blobs(odds)]
    cores = [_rectangle(points, _long_axis(points), pixel.mean()) for points in blobs]
    guides = [core for core in cores if core.telling and not core.steep]
    return [
        core if core.telling else _rectangle(points, _angle_near(core, guides), pixel.mean(), False)
        for core, points in zip(cores, blobs, strict=True)
    ]


def _blobs(odds: Floats) -> list[NDArray[np.intp]]:
    """The columns and rows of the pixels of each core."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        (odds > _CORE_ODDS).astype(np.uint8), connectivity=4
    )
    blobs = []
    for label, (left, top, width, height, area) in enumerate(stats[1:].tolist(), 1):
        window = np.s_[top : top + height, left : left + width]
        inside = labels[window] == label
        if area >= 6 and odds[window][inside].mean() >= _STRIP_ODDS:
            blobs.append(np.argwhere(inside)[:, ::-1] + (left, top))
    return blobs


def _long_axis(points: NDArray[np.float64]) -> float:
    (xx, xy), (_, yy) = np.cov(points.T)
    return math.atan2(2 * xy, xx - yy) / 2


def _rectangle(points: NDArray[np.float64], angle: float, pixel: float, own: bool = True) -> Strip:
    cos, sin = math.cos(angle), math.sin(angle)
    along, down = points @ (cos, sin), points @ (-sin, cos)
    length = np.ptp(along) + pixel
    # Stray pixels at the edge hardly move the spread, from which an even band's height follows.
    height = math.sqrt(12 * down.var() + pixel**2)
    middle, level = (along.min() + along.max()) / 2, down.mean()
    x, y = middle * cos - level * sin, middle * sin + level * cos
    telling = own and bool(length > _TELLING_LENGTH * height)
    return Strip(float(x), float(y), float(length), height, angle, telling)


def _angle_near(core: Strip, guides: list[Strip]) -> float:
    nearest = sorted(guides, key=lambda guide: math.hypot(guide.x - core.x, guide.y - core.y))[:5]
    return float(np.median([guide.angle for guide in nearest])) if nearest else 0.0


def _grown(core: Strip) -> Strip:
    growth = _GROWTH * core.length * core.height / (core.length + core.height)
    return replace(core, length=core.length + growth, height=core.height + growth)
