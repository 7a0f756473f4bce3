"""The median shape of similar strokes, which are those that share the leaves of extra trees."""

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Floats, Indices, Ints, Singles
from playprint.learning.forest import Forest
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.binding import InCore, as_doubles, as_floats
from playprint.trajectories.live.coefficients import CHECKED_POINTS, SHAPE


@storable
class ForestMedians(InCore):
    """Leaf i holds the strokes `members[starts[i] : starts[i + 1]]`.

    A median takes `rounds` of Weiszfeld's algorithm. `to_shape` turns it into coefficients.
    """

    reader = "pp_read_path_medians"

    forest: Forest = stored("forest")
    starts: Ints = stored("starts", Shape("bounds"))
    members: Indices = stored("members", Shape("memberships", into="examples"))
    gaps: Singles = stored("gaps", Shape("examples", 2 * CHECKED_POINTS))
    softness: float = stored("softness")
    rounds: int = stored("rounds")
    step_size: float = stored("step_size")
    to_shape: Floats = stored("to_shape", Shape(SHAPE, 2 * CHECKED_POINTS))

    def shapes(self, inputs: Singles) -> Floats:
        """Point by point, the geometric median of the residuals in each input's leaves."""
        core, shapes = self.core, np.empty((len(inputs), SHAPE))
        rows = as_floats(np.ascontiguousarray(inputs, dtype=np.float32))
        room = core.room(lib.pp_path_new_median_room)
        lib.pp_path_median_shapes(core.pointer, rows, len(inputs), room, as_doubles(shapes))
        return shapes

    def sizes(self) -> dict[str, int]:
        return {"bounds": self.forest.leaf_count + 1}

    def check(self) -> None:
        whole = self.starts[0] == 0 and self.starts[-1] == len(self.members)
        expect(whole and (np.diff(self.starts) > 0).all(), "a stroke in every leaf")
        expect(self.softness > 0, "a softness above zero")
        expect(0 < self.rounds <= 100 and 0 < self.step_size < 2, "steps that converge")
