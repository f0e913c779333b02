"""Whether a new version has proved itself, and how sure it must be to say `confident`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from extraction.classifiers import Classifier
from extraction.invoice import Invoice
from extraction.postprocess import postprocess
from extraction.serving import Serving, sureness
from training.answers import AnswerKey
from training.evaluation import Scores, cross_entropy, score
from training.examples import Sample

MOST_LOSS_ON_GENERATED = 0.01
# The share of confident invoices that may be wrong is the last model's, within these bounds.
# Accepted values have slips of their own, which count against any model.
STRICTEST, LOOSEST = 0.02, 0.1
_FEWEST_CONFIDENT = 5
_NEVER = 2.0


class Exam(NamedTuple):
    sample: Sample
    key: AnswerKey


@dataclass(frozen=True)
class Result:
    """What a model made of one set of invoices."""

    readings: list[tuple[AnswerKey, Invoice]]
    loss: float

    @cached_property
    def scores(self) -> Scores:
        return score(self.readings)

    def calibrated(self, model: Serving) -> "Result":
        return replace(
            self, readings=[(key, model.calibrated(each)) for key, each in self.readings]
        )

    def to_json(self) -> dict[str, object]:
        return {**self.scores.to_json(), "loss": round(self.loss, 3)}


class Results(NamedTuple):
    holdout: Result
    generated: Result

    def to_json(self, model: Serving) -> dict[str, object]:
        return {name: each.calibrated(model).to_json() for name, each in self._asdict().items()}


def sit(classifier: Classifier, exams: Iterable[Exam]) -> Result:
    readings, losses = [], []
    for sample, key in exams:
        tagging = classifier.classify(sample.features)
        readings.append((key, postprocess(sample.features, tagging)))
        losses.append(cross_entropy(tagging.inside, sample.labels))
    return Result(readings, fmean(losses))


def judge(new: Results, old: Results) -> tuple[bool, str]:
    """Whether to promote, and the reason."""
    (held, made), (held_before, made_before) = (
        [each.scores.micro().f1 for each in results] for results in (new, old)
    )
    figures = (
        f"Header F1 went from {held_before:.3f} to {held:.3f} on the holdout, "
        f"and from {made_before:.3f} to {made:.3f} on generated invoices."
    )
    if (held, -new.holdout.loss) <= (held_before, -old.holdout.loss):
        return False, f"It gains nothing on the holdout. {figures}"
    if round(made_before - made, 6) > MOST_LOSS_ON_GENERATED:
        return (
            False,
            f"It loses more than {MOST_LOSS_ON_GENERATED} on generated invoices. {figures}",
        )
    return True, figures if held > held_before else f"{figures} Its loss on the holdout is lower."


def least_sureness(results: Results, before: Iterable[Scores]) -> float:
    """The lowest bar above which `confident` is wrong no more often than before, on each set."""
    sets = [_confident(each) for each in results]
    shares = (each.confident_wrong / max(each.confident, 1) for each in before)
    allowed = [min(max(share, STRICTEST), LOOSEST) for share in shares]
    for bar in sorted({0.0, *(sure for each in sets for sure, _ in each)}):
        passing = [[wrong for sure, wrong in each if sure >= bar] for each in sets]
        if sum(map(len, passing)) >= _FEWEST_CONFIDENT and all(
            sum(each) <= most * len(each) for each, most in zip(passing, allowed, strict=True)
        ):
            return bar
    return _NEVER


def _confident(result: Result) -> list[tuple[float, int]]:
    """For each confident reading, its sureness and whether it is wrong."""
    return [
        (sureness(invoice), score([(key, invoice)]).confident_wrong)
        for key, invoice in result.readings
        if invoice.confident
    ]
