"""Fit the layout transformer to examples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from extraction.classifiers.batch import Batch, collate
from extraction.classifiers.transformer import LayoutTransformer
from extraction.fields import CLOUDSCAN_FIELDS
from extraction.tags import TAGS
from training.examples import BEGINS, OUTSIDE, UNKNOWN, Example
from training.optimizer import Optimizer

# A step takes several batches, each of windows of like size, so that little is padding and all
# of a batch stays in the processor's cache.
CELLS_PER_BATCH, BATCHES_PER_STEP = 480, 4
INVOICES_PER_POOL = 400
WARM_UP_STEPS = 60
# The share of the run, at its end, over which the learning rates fall to nothing.
COOL_DOWN = 0.6

PIECE_DROPOUT, WORD_DROPOUT, NUMBER_DROPOUT = 0.1, 0.04, 0.04


def _tag_weight(tag: str) -> float:
    """Tags that cover many words would drown out those that cover one."""
    if tag in CLOUDSCAN_FIELDS and tag != "currency":
        return 2
    wordy = ("description", "street", "terms", "currency")
    return 0.3 if tag.endswith(wordy) or tag.startswith(("category", "payment_method")) else 1


_TAG_WEIGHTS = torch.tensor([_tag_weight(tag) for tag in TAGS])


def fit(
    model: LayoutTransformer,
    invoices: Iterable[list[Example]],
    count: int,
    on_step: Callable[[int, float], None],
    *,
    pace: float = 1,
    pool_size: int = INVOICES_PER_POOL,
    warm_up: int = WARM_UP_STEPS,
    piece_paces: Tensor | None = None,
) -> None:
    """Learn from `count` invoices. `on_step` hears how many are done, and the loss per window."""
    torch.set_flush_denormal(True)
    optimizer, random = Optimizer(model, piece_paces), Random(0)
    source = islice(invoices, count)
    done, steps = 0.0, 0
    while pool := list(islice(source, pool_size)):
        batches = list(_batches([example for invoice in pool for example in invoice]))
        random.shuffle(batches)
        for start in range(0, len(batches), BATCHES_PER_STEP):
            step, steps = batches[start : start + BATCHES_PER_STEP], steps + 1
            total = 0.0
            for examples in step:
                batch_loss = loss(model, examples, dropout=True)
                (batch_loss / 16).backward()  # type: ignore[no-untyped-call]
                total += batch_loss.item()
            optimizer.step(pace * min(1, steps / warm_up, (1 - done / count) / COOL_DOWN))
            done += len(pool) * len(step) / len(batches)
            on_step(round(done), total / sum(map(len, step)))


def loss(model: LayoutTransformer, examples: Sequence[Example], dropout: bool = False) -> Tensor:
    batch = collate([example.window for example in examples])
    labels = torch.from_numpy(np.concatenate([example.labels for example in examples]))
    inside, begins = model(_with_dropout(batch) if dropout else batch)
    is_inside = labels > OUTSIDE
    return binary_cross_entropy_with_logits(
        inside, is_inside.float(), _TAG_WEIGHTS * (labels != UNKNOWN), reduction="sum"
    ) + binary_cross_entropy_with_logits(
        begins[is_inside], (labels[is_inside] == BEGINS).float(), reduction="sum"
    )


def _batches(examples: list[Example]) -> Iterator[list[Example]]:
    batch: list[Example] = []
    for example in sorted(examples, key=lambda each: len(each.window.cells.starts)):
        if batch and (len(batch) + 1) * len(example.window.cells.starts) > CELLS_PER_BATCH:
            yield batch
            batch = []
        batch.append(example)
    if batch:
        yield batch


def _with_dropout(batch: Batch) -> Batch:
    """Hide some words and features, because real invoices have words that no example had."""
    offsets = batch.piece_offsets
    counts = offsets.diff(append=torch.tensor([len(batch.pieces)]))
    kept = (torch.rand(len(offsets)) > WORD_DROPOUT).repeat_interleave(counts)
    kept &= torch.rand(len(kept)) > PIECE_DROPOUT
    kept[offsets] = True
    numbers = batch.numbers * (torch.rand(batch.numbers.shape) > NUMBER_DROPOUT)
    return replace(batch, piece_weights=batch.piece_weights * kept, numbers=numbers)
