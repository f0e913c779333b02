"""The CloudScan paper's baseline: logistic regression on hashed N-gram features."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from extraction.classifiers import Tagging, storage
from extraction.classifiers.hashing import Buckets, Hashes, combine, hash_texts
from extraction.classifiers.spans import Span, tagging_of
from extraction.features import Features
from extraction.features.geometry import Floats
from extraction.features.ngrams import LONGEST
from extraction.features.table_v import NUMBERS, TEXTS, Table, tabulate
from extraction.postprocess.candidates import FAINT

# Few N-grams are any one field, and training starts better for knowing it.
PRIOR_LOGIT = -6
# A number is hashed as its value to two decimal places.
_STEPS = 100
_NAMES = hash_texts(
    f"{whose} {name}"
    for whose in ("own", "left", "right", "top", "bottom")
    for name in TEXTS + NUMBERS
)
_NO_NEIGHBOUR = np.full(len(TEXTS + NUMBERS), 2**32 - 1, np.uint32)


def hash_features(table: Table) -> Hashes:
    """For each N-gram, the hashes of its own features and of its four neighbours'."""
    texts = hash_texts(text for row in table.texts for text in row).reshape(-1, len(TEXTS))
    numbers = np.rint(table.numbers * _STEPS).astype(np.int64).astype(np.uint32)
    # `NOBODY` is -1, and so picks the last row.
    values = np.vstack([np.hstack([texts, numbers]), _NO_NEIGHBOUR])
    whose = np.column_stack([np.arange(len(texts)), table.neighbours])
    return combine(_NAMES, values[whose].reshape(-1, len(_NAMES)))


def binary_vectors(columns: NDArray[np.integer], width: int) -> "csr_array[np.float32]":
    """A row for each row of `columns`, with a 1 in each column that it names."""
    starts = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    ones = np.ones(columns.size, np.float32)
    return csr_array((ones, columns.ravel().astype(np.int32), starts), (len(columns), width))


def probabilities(vectors: "csr_array[np.float32]", weights: Floats) -> Floats:
    result: Floats = expit(vectors @ weights + PRIOR_LOGIT)
    return result


@dataclass(frozen=True)
class Logistic:
    tags: Sequence[str]
    buckets: Buckets
    # A row for each of the buckets' rows, and a column for each tag.
    weights: Floats

    def classify(self, features: Features) -> Tagging:
        table = tabulate(features, LONGEST)
        vectors = binary_vectors(self.buckets.rows(hash_features(table)), len(self.weights))
        found = probabilities(vectors, self.weights)
        spans = (
            Span(table.ngrams[row].start, table.ngrams[row].end, self.tags[at], found[row, at])
            for row, at in np.argwhere(found >= FAINT)
        )
        return tagging_of(spans, len(features.tokens))

    def save(self, path: Path) -> None:
        arrays: storage.Arrays = {
            "seen": self.buckets.seen,
            "weights": self.weights.astype(np.float16),
        }
        storage.write(path, arrays, tags=self.tags, buckets=self.buckets.count)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, about = storage.read(path)
        buckets = Buckets(about["buckets"], arrays["seen"])
        return cls(about["tags"], buckets, arrays["weights"].astype(np.float32))
