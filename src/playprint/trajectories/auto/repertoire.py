"""Real strokes that are kept as raw material for samples."""

from typing import Self

import numpy as np

from playprint.kernels import Floats, Singles
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.geometry import PATH_POINTS
from playprint.trajectories.strokes import keep_latest

OWN_STROKES, POPULATION_STROKES = 256, 2048
# A stroke suits a situation when its length is within about a quarter, and its heading within
# about a right angle.
LENGTH_TOLERANCE, HEADING_TOLERANCE = 0.25, 1.2


@storable
class Repertoire:
    ends: Floats = stored("ends", Shape("kept", 4))
    design: Singles = stored("design", Shape("kept", "design"))
    paths: Singles = stored("paths", Shape("kept", PATH_POINTS, 3))

    @classmethod
    def of(cls, ends: Floats, design: Floats, paths: Floats) -> Self:
        return cls(ends.copy(), design.astype(np.float32), paths.astype(np.float32))

    def __len__(self) -> int:
        return len(self.ends)

    def extended(self, ends: Floats, design: Floats, paths: Floats) -> "Repertoire":
        return Repertoire(
            keep_latest(self.ends, ends, OWN_STROKES),
            keep_latest(self.design, design, OWN_STROKES),
            keep_latest(self.paths, paths, OWN_STROKES),
        )

    def suitability(self, ends: Floats, unlike: Floats) -> Floats:
        """How well each stroke suits a way between `ends`, from 0 to 1. `unlike` lowers its log."""
        places = self.ends.view(np.complex128)
        ratio = (places[:, 1] - places[:, 0]) / complex(*(ends[2:] - ends[:2]))
        size = np.abs(ratio)
        misfit = unlike + (np.log(size) / LENGTH_TOLERANCE) ** 2 / 2
        misfit += (1 - ratio.real / size) / HEADING_TOLERANCE**2
        suitability: Floats = np.exp(-np.minimum(misfit, 600))
        return suitability

    def check(self) -> None:
        expect(
            (self.ends[:, :2] != self.ends[:, 2:]).any(axis=1).all(), "strokes that go somewhere"
        )
