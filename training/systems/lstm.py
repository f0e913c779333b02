"""Fit the CloudScan paper's word tagger with Adam, until it stops gaining on the validation set."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from extraction.classifiers.hashing import Buckets
from extraction.classifiers.lstm import Shape, Words, WordTagger
from extraction.tags import TAG_INDEX
from training.evaluation import Count
from training.examples import BEGINS, INSIDE, OUTSIDE, UNKNOWN, Sample
from training.systems import CannotFitError, Job, taught_tags

# A batch shrinks until an epoch has this many steps, or a small corpus would hardly be learnt.
STEPS_PER_EPOCH = 100
# A batch goes through the network in parts of like lengths, so that little is padding.
_PART = 8


@dataclass(frozen=True)
class Settings:
    buckets: int = 2**18
    embedding: int = 500
    dense: int = 600
    recurrent: int = 400
    dropout: float = 0.5
    rate: float = 0.001
    batch: int = 96
    patience: int = 5
    epochs: int = 100
    most_words: int = 1000


class _Invoice(NamedTuple):
    words: Words
    # For each word and each of `iob_labels`.
    targets: NDArray[np.bool_]
    is_known: NDArray[np.bool_]


def fit(job: Job, settings: Settings) -> WordTagger:
    torch.manual_seed(job.seed)
    torch.set_flush_denormal(True)
    random, tags = Random(job.seed), taught_tags(job.training)
    training, validation = _invoices(job, tags, settings.most_words, random)
    model = _new_model(job.name == "lstm", tags, training, settings)
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    dense = [each for each in model.parameters() if each is not model.embedding.weight]
    optimizers = (
        torch.optim.Adam(dense, settings.rate, fused=True),
        torch.optim.SparseAdam([model.embedding.weight], settings.rate),
    )
    size = min(settings.batch, math.ceil(len(training) / STEPS_PER_EPOCH))
    best_score, best_epoch, best = (0.0, -math.inf), 0, deepcopy(model.state_dict())
    for epoch in range(settings.epochs):
        model.train()
        random.shuffle(training)
        for start in range(0, len(training), size):
            batch, total = training[start : start + size], 0.0
            for part in _outputs(model, batch):
                loss = binary_cross_entropy_with_logits(*part, reduction="sum")
                (loss / size).backward()  # type: ignore[no-untyped-call]
                total += loss.item()
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            job.on_progress((epoch + start / len(training)) / settings.epochs, total / len(batch))
        if (score := _score(model.eval(), validation)) > best_score:
            best_score, best_epoch, best = score, epoch, deepcopy(model.state_dict())
        elif epoch - best_epoch >= settings.patience:
            break
    model.load_state_dict(best)
    job.on_progress(1, None)
    return model.cpu()


def _invoices(
    job: Job, tags: Sequence[str], most_words: int, random: Random
) -> tuple[list[_Invoice], list[_Invoice]]:
    """Those to train on, and those that say when to stop: a tenth, if the job names none."""

    def prepared(samples: Sequence[Sample]) -> Iterator[_Invoice]:
        for sample in samples:
            job.on_progress(0, None)
            yield _prepare(sample, tags)

    training = list(prepared([each for each in job.training if len(each.labels) <= most_words]))
    if not training:
        raise CannotFitError(f"Every invoice has more than {most_words} words: too many to learn.")
    if job.validation:
        return training, list(prepared(job.validation))
    random.shuffle(training)
    kept_back = len(training) // 10
    return training[kept_back:], training[: kept_back or None]


def _prepare(sample: Sample, tags: Sequence[str]) -> _Invoice:
    labels = sample.labels[:, [TAG_INDEX[tag] for tag in tags]]
    is_known, has_tag = labels != UNKNOWN, (labels > OUTSIDE).any(axis=1)
    return _Invoice(
        Words.of(sample.features),
        np.column_stack([labels == BEGINS, labels == INSIDE, ~has_tag]),
        np.column_stack([is_known, is_known, has_tag | is_known.all(axis=1)]),
    )


def _new_model(
    has_lstm: bool, tags: Sequence[str], training: Sequence[_Invoice], settings: Settings
) -> WordTagger:
    shape = Shape(
        settings.embedding, settings.dense, settings.recurrent, settings.dropout, has_lstm
    )
    buckets = Buckets.met_in(settings.buckets, (each.words.hashes for each in training))
    model = WordTagger(shape, tags, buckets)
    numbers = torch.from_numpy(np.vstack([each.words.numbers for each in training]))
    deviation, model.mean = torch.std_mean(numbers, dim=0, correction=0)
    model.deviation = torch.where(deviation > 1e-4, deviation, 1)
    return model


@torch.no_grad()
def _score(model: WordTagger, invoices: Sequence[_Invoice]) -> tuple[float, float]:
    """F1 over B and I labels, then the loss negated. The loss alone turns while F1 still rises."""
    count, loss = Count(), 0.0
    for logits, targets, is_known in _outputs(model, invoices):
        loss += binary_cross_entropy_with_logits(logits, targets, is_known, reduction="sum").item()
        wanted, given = targets[:, :-1], ((logits > 0) * is_known)[:, :-1]
        count += Count(*(int(each.sum()) for each in (wanted, given, wanted * given)))
    return count.f1, -loss


def _outputs(
    model: WordTagger, invoices: Sequence[_Invoice]
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Logits, targets and which of them are known, for a few invoices at a time."""
    by_length = sorted(invoices, key=lambda each: len(each.targets))
    for start in range(0, len(by_length), _PART):
        words, *labels = zip(*by_length[start : start + _PART], strict=True)
        logits = model(words)
        targets, is_known = (torch.from_numpy(np.vstack(each)).to(logits) for each in labels)
        yield logits, targets, is_known
