"""A scikit-learn forest as plain arrays, with a kernel that answers one row in microseconds."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Floats, Indices, Singles, kernel
from playprint.storage.layout import Shape, expect, storable, stored


@storable
class Forest:
    """The splits of many trees. Leaves are numbered through all trees, and linked as `~leaf`."""

    inputs: int = stored("inputs")
    roots: Indices = stored("roots", Shape("trees"))
    feature: Indices = stored("feature", Shape("splits", into="inputs"))
    threshold: Singles = stored("threshold", Shape("splits"))
    children: Indices = stored("children", Shape("splits", 2))

    @classmethod
    def from_sklearn(cls, fitted: Any) -> Self:
        roots, features, thresholds, children = [], [], [], []
        splits = leaves = 0
        for tree in (estimator.tree_ for estimator in fitted.estimators_):
            is_split = tree.children_left >= 0
            leaf = leaves + np.cumsum(~is_split) - 1
            link = np.where(is_split, splits + np.cumsum(is_split) - 1, ~leaf)
            roots.append(link[0])
            features.append(tree.feature[is_split])
            thresholds.append(tree.threshold[is_split])
            children.append(link[np.c_[tree.children_left, tree.children_right][is_split]])
            splits, leaves = splits + int(is_split.sum()), leaves + tree.n_leaves
        return cls(
            inputs=int(fitted.n_features_in_),
            roots=np.array(roots, dtype=np.int32),
            feature=np.concatenate(features).astype(np.int32),
            threshold=_rounded_down(np.concatenate(thresholds)),
            children=np.concatenate(children).astype(np.int32),
        )

    @property
    def leaf_count(self) -> int:
        return len(self.feature) + len(self.roots)

    def leaves(self, rows: NDArray[Any]) -> Indices:
        """For each row, the leaf that it reaches in each tree."""
        rows = np.ascontiguousarray(rows, dtype=np.float32)
        if rows.shape[1] != self.inputs:
            raise ValueError(f"the forest takes {self.inputs} inputs, not {rows.shape[1]}")
        return _descend(rows, self.roots, self.feature, self.threshold, self.children)

    def sizes(self) -> dict[str, int]:
        return {"inputs": self.inputs}

    def check(self) -> None:
        links = np.r_[self.roots, self.children.ravel()]
        inside = (links < len(self.feature)) & (~links < self.leaf_count)
        expect(len(self.roots) and inside.all(), "links that stay inside the forest")
        onward = (self.children < 0) | (self.children > np.arange(len(self.children))[:, None])
        expect(onward.all(), "trees without loops")


def _rounded_down(thresholds: Floats) -> Singles:
    """Single precision that sends every single-precision input the same way."""
    rounded = thresholds.astype(np.float32)
    return np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)


@kernel
def _descend(
    rows: Singles, roots: Indices, feature: Indices, threshold: Singles, children: Indices
) -> Indices:
    leaves = np.empty((len(rows), len(roots)), dtype=np.int32)
    for tree in range(len(roots)):
        for row in range(len(rows)):
            link = roots[tree]
            while link >= 0:
                link = children[link, int(rows[row, feature[link]] > threshold[link])]
            leaves[row, tree] = ~link
    return leaves
