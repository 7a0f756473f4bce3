"""A sample of the training decisions, on which a model can be described without its data."""

from typing import Self

import numpy as np

from playprint.decisions.live.choice import NONE, RUN, TRAIL, Batch
from playprint.kernels import Bools, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

MOST_SCENES = 600  # A situation that comes up once in twenty times then has some thirty.
MOST_OPTIONS = 12_000  # in all scenes together, which bounds the file and the time to describe


@storable
class Scenes:
    """What players faced, without who they were or what they then chose.

    `values` has a row for each option, or for each scene if options have no values of their own.
    A row for each scene follows, with the values of the option taken before it. A model file
    cannot hold NaN, so `known` marks the values that are there.
    """

    actions: Ints = stored("actions", Shape("options"))
    counts: Ints = stored("counts", Shape("scenes"))
    trails: Ints = stored("trails", Shape("scenes", TRAIL))
    values: Singles = stored("values", Shape("rows", "features"))
    known: Bools = stored("known", Shape("rows", "features"))
    options: bool = stored("options")

    @classmethod
    def sample(cls, batch: Batch, options: bool, seed: int) -> Self:
        """Draw from a table's decisions. With `options`, each option has its own values."""
        total = len(batch.counts)
        drawn = np.random.default_rng(seed).choice(total, min(total, MOST_SCENES), replace=False)
        own = batch.take(drawn[: max((batch.counts[drawn].cumsum() <= MOST_OPTIONS).sum(), 1)])
        rows = own.places(own.rows) if options else own.rows
        before = own.values[own.previous]
        before[own.previous == NONE] = np.nan
        values = np.concatenate([own.values[rows], before])
        actions, known = own.offered, ~np.isnan(values)
        return cls(actions, own.counts, own.trails, np.where(known, values, 0), known, options)

    @property
    def batch(self) -> Batch:
        starts, each = self.counts.cumsum() - self.counts, np.arange(len(self.counts))
        values = np.where(self.known, self.values, np.float32(np.nan))
        rows, previous = starts if self.options else each, len(values) - len(each) + each
        return Batch(self.actions, values, starts, self.counts, rows, previous, self.trails)

    def check(self) -> None:
        options, scenes = len(self.actions), len(self.counts)
        in_range = ((self.counts > 0) & (self.counts <= options)).all()
        expect(scenes and in_range and self.counts.sum() == options, "options for each scene")
        expect(len(self.values) == scenes + (options if self.options else scenes), "their values")
        expect((self.actions >= 0).all() and (self.trails >= NONE).all(), "actions")
        expect((self.trails[:, RUN] >= 0).all(), "counts of repeats")
