"""A scikit-learn forest as plain arrays, with a kernel that answers one row in microseconds."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Floats, Indices, Singles, kernel
from playprint.storage.layout import Shape, expect


@dataclass(frozen=True)
class Forest:
    """Trees whose leaves hold vectors. A link below zero, `~leaf`, leads to a row of `values`."""

    inputs: int
    roots: Annotated[Indices, Shape("trees")]
    feature: Annotated[Indices, Shape("splits", into="inputs")]
    threshold: Annotated[Singles, Shape("splits")]
    children: Annotated[Indices, Shape("splits", 2)]
    values: Annotated[Singles, Shape("leaves", "leaf_values")]

    @classmethod
    def from_sklearn(cls, fitted: Any, rows: NDArray[Any], values: NDArray[Any]) -> Self:
        """Take the splits of `fitted`, and give each leaf the mean of `values` over its `rows`."""
        from scipy.sparse import csr_array

        roots, features, thresholds, children, means = [], [], [], [], []
        splits = leaves = 0
        rows = np.ascontiguousarray(rows, dtype=np.float32)
        for tree in (estimator.tree_ for estimator in fitted.estimators_):
            is_split = tree.children_left >= 0
            leaf = np.cumsum(~is_split) - 1
            link = np.where(is_split, splits + np.cumsum(is_split) - 1, ~(leaves + leaf))
            roots.append(link[0])
            features.append(tree.feature[is_split])
            thresholds.append(tree.threshold[is_split])
            children.append(link[np.c_[tree.children_left, tree.children_right][is_split]])
            members = csr_array(
                (np.ones(len(rows)), (leaf[tree.apply(rows)], np.arange(len(rows)))),
                shape=(tree.n_leaves, len(rows)),
            )
            means.append(members @ values / np.maximum(members.sum(axis=1), 1)[:, None])
            splits, leaves = splits + int(is_split.sum()), leaves + tree.n_leaves
        return cls(
            inputs=rows.shape[1],
            roots=np.array(roots, dtype=np.int32),
            feature=np.concatenate(features).astype(np.int32),
            threshold=_rounded_down(np.concatenate(thresholds)),
            children=np.concatenate(children).astype(np.int32),
            values=np.concatenate(means, dtype=np.float32),
        )

    def predict(self, rows: NDArray[Any]) -> Floats:
        """The mean over the trees of the leaves that each row reaches."""
        rows = np.ascontiguousarray(rows, dtype=np.float32)
        if rows.shape[1] != self.inputs:
            raise ValueError(f"the forest takes {self.inputs} inputs, not {rows.shape[1]}")
        return _mean_of_leaves(
            rows, self.roots, self.feature, self.threshold, self.children, self.values
        )

    def sizes(self) -> dict[str, int]:
        return {"inputs": self.inputs}

    def check(self) -> None:
        links = np.r_[self.roots, self.children.ravel()]
        inside = (links < len(self.feature)) & (~links < len(self.values))
        expect(len(self.roots) and inside.all(), "links that stay inside the forest")
        onward = (self.children < 0) | (self.children > np.arange(len(self.children))[:, None])
        expect(onward.all(), "trees without loops")


def _rounded_down(thresholds: Floats) -> Singles:
    """Single precision that sends every single-precision input the same way."""
    rounded = thresholds.astype(np.float32)
    return np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)


@kernel
def _mean_of_leaves(
    rows: Singles,
    roots: Indices,
    feature: Indices,
    threshold: Singles,
    children: Indices,
    values: Singles,
) -> Floats:
    means = np.zeros((len(rows), values.shape[1]))
    for root in roots:
        for row in range(len(rows)):
            link = root
            while link >= 0:
                link = children[link, int(rows[row, feature[link]] > threshold[link])]
            for output in range(values.shape[1]):
                means[row, output] += values[~link, output] / len(roots)
    return means
