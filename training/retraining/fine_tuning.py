"""Fine-tune the shipped transformer: gently as a whole, and boldly in the words that are new."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import cycle, islice
from random import Random

import numpy as np
import torch

from extraction.classifiers import SHIPPED_WEIGHTS
from extraction.classifiers.transformer import LayoutTransformer
from extraction.features.geometry import Indices
from extraction.features.spelling import BUCKETS
from extraction.fields import FIELDS
from extraction.tags import TAG_INDEX
from training import fitting
from training.examples import BEGINS, OUTSIDE, UNKNOWN, Sample, examples_of
from training.systems import OnProgress

# The share of the usual learning rates, and the most by which a new word's exceeds that.
PACE, NEW_WORD_PACE = 0.08, 70
# Going only this far towards the fitted weights keeps most of the gain, and forgets far less.
STRIDE = 0.6
_WARM_UP_STEPS = 10
# Batches are made of windows of like size, so a larger pool would fill them with repeats.
_POOL = 200
_BELIEVED = 0.3
_HEADER_COLUMNS = [TAG_INDEX[name] for name in FIELDS if name in TAG_INDEX]


def fine_tuned(
    accepted: Sequence[Sample], generated: Sequence[Sample], looks: int, on_progress: OnProgress
) -> LayoutTransformer:
    """Always from the shipped weights, so that an accept that was undone leaves no trace."""
    torch.manual_seed(0)
    shipped = LayoutTransformer.load(SHIPPED_WEIGHTS)
    model = deepcopy(shipped)
    sifted = [_without_coincidences(each, shipped) for each in accepted]
    samples = [*islice(cycle(sifted), looks), *generated]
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
    for fitted, start in zip(model.parameters(), shipped.parameters(), strict=True):
        fitted.data.lerp_(start.data, 1 - STRIDE)
    return model


def _without_coincidences(sample: Sample, model: LayoutTransformer) -> Sample:
    """A value is labelled wherever it stands, even as a line's amount that equals the total.

    Where the model believes in one of a field's places, those that it doubts are left unknown.
    """
    labels, inside = sample.labels.copy(), model.classify(sample.features).inside
    for column in _HEADER_COLUMNS:
        tokens = np.flatnonzero(labels[:, column] > OUTSIDE)
        places = np.split(tokens, np.flatnonzero(labels[tokens, column] == BEGINS))[1:]
        beliefs = [inside[place, column].mean() for place in places]
        for place, belief in zip(places, beliefs, strict=True):
            if belief < _BELIEVED <= max(beliefs):
                labels[place, column] = UNKNOWN
    return Sample(sample.features, labels)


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
