"""Fine-tune the shipped transformer: gently as a whole, and boldly in the words that are new."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

import numpy as np
import torch

from extraction.classifiers import SHIPPED_WEIGHTS
from extraction.classifiers.transformer import LayoutTransformer
from extraction.features.geometry import Indices
from extraction.features.spelling import BUCKETS
from training import fitting
from training.examples import Sample, examples_of
from training.systems import OnProgress

# The share of the usual learning rates, and the most by which a new word's exceeds that.
PACE, NEW_WORD_PACE = 0.2, 30
_WARM_UP_STEPS = 10
# Batches are made of windows of like size, so a larger pool would fill them with repeats.
_POOL = 200


def fine_tuned(
    accepted: Sequence[Sample], generated: Sequence[Sample], looks: int, on_progress: OnProgress
) -> LayoutTransformer:
    """Always from the shipped weights, so that an accept that was undone leaves no trace."""
    torch.manual_seed(0)
    model = LayoutTransformer.load(SHIPPED_WEIGHTS)
    samples = [*islice(cycle(accepted), looks), *generated]
    Random(0).shuffle(samples)
    fitting.fit(
        model,
        (examples_of(each.features, each.labels) for each in samples),
        len(samples),
        lambda done, loss: on_progress(done / len(samples), loss),
        pace=PACE,
        pool_size=_POOL,
        warm_up=_WARM_UP_STEPS,
        piece_paces=_piece_paces(accepted, generated),
    )
    return model


def _piece_paces(accepted: Sequence[Sample], generated: Sequence[Sample]) -> torch.Tensor:
    """A piece of a word is new as far as several accepted invoices have it and few generated do."""
    counts = _invoices_with_each_piece(accepted)
    here, there = counts / len(accepted), _invoices_with_each_piece(generated) / len(generated)
    is_new = np.square(here / np.maximum(here + there, 1e-9))
    recurs = np.maximum(counts - 1, 0) / (counts + 1)
    return torch.from_numpy(1 + NEW_WORD_PACE * is_new * recurs).float()


def _invoices_with_each_piece(samples: Sequence[Sample]) -> Indices:
    counts = np.zeros(BUCKETS, np.int64)
    for sample in samples:
        pieces = [window.pieces for window in sample.features.windows]
        if pieces:
            counts[np.unique(np.concatenate(pieces))] += 1
    return counts
