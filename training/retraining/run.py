"""A retrain, from the accepted invoices to a version that serves or does not."""

import logging
import os
import socket
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.models import ModelVersion, name_of
from extraction.serving import Serving, pack, serving, store, unpack
from review.models import Acceptance
from training.accepted import case_of, label_and_note
from training.answers import AnswerKey
from training.examples import generated_sample
from training.generator import generate
from training.models import Retrain
from training.retraining.credibility import Accepted, doubt
from training.retraining.progress import EndedError, Listener, Progress, signs_of_life
from training.retraining.recipe import EFFORTS, new_model
from training.retraining.verdict import Exam, Results, judge, least_sureness, sit
from training.systems import CannotFitError
from training.vouched import HELD_OUT, fingerprint, vouched

FEWEST_TRAINING, FEWEST_HOLDOUT = 10, 5
# The newest are taken, which bounds the time and the memory.
MOST_TRAINING, MOST_HOLDOUT = 2_000, 500
_FIRST_EXAM_SEED = 3 * 10**9

logger = logging.getLogger(__name__)


class _Exams(NamedTuple):
    holdout: list[Exam]
    generated: list[Exam]


def run(retrain_id: int, listener: Listener = lambda share, message: None) -> None:
    """Safe to repeat: only the first call finds the retrain queued."""
    queued = Retrain.objects.filter(pk=retrain_id, status=Retrain.Status.QUEUED)
    here = {"host": socket.gethostname(), "pid": os.getpid(), "seen_at": timezone.now()}
    if not queued.update(status=Retrain.Status.RUNNING, fingerprint=fingerprint(), **here):
        return
    retrain = Retrain.objects.get(pk=retrain_id)
    try:
        with signs_of_life(retrain):
            _retrain(retrain, Progress(retrain, listener))
    except EndedError:
        logger.info("%s was cancelled", retrain)
    except CannotFitError as error:
        retrain.end(Retrain.Status.SKIPPED, str(error))
    except Exception as error:
        logger.exception("%s failed", retrain)
        retrain.end(Retrain.Status.FAILED, f"It failed, and the server's log says more: {error}")


def _retrain(retrain: Retrain, progress: Progress) -> None:
    effort = EFFORTS[retrain.effort]
    training, holdout = _training_and_holdout(progress)
    samples = [each.exam.sample for each in training]
    weights = pack(new_model(retrain.classifier, samples, effort, progress))

    seeds = range(_FIRST_EXAM_SEED, _FIRST_EXAM_SEED + effort.exams)
    generated = map(_generated, progress.over(seeds, "Generating invoices to score", 0.88))
    exams = _Exams([each.exam for each in holdout], list(generated))
    # What is scored is what workers would load, with its weights rounded as in the file.
    new, old = Serving(unpack(retrain.classifier, weights)), serving()
    results = _results(new, exams, progress, "Scoring the new version", 0.94)
    rivals = _results(old, exams, progress, "Scoring the serving model", 1)

    is_better, reason = judge(results, rivals)
    if why_not := doubt([*training, *holdout]):
        is_better, reason = False, f"{why_not} {reason}"
    progress.begin("Saving the new version", 1)
    version = store(retrain.classifier, weights)
    version.least_sureness = least_sureness(
        results, (each.calibrated(old).scores for each in rivals)
    )
    version.scores = results.to_json(Serving(new.classifier, None, version.least_sureness))
    with transaction.atomic():
        version.save()
        if not retrain.report(
            version=version, rival=name_of(old.version), rival_scores=rivals.to_json(old)
        ):
            raise EndedError
        if is_better and serving().version != old.version:
            is_better, reason = False, f"Another model was activated meanwhile. {reason}"
        retrain.end(Retrain.Status.PROMOTED if is_better else Retrain.Status.NOT_PROMOTED, reason)
        if is_better:
            ModelVersion.activate(version.pk)


def _training_and_holdout(progress: Progress) -> tuple[list[Accepted], list[Accepted]]:
    def labelled(some: QuerySet[Acceptance], most: int, until: float) -> list[Accepted]:
        newest = some.order_by("-document__accepted_at").values_list("pk", flat=True)[:most]
        return list(_accepted(progress.over(list(newest), "Labelling accepted invoices", until)))

    training = labelled(vouched().exclude(HELD_OUT), MOST_TRAINING, 0.05)
    holdout = labelled(vouched().filter(HELD_OUT), MOST_HOLDOUT, 0.06)
    if len(training) < FEWEST_TRAINING or len(holdout) < FEWEST_HOLDOUT:
        raise CannotFitError(
            f"Too little data: {len(training)} accepted invoices to learn from and {len(holdout)} "
            f"held out, where it takes {FEWEST_TRAINING} and {FEWEST_HOLDOUT}. "
            "About one in five is held out. Accept or import more."
        )
    return training, holdout


def _accepted(ids: Iterable[int]) -> Iterator[Accepted]:
    for pk in ids:
        # It may have been undone meanwhile.
        for acceptance in vouched().filter(pk=pk):
            case = case_of(acceptance)
            labelled = label_and_note(acceptance, case)
            yield Accepted(
                Exam(labelled, case.key),
                acceptance.document.reading.invoice,
                unfound={each.tag for each in labelled.unfound},
            )


def _generated(seed: int) -> Exam:
    generated = generate(seed)
    return Exam(generated_sample(generated), AnswerKey.of(generated.invoice))


def _results(
    model: Serving, exams: _Exams, progress: Progress, message: str, until: float
) -> Results:
    holdout = sit(model.classifier, progress.over(exams.holdout, message, until - 0.04))
    return Results(holdout, sit(model.classifier, progress.over(exams.generated, message, until)))
