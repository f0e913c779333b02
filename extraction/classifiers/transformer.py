"""The layout transformer: the paper's word tagger, with attention in place of its LSTM.

Attention is steered by where two cells stand to each other, so it needs no reading order.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from extraction import features
from extraction.classifiers import Tagging
from extraction.classifiers.batch import PAIR_FEATURES, Batch, collate, pair_features
from extraction.features import Features
from extraction.features.spelling import BUCKETS
from extraction.tags import TAGS


@dataclass(frozen=True)
class Size:
    embedding: int = 64
    token: int = 96
    cell: int = 128
    heads: int = 4
    layers: int = 5
    pair: int = 24


class _Beside(nn.Module):
    """Lets each token see the one before it and the one after."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mix, self.out = nn.Linear(3 * width, width), nn.Linear(width, width)

    def forward(self, tokens: Tensor) -> Tensor:
        padded = functional.pad(self.norm(tokens), (0, 0, 1, 1))
        threes = torch.cat([padded[:-2], padded[1:-1], padded[2:]], dim=1)
        mixed: Tensor = self.out(self.mix(threes).relu_())
        return tokens + mixed


class _Layer(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        width, self.heads = size.cell, size.heads
        self.norm = nn.LayerNorm(width)
        self.query_key_value, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 3 * width),
            nn.ReLU(inplace=True),
            nn.Linear(3 * width, width),
        )

    def forward(self, cells: Tensor, bias: Tensor) -> Tensor:
        """`bias` is heads × windows × cells × cells."""
        _, windows, count, _ = bias.shape
        projected = self.query_key_value(self.norm(cells)).view(windows, count, 3, self.heads, -1)
        query, key, value = projected.permute(2, 3, 0, 1, 4).flatten(1, 2)
        scale = query.shape[-1] ** -0.5
        scores = torch.baddbmm(bias.flatten(0, 1), query, key.transpose(1, 2), alpha=scale)
        seen = (scores.softmax(-1) @ value).view(self.heads, len(cells), -1)
        cells = cells + self.out(seen.transpose(0, 1).flatten(1))
        fed: Tensor = cells + self.feed_forward(cells)
        return fed


class LayoutTransformer(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.size = size
        # Near zero, so that a piece which training never saw says nothing.
        table = torch.empty(BUCKETS, size.embedding).uniform_(-0.02, 0.02)
        self.pieces = nn.EmbeddingBag(
            BUCKETS, size.embedding, mode="sum", sparse=True, _weight=table
        )
        self.to_token = nn.Linear(size.embedding + features.WIDTH, size.token)
        self.before = _Beside(size.token)
        self.to_cell = nn.Sequential(nn.Linear(3 * size.token, size.cell), nn.LayerNorm(size.cell))
        self.from_neighbours = nn.Linear(5 * size.cell, size.cell)
        self.pair_hidden = nn.Linear(PAIR_FEATURES, size.pair)
        self.pair_bias = nn.Linear(size.pair, size.layers * size.heads, bias=False)
        self.layers = nn.ModuleList(_Layer(size) for _ in range(size.layers))
        self.from_cell = nn.Sequential(nn.LayerNorm(size.cell), nn.Linear(size.cell, size.token))
        self.after = _Beside(size.token)
        self.to_tags = nn.Sequential(nn.LayerNorm(size.token), nn.Linear(size.token, 2 * len(TAGS)))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The logits of `Tagging.inside` and `Tagging.begins`."""
        spelling = self.pieces(batch.pieces, batch.piece_offsets, batch.piece_weights)
        tokens = self.before(self.to_token(torch.cat([spelling, batch.numbers], dim=1)))
        cells = self._cells(tokens, batch)
        for layer, bias in zip(self.layers, self._biases(batch), strict=True):
            cells = layer(cells, bias)
        tokens = self.after(tokens + self.from_cell(cells).index_select(0, batch.cell_of_token))
        inside, begins = self.to_tags(tokens).chunk(2, dim=1)
        # Few tokens have any one tag, and training starts better for knowing it.
        return inside - 5, begins

    def _cells(self, tokens: Tensor, batch: Batch) -> Tensor:
        first, last = batch.first_tokens, batch.last_tokens
        total = tokens.new_zeros(len(first), tokens.shape[1])
        total = total.index_add(0, batch.cell_of_token, tokens) / (last - first + 1).sqrt()[:, None]
        ends = tokens.index_select(0, first), tokens.index_select(0, last)
        cells: Tensor = self.to_cell(torch.cat([total, *ends], dim=1))
        around = functional.pad(cells, (0, 0, 0, 1)).index_select(0, batch.neighbours)
        mixed: Tensor = self.from_neighbours(torch.cat([cells, around.view(len(cells), -1)], dim=1))
        return cells + functional.gelu(mixed)

    def _biases(self, batch: Batch) -> tuple[Tensor, ...]:
        windows, count = batch.is_padding.shape
        pairs = pair_features(batch.places).transpose(0, 1).flatten(1)
        hidden = torch.addmm(self.pair_hidden.bias[:, None], self.pair_hidden.weight, pairs).relu_()
        # Biases must grow large before attention is sharp; the factor gets them there sooner.
        biases = ((self.pair_bias.weight * 4) @ hidden).view(-1, windows, count, count)
        if batch.is_padding.any():
            biases = biases - 1e4 * batch.is_padding[:, None]
        return torch.split(biases, self.size.heads)

    @torch.inference_mode()
    def classify(self, features: Features) -> Tagging:
        inside, begins = np.zeros((2, len(features.tokens), len(TAGS)), np.float32)
        for window in features.windows:
            rows = slice(window.start, window.end)
            inside[rows], begins[rows] = (
                each.sigmoid().numpy() for each in self(collate([window]))
            )
        return Tagging(inside, begins)

    def save(self, path: Path) -> None:
        weights = {name: tensor.half() for name, tensor in self.state_dict().items()}
        save_file(weights, path, metadata={"size": json.dumps(asdict(self.size))})

    @classmethod
    def load(cls, path: Path) -> Self:
        # A page is too little work to share among threads; workers use the other cores.
        torch.set_num_threads(1)
        with safe_open(path, "pt") as file:
            model = cls(Size(**json.loads(file.metadata()["size"])))
        model.load_state_dict(load_file(path))
        return model
