"""Windows as tensors: tokens in one long row, and cells padded to the fullest window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from extraction.features import Window
from extraction.features.geometry import NOBODY

PAIR_FEATURES = 14


@dataclass(frozen=True)
class Batch:
    pieces: Tensor
    piece_weights: Tensor
    piece_offsets: Tensor
    numbers: Tensor
    # Cells count through all windows, padding included.
    cell_of_token: Tensor
    first_tokens: Tensor
    last_tokens: Tensor
    # One past the last cell stands for no neighbour.
    neighbours: Tensor
    # Windows × cells × the columns of `Cells.places`.
    places: Tensor
    is_padding: Tensor


def collate(windows: Sequence[Window]) -> Batch:
    width = max(len(window.cells.starts) for window in windows)
    shape = (len(windows), width)
    first, last = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    neighbours = np.full((*shape, 4), first.size)
    places, is_padding = np.zeros((*shape, 6), np.float32), np.ones(shape, bool)
    cell_of_token = []
    tokens_before = 0
    for row, window in enumerate(windows):
        cells, count = window.cells, len(window.cells.starts)
        ends = np.append(cells.starts[1:], len(window.numbers))
        first[row, :count], last[row, :count] = (
            cells.starts + tokens_before,
            ends + tokens_before - 1,
        )
        near = cells.neighbours
        neighbours[row, :count] = np.where(near == NOBODY, first.size, near + row * width)
        places[row, :count], is_padding[row, :count] = cells.places, False
        cell_of_token.append(np.repeat(np.arange(count) + row * width, ends - cells.starts))
        tokens_before += len(window.numbers)

    counts = np.concatenate([window.piece_counts for window in windows])
    offsets = counts.cumsum() - counts
    # Shape and whole word count in full, and a long word's letters no more than a short one's.
    weights = np.repeat(np.maximum(counts - 2, 1) ** -0.5, counts).astype(np.float32)
    weights[offsets] = weights[offsets + 1] = 1
    arrays = (
        np.concatenate([window.pieces for window in windows]), weights, offsets,
        np.concatenate([window.numbers for window in windows]),
        np.concatenate(cell_of_token), first.ravel(), last.ravel(), neighbours.ravel(),
        places, is_padding,
    )  # fmt: skip
    return Batch(*map(torch.from_numpy, arrays))


def pair_features(places: Tensor) -> Tensor:
    """How each cell stands to each other: windows × features × pairs of cells."""
    columns = places.transpose(1, 2).contiguous()
    left, right, down, lines, phrases, values = (columns[:, :, None] - columns[..., None]).unbind(1)
    widths = columns[:, 1] - columns[:, 0]
    centre = (left + right) / 2
    overlap = (widths[:, None] + widths[..., None]) / 2 - centre.abs()
    features = (
        _squashed(centre, 12), _squashed(down, 2), _squashed(down, 20), _squashed(lines, 1),
        _squashed(overlap, 1), _squashed(overlap, 12),
        _nearness(left), _nearness(right), _nearness(centre), _nearness(down),
        _nearness(down / 8), _nearness(lines * 20) * centre.sign(),
        _nearness(phrases * 20), _nearness(values * 20),
    )  # fmt: skip
    return torch.stack(features, dim=1).flatten(2)


def _squashed(distance: Tensor, scale: float) -> Tensor:
    return distance / (distance.abs() + scale)


def _nearness(distance: Tensor) -> Tensor:
    return (distance.square() * 2 + 1).reciprocal()
