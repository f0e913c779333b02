"""Fit a layout transformer on a fixed set of samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import torch

from extraction.classifiers.transformer import LayoutTransformer, Size
from training import fitting
from training.examples import Example, examples_of
from training.systems import Job


@dataclass(frozen=True)
class Settings:
    # Passes over the samples end after whichever of these comes first.
    epochs: int = 30
    invoices: int = 20_000
    # The share of the usual learning rates.
    pace: float = 1.0


def fit(job: Job, settings: Settings) -> LayoutTransformer:
    torch.manual_seed(job.seed)
    model = LayoutTransformer(Size())
    invoices = [examples_of(each.features, each.labels) for each in job.training]
    count = min(settings.epochs * len(invoices), settings.invoices)
    fitting.fit(
        model,
        _passes(invoices, Random(job.seed)),
        count,
        lambda done, loss: job.on_progress(done / count, loss),
        pace=settings.pace,
        # Batches are made of windows of like size, so a larger pool would fill them with repeats.
        pool_size=min(len(invoices), fitting.INVOICES_PER_POOL),
    )
    return model


def _passes(invoices: list[list[Example]], random: Random) -> Iterator[list[Example]]:
    while True:
        yield from random.sample(invoices, len(invoices))
