"""A random forest over fragments, or one decision tree. It serves without scikit-learn."""

import numpy as np

from extraction.classifiers.fragments import FragmentClassifier
from extraction.features.geometry import Floats

LEAF = -1


class Forest(FragmentClassifier):
    """A sorter's arrays have an entry for each node of all its trees, which begin at `roots`."""

    def predict(self, sorter: int, rows: Floats) -> Floats:
        trees = self.sorters[sorter].trees
        nodes = np.tile(trees["roots"], (len(rows), 1))
        while (is_fork := trees["children"][nodes, 0] != LEAF).any():
            forks, row = nodes[is_fork], np.nonzero(is_fork)[0]
            goes_right = rows[row, trees["features"][forks]] > trees["thresholds"][forks]
            nodes[is_fork] = trees["children"][forks, goes_right.astype(int)]
        shares: Floats = trees["shares"][nodes].mean(axis=1, dtype=np.float32)
        return shares
