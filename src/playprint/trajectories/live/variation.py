"""A new stroke made from a real one, as if the same player had tried again.

A best guess is too smooth to pass for a person, and an average of strokes loses their tremor and
their pauses. So a sample keeps one real stroke's fine detail, and changes its course and its pacing
by as much as the player's strokes differ from one another.
"""

import numpy as np

from playprint.core.library import ffi, lib
from playprint.kernels import Floats
from playprint.storage.layout import expect, storable, stored
from playprint.trajectories.live.binding import InCore, as_path, converted


@storable(kw_only=True)
class VariationSettings(InCore):
    """How far a sample strays from the real stroke that it is made of."""

    reader = "pp_read_path_variation"

    # The share of new course. More would be more novel, and easier to tell from a person.
    novelty: float = stored("novelty", default=0.45)
    # As a share of the difference in pace between two real strokes.
    pace_change: float = stored("pace_change", default=0.5)
    # As a share of the duration.
    duration_change: float = stored("duration_change", default=0.15)
    # Without a floor, a player who has shown one stroke, or only straight ones, would be copied.
    min_course_change: float = stored("min_course_change", default=0.003)
    # The same floor for the pace.
    min_pace_change: float = stored("min_pace_change", default=0.01)
    # A cap, for when the two real strokes are paced very differently.
    max_pace_change: float = stored("max_pace_change", default=0.05)

    def check(self) -> None:
        expect(min(self.__getstate__().values()) > 0, "settings above zero")


def vary(
    path: Floats, expected: Floats, other: Floats, settings: VariationSettings, seed: int
) -> Floats:
    """Vary `path` around the `expected` one. `other`, a second real path, shows how much."""
    varied, random = np.array(path, dtype=np.float64, order="C"), ffi.new("pp_random *", (seed,))
    shown = converted(as_path, expected), converted(as_path, other)
    lib.pp_path_vary(settings.core.pointer, as_path(varied), *shown, ffi.NULL, 0, random)
    return varied
