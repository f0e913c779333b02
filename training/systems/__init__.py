"""Fit any of `extraction.classifiers.registry.CLASSIFIERS` by its name.

Each family has a module here, with a `Settings` record and a `fit` function.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from importlib import import_module
from itertools import compress
from types import ModuleType
from typing import Any

import numpy as np

from extraction.classifiers.registry import CLASSIFIERS, Model
from extraction.tags import TAGS
from training.examples import OUTSIDE, UNKNOWN, Sample

# Hears the share of the work that is done, and the training loss where there is one.
# To cancel, raise from it: the exception comes out of `fit`.
OnProgress = Callable[[float, float | None], None]
# Each bucket takes memory, used or not.
_LARGEST_SETTING = 2**26


class CannotFitError(Exception):
    """The message names the cause, for an admin to read."""


@dataclass(frozen=True)
class Job:
    name: str
    training: Sequence[Sample]
    validation: Sequence[Sample]
    on_progress: OnProgress
    seed: int


def fit(
    name: str,
    training: Sequence[Sample],
    validation: Sequence[Sample] = (),
    *,
    settings: Mapping[str, float] | None = None,
    seed: int = 0,
    on_progress: OnProgress = lambda share, loss: None,
) -> Model:
    chosen = settings_of(name, settings or {})
    training, validation = (
        [each for each in part if each.labels.size] for part in (training, validation)
    )
    if not any((each.labels > OUTSIDE).any() for each in training):
        raise CannotFitError("There is nothing to learn from: no value was found on any page.")
    training, validation = _without_untaught_tags(training, validation)
    job = Job(name, training, validation, on_progress, seed)
    model: Model = _module(name).fit(job, chosen)
    return model


def settings_of(name: str, changes: Mapping[str, float]) -> Any:
    """A classifier's default settings, which are its paper's, with the changes applied."""
    defaults = _module(name).Settings()
    known = [each.name for each in fields(defaults)]
    for key, value in changes.items():
        if key not in known:
            raise CannotFitError(f"{name} has no setting {key!r}. It has {', '.join(known)}.")
        if isinstance(getattr(defaults, key), int):
            if not (1 <= value <= _LARGEST_SETTING and value % 1 == 0):
                raise CannotFitError(
                    f"The setting {key!r} must be a whole number from 1 to {_LARGEST_SETTING:,}."
                )
        elif not (0 < value <= 1 or (key == "dropout" and value == 0)):
            raise CannotFitError(f"The setting {key!r} must be above 0 and at most 1.")
    typed = {key: type(getattr(defaults, key))(value) for key, value in changes.items()}
    return replace(defaults, **typed)


def taught_tags(samples: Sequence[Sample]) -> list[str]:
    """The tags of which there is an example."""
    return list(
        compress(TAGS, np.any([(each.labels > OUTSIDE).any(axis=0) for each in samples], 0))
    )


def _module(name: str) -> ModuleType:
    module, _ = CLASSIFIERS[name].location.split(":")
    try:
        return import_module(f"{__name__}.{module}")
    except ModuleNotFoundError as error:
        if error.name not in ("sklearn", "xgboost"):
            raise
        raise CannotFitError(
            f"{name} needs the extra for trees: pip install 'cloudscan-web[trees]'"
        ) from error


def _without_untaught_tags(
    training: Sequence[Sample], validation: Sequence[Sample]
) -> tuple[list[Sample], list[Sample]]:
    """A new model must say no to a tag of which it has no example, or it would answer at random."""
    untaught = ~np.isin(TAGS, taught_tags(training))

    def settled(sample: Sample) -> Sample:
        is_open = untaught & (sample.labels == UNKNOWN)
        return Sample(sample.features, np.where(is_open, OUTSIDE, sample.labels))

    return list(map(settled, training)), list(map(settled, validation))
