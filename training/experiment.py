"""The papers' experiments: split the invoices, fit a classifier, and score the whole system."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, Literal

import numpy as np

from extraction.classifiers import Tagging
from extraction.classifiers.fragments import FragmentClassifier
from extraction.classifiers.lstm import WordTagger
from extraction.classifiers.registry import Model, load
from extraction.postprocess import postprocess
from training.corpora import Case
from training.evaluation import evaluate, macro_f1, score
from training.examples import BEGINS, OUTSIDE, Sample
from training.labelling import label
from training.systems import CannotFitError, OnProgress, fit
from training.systems.fragments import count_fragments

Split = Literal["random", "sender"]
Report = dict[str, Any]

VALIDATION_SHARE, TEST_SHARE = 0.1, 0.2
# The first column of the CloudScan paper's Table IV.
PROBES = ("EUR", "$", "Total", "Number", "Number:", "London", "Brutto", "Phone:")
# A rarer word's embedding is mostly chance.
_LEAST_OCCURRENCES = 5


def split(cases: Sequence[Case], by: Split, seed: int) -> tuple[list[Case], list[Case], list[Case]]:
    """Training, validation and test: 70, 10 and 20 percent of the invoices, or of the senders."""
    units = [each.sender if by == "sender" else str(index) for index, each in enumerate(cases)]
    shuffled = Random(seed).sample(sorted(set(units)), len(set(units)))
    if len(shuffled) < 3:
        what = "senders" if by == "sender" else "invoices"
        raise CannotFitError(f"A split needs at least 3 {what}, and there are {len(shuffled)}.")
    tested, validated = (
        max(round(len(shuffled) * each), 1) for each in (TEST_SHARE, VALIDATION_SHARE)
    )

    def among(chosen: Sequence[str]) -> list[Case]:
        wanted = set(chosen)
        return [each for each, unit in zip(cases, units, strict=True) if unit in wanted]

    test, rest = shuffled[:tested], shuffled[tested:]
    return among(rest[validated:]), among(rest[:validated]), among(test)


def ceiling(cases: Sequence[Case]) -> Report:
    """Algorithm 1's labels in place of a classifier's. As in the paper, on all documents."""

    def tagging(case: Case) -> Tagging:
        labels = label(case.features, case.key).labels
        return Tagging((labels > OUTSIDE).astype(np.float32), (labels == BEGINS).astype(np.float32))

    return score((each.key, postprocess(each.features, tagging(each))) for each in cases).to_json()


def run(
    name: str,
    cases: Sequence[Case],
    by: Split,
    *,
    settings: Mapping[str, float],
    seed: int,
    on_progress: OnProgress,
) -> Report:
    training, validation, test = split(cases, by, seed)
    samples, validation_samples = _labelled(training), _labelled(validation)
    started = process_time()
    model = fit(
        name, samples, validation_samples, settings=settings, seed=seed, on_progress=on_progress
    )
    fit_seconds = process_time() - started
    model, size = _as_served(name, model)
    started = process_time()
    scores = evaluate(model, ((each.features, each.key) for each in test))
    report = {
        "training": len(training),
        "validation": len(validation),
        "fit_cpu_seconds": round(fit_seconds, 1),
        "cpu_ms_per_document": round((process_time() - started) / len(test) * 1000, 1),
        "model_bytes": size,
        **scores.to_json(),
    }
    if isinstance(model, FragmentClassifier):
        counts = count_fragments(model, _labelled(test))
        report["fragment_macro_f1"] = round(macro_f1(counts.values()), 4)
        report["fragments"] = {each: count.to_json() for each, count in counts.items()}
    if isinstance(model, WordTagger):
        report["nearest_words"] = _nearest_words(model, training)
    return report


def _labelled(cases: Sequence[Case]) -> list[Sample]:
    return [label(each.features, each.key) for each in cases]


def _as_served(name: str, model: Model) -> tuple[Model, int]:
    """The model as it comes back from its file, and the size of that file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.safetensors")
        model.save(path)
        return load(name, path), path.stat().st_size


def _nearest_words(model: WordTagger, training: Sequence[Case]) -> dict[str, list[str]]:
    counts = Counter(token.text for each in training for token in each.features.tokens)
    common = [word for word, count in counts.items() if count >= _LEAST_OCCURRENCES]
    return {word: model.nearest_words(word, common) for word in PROBES if word in common}
