"""Undoing skew, perspective and curl, so that the words of a row are level.

Only coordinates are moved. Strips are cut out at their own angles, so the picture need not be.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from extraction.reading.ocr.strips import Strip

Points = NDArray[np.float64]

# A row's drop is a polynomial with these powers of x and y: skew, perspective, then curl.
_POWERS = np.array([(1, 0), (1, 1), (2, 0), (2, 1), (1, 2), (3, 0), (3, 1), (2, 2), (1, 3)])
# How far a bend is expected to move a word, in strip heights. It keeps flat pages flat.
_USUAL_DROPS = np.array([10, 3, 1, 0.5, 0.5, 0.5, 0.3, 0.3, 0.3])
# How far from level two points of one row usually are, in strip heights.
_NOISE = 0.1
_SAME_ROW = 0.35


@dataclass(frozen=True)
class Straightener:
    angle: float
    middle: Points
    radius: float
    drops: Points

    def __call__(self, points: Points) -> Points:
        level = _rotated(points, self.angle)
        level[:, 1] -= _terms((level - self.middle) / self.radius) @ self.drops
        return level


def fit_straightener(strips: list[Strip]) -> Straightener:
    """Learn from the slope of long strips, then from the strips that turn out to share a row."""
    guides = [strip for strip in strips if strip.telling]
    if not guides:
        return Straightener(0.0, np.zeros(2), 1.0, np.zeros(len(_POWERS)))
    lengths = [guide.length for guide in guides]
    angles = [guide.angle for guide in guides]
    angle = float(np.quantile(angles, 0.5, weights=lengths, method="inverted_cdf"))
    height = float(np.median([guide.height for guide in guides]))

    middles = _rotated(np.array([(strip.x, strip.y) for strip in strips]), angle)
    starts = _rotated(np.array([guide.point(-guide.length / 3) for guide in guides]), angle)
    ends = _rotated(np.array([guide.point(guide.length / 3) for guide in guides]), angle)
    everything = np.r_[middles, starts, ends]
    middle = (everything.min(axis=0) + everything.max(axis=0)) / 2
    radius = float(np.abs(everything - middle).max())

    def fit(starts: Points, ends: Points) -> Points:
        terms = _terms((ends - middle) / radius) - _terms((starts - middle) / radius)
        return height * _robust_fit(terms, (ends[:, 1] - starts[:, 1]) / height)

    drops = fit(starts, ends)
    # A few short strips give the slope only roughly, so rows are first sought in a wider fan.
    for fan in (1.5 * _NOISE * height / math.hypot(*lengths), 0, 0):
        rows = middles[:, 1] - _terms((middles - middle) / radius) @ drops
        lefts, rights = _row_neighbours(middles[:, 0], rows, _SAME_ROW * height, fan)
        drops = fit(np.r_[starts, middles[lefts]], np.r_[ends, middles[rights]])
    return Straightener(angle, middle, radius, drops)


def _rotated(points: Points, angle: float) -> Points:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(points @ np.array([[cos, -sin], [sin, cos]]))


def _terms(points: Points) -> Points:
    return np.asarray((points[:, None, :] ** _POWERS).prod(axis=2))


def _robust_fit(terms: Points, targets: Points) -> Points:
    """Least squares that gives less and less weight to outliers, such as stamps and handwriting."""
    weights = np.ones(len(targets))
    for _ in range(8):
        weighted = terms.T * weights
        prior = np.diag((_NOISE / _USUAL_DROPS) ** 2)
        solution = np.linalg.solve(weighted @ terms + prior, weighted @ targets)
        weights = 1 / (1 + ((terms @ solution - targets) / _NOISE) ** 2)
    return np.asarray(solution, np.float64)


def _row_neighbours(
    xs: Points, rows: Points, reach: float, fan: float
) -> tuple[list[int], list[int]]:
    """Each strip that has another to its right in about its row, and the nearest such."""
    lefts, rights = [], []
    for index, (x, row) in enumerate(zip(xs, rows, strict=True)):
        others = np.flatnonzero((xs > x) & (np.abs(rows - row) < reach + fan * (xs - x)))
        if len(others):
            lefts.append(index)
            rights.append(int(others[xs[others].argmin()]))
    return lefts, rights
