"""Some of a table's features as the axes of a space, and Ward clusters in it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from playprint.clustering import ward
from playprint.kernels import Floats, Ints, Singles, blocks, vector_kernel
from playprint.learning.coded_column import CodedColumn
from playprint.storage.layout import Shape, expect, storable, stored

SAMPLED_POINTS = 20_000  # Ward takes quadratic time, so it is run on a sample of at most so many.
SAMPLED_COORDINATES = 4_000_000  # Many categories make points long, and the sample smaller.
_BLOCK = 20_000  # points that are placed at once, to bound the memory
_CORNER = 0.5**0.5  # Two categories are then as far apart as a number's least and greatest.


@storable
class Space:
    """A number runs from 0 to 1 along one axis, and each of a text's `categories` has its own.

    Each feature has one more axis, for a value that is missing or was never seen.
    """

    features: Ints = stored("features", Shape("used", into="features"))
    categories: Ints = stored("categories", Shape("used"))
    lowest: Floats = stored("lowest", Shape("used"))
    spans: Floats = stored("spans", Shape("used"))
    centres: Floats = stored("centres", Shape("axes", "clusters"))

    @classmethod
    def fit(
        cls,
        columns: Sequence[CodedColumn],
        used: Sequence[int],
        values: Singles,
        rows: Ints,
        clusters: int,
        rng: np.random.Generator,
    ) -> Self:
        """Cluster some `rows` of `values` by the features that are `used`."""
        features = np.array(used, dtype=np.int64)
        categories = np.array([len(columns[at].categories) for at in used], dtype=np.int64)
        axes = int((np.maximum(categories, 1) + 1).sum())
        most = min(SAMPLED_POINTS, max(SAMPLED_COORDINATES // max(axes, 1), clusters))
        sample = values[rows if len(rows) <= most else rng.choice(rows, most, replace=False)]
        numbers = sample[:, features].astype(np.float64)
        lowest = np.nan_to_num(np.fmin.reduce(numbers))
        spans = np.fmax.reduce(numbers) - lowest
        space = cls(
            features, categories, lowest, np.where(spans > 0, spans, 1.0), np.zeros((axes, 1))
        )
        if not axes:
            return space
        points = np.zeros((len(sample), axes))
        np.put_along_axis(points, *space._coordinates(sample), axis=1)
        labels = ward(points, clusters)
        sums = np.array([np.bincount(labels, axis) for axis in points.T])
        return replace(space, centres=sums / np.bincount(labels))

    @property
    def clusters(self) -> int:
        return int(self.centres.shape[1])

    def closest(self, values: Singles, rows: Ints) -> Ints:
        """The cluster whose centre is closest to each of some `rows` of `values`."""
        found = np.empty(len(rows), dtype=np.int64)
        for block in blocks(len(rows), _BLOCK):
            axes, lengths = self._coordinates(values[rows[block]])
            found[block] = _closest(axes, lengths, self.centres, self._squares)
        return found

    @cached_property
    def _squares(self) -> Floats:
        squares: Floats = (self.centres**2).sum(axis=0)
        return squares

    @cached_property
    def _missing_axes(self) -> Ints:
        axes: Ints = np.cumsum(np.maximum(self.categories, 1) + 1) - 1
        return axes

    def _coordinates(self, values: Singles) -> tuple[Ints, Floats]:
        """For each row and feature, the one axis along which it lies, and how far."""
        own, text = values.take(self.features, axis=1), self.categories > 0
        known = np.where(text, (own >= 0) & (own < self.categories), ~np.isnan(own))
        back = np.where(known, np.where(text, self.categories - own, 1), 0).astype(np.int64)
        lengths = np.where(known & ~text, (own - self.lowest) / self.spans, _CORNER)
        return self._missing_axes - back, lengths

    def check(self) -> None:
        axes = sum(max(count, 1) + 1 for count in self.categories.tolist())
        expect((self.categories >= 0).all() and axes == len(self.centres), "each feature's axes")
        expect(self.clusters and (self.spans > 0).all(), "clusters, and spans above zero")


@vector_kernel
def _closest(axes: Ints, lengths: Floats, centres: Floats, squares: Floats) -> Ints:
    """A point's own square is the same for every centre, so its distances are left without it."""
    found, distances = np.empty(len(axes), np.int64), np.empty(len(squares))
    for row in range(len(axes)):
        for cluster in range(len(squares)):
            distances[cluster] = squares[cluster]
        for feature in range(axes.shape[1]):
            along, twice = centres[axes[row, feature]], 2 * lengths[row, feature]
            for cluster in range(len(squares)):
                distances[cluster] -= twice * along[cluster]
        found[row] = np.argmin(distances)
    return found
