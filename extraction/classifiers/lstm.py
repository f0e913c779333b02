"""The CloudScan paper's word tagger: its LSTM model, and the ablation without recurrence."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from extraction.classifiers import Tagging, storage
from extraction.classifiers.hashing import UNSEEN, Buckets, Hashes, hash_texts
from extraction.classifiers.spans import Span, tagging_of
from extraction.features import Features
from extraction.features.geometry import Floats
from extraction.features.table_v import NUMBERS, tabulate

OUTSIDE = "O"


@dataclass(frozen=True)
class Shape:
    embedding: int
    dense: int
    # In each direction.
    recurrent: int
    dropout: float
    # Without it, a dense layer takes the place of the LSTM.
    has_lstm: bool


class Words(NamedTuple):
    """One document, from left to right and top to bottom."""

    hashes: Hashes
    numbers: Floats

    @classmethod
    def of(cls, features: Features) -> "Words":
        hashes = hash_texts(token.text for token in features.tokens)
        return cls(hashes, tabulate(features, longest=1).numbers)


def iob_labels(tags: Sequence[str]) -> list[str]:
    """The network's outputs, in order."""
    return [*(f"{part}-{tag}" for part in "BI" for tag in tags), OUTSIDE]


def chunk(labels: Sequence[dict[str, float]]) -> Iterator[Span]:
    """Each word's IOB labels, with their probabilities, as N-grams. An I without a B is ignored."""
    for start, own in enumerate(labels):
        for tag in (label.removeprefix("B-") for label in own if label.startswith("B-")):
            end = start + 1
            while end < len(labels) and f"I-{tag}" in labels[end]:
                end += 1
            yield Span(start, end, tag, own[f"B-{tag}"])


class _BiLstm(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.dropout, self.width = shape.dropout, 2 * shape.recurrent
        self.onward, self.back = (
            nn.LSTM(shape.dense, shape.recurrent, batch_first=True) for _ in range(2)
        )

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        # Reversing each document within its padding is far faster on a CPU than packed sequences.
        places = torch.arange(words.shape[1], device=words.device)
        mirrored = torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places)
        reverse = torch.arange(len(words), device=words.device)[:, None], mirrored
        back = self._run(self.back, words[reverse])[reverse]
        return torch.cat([self._run(self.onward, words), back], dim=2)

    def _run(self, lstm: nn.LSTM, words: Tensor) -> Tensor:
        """Gal's dropout hides the same recurrent units at each step: columns of the weights."""
        kept = functional.dropout(words.new_ones(lstm.hidden_size), self.dropout, self.training)
        weights = {"weight_hh_l0": lstm.get_parameter("weight_hh_l0") * kept}
        states: Tensor = functional_call(lstm, weights, (words,))[0]
        return states


class _Feedforward(nn.Module):
    """As wide as it takes to give the network as many parameters as it has with the LSTM."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        in_lstm = 2 * 4 * shape.recurrent * (shape.dense + shape.recurrent + 2)
        after_lstm = 2 * shape.recurrent * shape.dense
        self.width = round((in_lstm + after_lstm) / (2 * shape.dense + 1))
        self.dense = _dense(shape.dense, self.width)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        mixed: Tensor = self.dense(words)
        return mixed


def _dense(inputs: int, width: int) -> nn.Sequential:
    layer = nn.Linear(inputs, width)
    # With torch's smaller default, little of the input gets through four such layers.
    nn.init.kaiming_uniform_(layer.weight, nonlinearity="relu")
    return nn.Sequential(layer, nn.ReLU())


def _two_dense(inputs: int, width: int) -> nn.Sequential:
    return nn.Sequential(_dense(inputs, width), _dense(width, width))


class WordTagger(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, shape: Shape, tags: Sequence[str], buckets: Buckets) -> None:
        super().__init__()
        self.shape, self.tags, self.buckets = shape, tags, buckets
        self.register_buffer("mean", torch.zeros(len(NUMBERS)))
        self.register_buffer("deviation", torch.ones(len(NUMBERS)))
        self.embedding = nn.Embedding(buckets.row_count, shape.embedding, UNSEEN, sparse=True)
        self.before = _two_dense(shape.embedding + len(NUMBERS), shape.dense)
        self.context = _BiLstm(shape) if shape.has_lstm else _Feedforward(shape)
        self.after = _two_dense(self.context.width, shape.dense)
        self.out = nn.Linear(shape.dense, len(iob_labels(tags)))
        with torch.no_grad():
            # A rare word stays near the unseen ones, and few words have any one label.
            self.embedding.weight.mul_(0.01)
            self.out.bias[:-1] = -5

    def forward(self, documents: Sequence[Words]) -> Tensor:
        """The logits of `iob_labels`, with a row for each word of one document after another."""
        device = self.mean.device
        numbers = torch.from_numpy(np.vstack([each.numbers for each in documents])).to(device)
        embedded = torch.cat([self._embed(each.hashes) for each in documents])
        words = self.before(torch.cat([embedded, (numbers - self.mean) / self.deviation], dim=1))
        counts = [len(each.hashes) for each in documents]
        lengths = torch.tensor(counts, device=device)
        padded = self.context(pad_sequence(list(words.split(counts)), batch_first=True), lengths)
        is_word = torch.arange(max(counts), device=device) < lengths[:, None]
        logits: Tensor = self.out(self.after(padded[is_word]))
        return logits

    def _embed(self, hashes: Hashes) -> Tensor:
        """Gal's dropout hides a word wherever it stands in the document."""
        rows = torch.from_numpy(self.buckets.rows(hashes)).to(self.mean.device)
        words, places = rows.unique(return_inverse=True)  # type: ignore[no-untyped-call]
        kept = functional.dropout(
            self.mean.new_ones(len(words), 1), self.shape.dropout, self.training
        )
        embedded: Tensor = (self.embedding(words) * kept)[places]
        return embedded

    @torch.inference_mode()
    def classify(self, features: Features) -> Tagging:
        if not features.tokens:
            return tagging_of((), 0)
        found = self([Words.of(features)]).sigmoid().numpy()
        # A word takes its likeliest label, as in the paper, and any other that is likelier than
        # not: "$9.00" may be the currency, the total and the amount due.
        is_chosen = (found == found.max(axis=1, keepdims=True)) | (found > 0.5)
        names = iob_labels(self.tags)
        labels: list[dict[str, float]] = [{} for _ in found]
        for word, column in np.argwhere(is_chosen):
            labels[word][names[column]] = found[word, column]
        return tagging_of(chunk(labels), len(labels))

    def nearest_words(self, word: str, among: Sequence[str], count: int = 2) -> list[str]:
        """The closest by the cosine of their embeddings, as in the paper's Table IV."""
        others = [each for each in among if each != word]
        rows = torch.from_numpy(self.buckets.rows(hash_texts([word, *others])))
        vectors = self.embedding.weight.detach()[rows]
        nearness = functional.cosine_similarity(vectors[:1], vectors[1:])
        return [others[at] for at in nearness.argsort(descending=True)[:count]]

    def save(self, path: Path) -> None:
        arrays = {name: tensor.numpy() for name, tensor in self.state_dict().items()}
        about = {"shape": asdict(self.shape), "tags": self.tags, "buckets": self.buckets.count}
        storage.write(path, arrays | {"seen": self.buckets.seen}, **about)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, about = storage.read(path)
        model = cls(
            Shape(**about["shape"]), about["tags"], Buckets(about["buckets"], arrays["seen"])
        )
        model.load_state_dict({name: torch.from_numpy(arrays[name]) for name in model.state_dict()})
        return model.eval()
