"""Fit the CloudScan paper's baseline by stochastic gradient descent."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.classifiers.hashing import Buckets, Hashes
from extraction.classifiers.logistic import Logistic, binary_vectors, hash_features, probabilities
from extraction.features.ngrams import LONGEST, NGram
from extraction.features.table_v import tabulate
from extraction.tags import TAG_INDEX
from training.evaluation import cross_entropy
from training.examples import BEGINS, INSIDE, OUTSIDE, UNKNOWN, Labels, Sample
from training.systems import Job, taught_tags

# Of all the work.
_PREPARING = 0.2


@dataclass(frozen=True)
class Settings:
    buckets: int = 2**22
    epochs: int = 10
    rate: float = 0.1


class _Invoice(NamedTuple):
    """A step touches only the weights of one invoice's distinct `hashes`."""

    hashes: Hashes
    # For each N-gram, the places of its features among the hashes.
    columns: NDArray[np.integer]
    targets: Labels


def fit(job: Job, settings: Settings) -> Logistic:
    tags, invoices = taught_tags(job.training), []
    for sample in job.training:
        invoices.append(_prepare(sample, tags, settings.buckets))
        job.on_progress(_PREPARING * len(invoices) / len(job.training), None)
    buckets = Buckets.met_in(settings.buckets, (each.hashes for each in invoices))
    weights, squares = np.zeros((2, buckets.row_count, len(tags)), np.float32)
    random = Random(job.seed)
    steps = [
        each for _ in range(settings.epochs) for each in random.sample(invoices, len(invoices))
    ]
    for done, (hashes, columns, targets) in enumerate(steps, 1):
        rows, vectors = buckets.rows(hashes), binary_vectors(columns, len(hashes))
        used = weights[rows]
        found = probabilities(vectors, used)
        gradient = vectors.T @ ((found - (targets > OUTSIDE)) * (targets != UNKNOWN))
        # Adagrad: a feature that most N-grams have needs smaller steps than a rare word.
        squares[rows] = summed = squares[rows] + np.square(gradient)
        weights[rows] = used - settings.rate * gradient / (np.sqrt(summed) + 1)
        job.on_progress(
            1 - (1 - _PREPARING) * (1 - done / len(steps)), cross_entropy(found, targets)
        )
    return Logistic(tags, buckets, weights)


def _prepare(sample: Sample, tags: Sequence[str], buckets: int) -> _Invoice:
    table = tabulate(sample.features, LONGEST)
    features = hash_features(table) % np.uint32(buckets)
    hashes, columns = np.unique(features, return_inverse=True)
    targets = ngram_labels(sample, table.ngrams)[:, [TAG_INDEX[tag] for tag in tags]]
    small = columns.reshape(features.shape).astype(np.min_scalar_type(len(hashes)))
    return _Invoice(hashes, small, targets)


def ngram_labels(sample: Sample, ngrams: Sequence[NGram]) -> Labels:
    """`INSIDE` for an N-gram that is a whole value, or as much of one as an N-gram can hold."""
    labels = sample.labels
    first, last = np.array([(each.start, each.end - 1) for each in ngrams]).T
    phrases = np.array([token.phrase for token in sample.features.tokens])
    goes_on = (labels == INSIDE) & (np.diff(phrases, prepend=-1) == 0)[:, None]
    goes_on = np.pad(goes_on, ((0, 1), (0, 0)))
    # A short N-gram repeats its last token.
    tokens = labels[np.minimum(first[:, None] + np.arange(LONGEST), last[:, None])]
    begun = (labels == BEGINS).cumsum(axis=0)
    is_part = (tokens > OUTSIDE).all(axis=1) & (begun[first] == begun[last])
    is_whole = ~goes_on[first] & ~goes_on[last + 1]
    is_value = is_part & (is_whole | (last - first + 1 == LONGEST)[:, None])
    is_unknown = (tokens == UNKNOWN).any(axis=1) & (tokens != OUTSIDE).all(axis=1)
    return np.select([is_value, is_unknown], [INSIDE, UNKNOWN], OUTSIDE).astype(np.int8)
