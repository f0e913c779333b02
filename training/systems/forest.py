"""Fit a decision tree or a random forest with scikit-learn, and keep its nodes as plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from extraction.classifiers.forest import LEAF, Forest
from extraction.classifiers.storage import Arrays
from extraction.features.geometry import Floats, Indices
from training.systems import Job, OnProgress
from training.systems.fragments import Settings, fit_sorters

__all__ = ["Settings", "fit"]


def fit(job: Job, settings: Settings) -> Forest:
    def grow(rows: Floats, targets: Indices, classes: int, on_progress: OnProgress) -> Arrays:
        if job.name == "decision-tree":
            on_progress(0, None)
            return as_arrays([DecisionTreeClassifier(random_state=job.seed).fit(rows, targets)])
        forest = RandomForestClassifier(random_state=job.seed, warm_start=True)
        for count in range(1, settings.trees + 1):
            forest.set_params(n_estimators=count).fit(rows, targets)
            on_progress(count / settings.trees, None)
        return as_arrays(forest.estimators_)

    return Forest(*fit_sorters(job, grow))


def as_arrays(estimators: Sequence[Any]) -> Arrays:
    trees = [each.tree_ for each in estimators]
    sizes = np.array([each.node_count for each in trees])
    roots = sizes.cumsum() - sizes
    children = np.vstack(
        [np.column_stack([each.children_left, each.children_right]) for each in trees]
    )
    shifted = children + np.repeat(roots, sizes)[:, None]
    return {
        "roots": roots.astype(np.int32),
        "children": np.where(children == LEAF, LEAF, shifted).astype(np.int32),
        "features": np.concatenate([each.feature for each in trees]).astype(np.int16),
        "thresholds": np.concatenate([each.threshold for each in trees]),
        "shares": np.vstack([each.value[:, 0] for each in trees]).astype(np.float16),
    }
