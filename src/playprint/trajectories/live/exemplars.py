"""Real strokes that are kept as raw material for samples."""

from typing import Self

import numpy as np

from playprint.kernels import Floats, Singles
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.live.stroke import with_room


@storable(kw_only=True)
class SamplingSettings:
    """How the real stroke that a sample starts from is chosen."""

    # The exemplars that a profile keeps.
    own_strokes: int = stored("own_strokes", default=256)
    # A stroke suits a situation when its length is within about a quarter,
    length_tolerance: float = stored("length_tolerance", default=0.25)
    # and its heading within about a right angle.
    heading_tolerance: float = stored("heading_tolerance", default=1.2)
    # With so much suitability among their own strokes (that of about ten), half of a player's
    # samples are made from them.
    half_own: float = stored("half_own", default=1.5)
    # A stroke this many strokes old is drawn 1/e as often as the latest.
    recency: int = stored("recency", default=150)
    # In typical residuals: how alike another player's stroke must be expected to look.
    style_tolerance: float = stored("style_tolerance", default=0.3)

    def check(self) -> None:
        expect(min(vars(self).values()) > 0, "settings above zero")


@storable
class Exemplars:
    ends: Floats = stored("ends", Shape("kept", 4))
    design: Singles = stored("design", Shape("kept", "design"))
    paths: Singles = stored("paths", Shape("kept", PATH_POINTS, 3))

    @classmethod
    def of(cls, ends: Floats, design: Floats, paths: Floats) -> Self:
        return cls(ends.copy(), design.astype(np.float32), paths.astype(np.float32))

    def __len__(self) -> int:
        return len(self.ends)

    def between(self, first: int, end: int) -> "Exemplars":
        return Exemplars(self.ends[first:end], self.design[first:end], self.paths[first:end])

    def with_room(self, more: int, limit: int) -> "Exemplars":
        """The latest, up to the limit, and then empty rows for so many more strokes."""
        arrays = self.ends, self.design, self.paths
        return Exemplars(*(with_room(each, more, limit, more) for each in arrays))

    def check(self) -> None:
        expect(
            (self.ends[:, :2] != self.ends[:, 2:]).any(axis=1).all(), "strokes that go somewhere"
        )
