"""Real strokes that are kept as raw material for samples."""

from typing import Self

import numpy as np

from playprint.kernels import Floats, Singles
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.live.stroke import keep_latest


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

    def extended(self, ends: Floats, design: Floats, paths: Floats, limit: int) -> "Exemplars":
        return Exemplars(
            keep_latest(self.ends, ends, limit),
            keep_latest(self.design, design, limit),
            keep_latest(self.paths, paths, limit),
        )

    def suitability(self, ends: Floats, penalty: Floats, settings: SamplingSettings) -> Floats:
        """How well each stroke suits these `ends`, from 0 to 1. `penalty` lowers its log."""
        places = self.ends.view(np.complex128)
        ratio = (places[:, 1] - places[:, 0]) / complex(*(ends[2:] - ends[:2]))
        size = np.abs(ratio)
        cost = penalty + (np.log(size) / settings.length_tolerance) ** 2 / 2
        cost += (1 - ratio.real / size) / settings.heading_tolerance**2
        suitability: Floats = np.exp(-np.minimum(cost, 600))
        return suitability

    def check(self) -> None:
        expect(
            (self.ends[:, :2] != self.ends[:, 2:]).any(axis=1).all(), "strokes that go somewhere"
        )
