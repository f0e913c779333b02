"""Gradient-boosted trees over fragments, by XGBoost."""

from collections.abc import Sequence

import xgboost

from extraction.classifiers.fragments import FragmentClassifier, Sorter
from extraction.features.fragments import Keywords
from extraction.features.geometry import Floats


class BoostedTrees(FragmentClassifier):
    """A sorter's one array holds the bytes of XGBoost's own format, UBJSON."""

    def __init__(self, keywords: Keywords, sorters: Sequence[Sorter]) -> None:
        super().__init__(keywords, sorters)
        # Workers run side by side, and one document is too little to share out among threads.
        self._boosters = [
            xgboost.Booster({"nthread": 1}, model_file=bytearray(each.trees["ubjson"].tobytes()))
            for each in sorters
        ]

    def predict(self, sorter: int, rows: Floats) -> Floats:
        shares: Floats = self._boosters[sorter].inplace_predict(rows)
        return shares.reshape(len(rows), -1)
