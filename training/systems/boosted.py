"""Fit gradient-boosted trees with XGBoost's default parameters."""

import numpy as np
import xgboost

from extraction.classifiers.boosted import BoostedTrees
from extraction.classifiers.storage import Arrays
from extraction.features.geometry import Floats, Indices
from training.systems import Job, OnProgress
from training.systems.fragments import Settings, fit_sorters

__all__ = ["Settings", "fit"]


def fit(job: Job, settings: Settings) -> BoostedTrees:
    def grow(rows: Floats, targets: Indices, classes: int, on_progress: OnProgress) -> Arrays:
        data = xgboost.QuantileDMatrix(rows, targets)
        parameters = {"objective": "multi:softprob", "num_class": classes, "seed": job.seed}
        booster = xgboost.Booster(parameters, [data])
        for done in range(settings.trees):
            booster.update(data, done)
            on_progress((done + 1) / settings.trees, None)
        return {"ubjson": np.frombuffer(booster.save_raw("ubj"), np.uint8)}

    return BoostedTrees(*fit_sorters(job, grow))
