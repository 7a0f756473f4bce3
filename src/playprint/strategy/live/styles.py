"""Styles of play: clusters of early behaviour, which are the paper's opponent models."""

import numpy as np

from playprint.core.library import lib, pointer
from playprint.kernels import Floats, Ints, Singles, blocks
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.features import signatures_at
from playprint.strategy.live.structs import doubles, ints, struct
from playprint.strategy.live.timing import Timing


@storable
class Styles:
    """A side's signature is its state, and the step at which each feature first rose.

    The styles are found at the last of the `times`. Their mean signatures at the earlier ones let a
    side be classified sooner. `scales` are the signatures' deviations at the last time.
    """

    times: Floats = stored("times", Shape("times"))
    scales: Floats = stored("scales", Shape(2, "features"))
    centres: Floats = stored("centres", Shape("times", "styles", 2, "features"))
    shares: Floats = stored("shares", Shape("styles"))

    def classify(self, cases: Cases, timing: Timing, rows: Ints, sides: Ints) -> Ints:
        """The nearest style of a side at a row, from that row and the ones before it."""
        game, t = cases.game[rows], cases.t[rows]
        stage = np.searchsorted(self.times, t, side="right") - 1
        # Many rows share one answer, as a side keeps its style from the last of the times on.
        keys, which = np.unique((game * 2 + sides) * len(self.times) + stage, return_inverse=True)
        pair, stage = np.divmod(keys, len(self.times))
        at = cases.rows_at(pair // 2, self.times[stage])
        found = np.empty(len(keys), dtype=np.int64)
        for part in blocks(len(keys), 2000):
            own = signatures_at(cases, timing, at[part], pair[part] % 2, self.times[stage[part]])
            found[part] = self._nearest(own, stage[part])
        return found[which]

    def final(self, cases: Cases, timing: Timing, game: Ints, side: Ints) -> Ints:
        """The style of each side by the time that it is classified, or by the end of its game."""
        rows, found = cases.rows_at(game, self.times[-1]), np.empty(len(game), dtype=np.int64)
        for part in blocks(len(game), 2000):
            own = signatures_at(cases, timing, rows[part], side[part], self.times[-1])
            found[part] = self._nearest(own, len(self.times) - 1)
        return found

    def _nearest(self, signatures: Singles, stage: Ints | int) -> Ints:
        """By each style's mean at the same stage, which is a place among the times."""
        styles = struct(
            "pp_match_styles",
            **{name: doubles(values) for name, values in vars(self).items()},
            time_count=len(self.times),
            count=len(self.shares),
            features=self.scales.shape[1],
        )
        found, stages = np.empty(len(signatures), np.int64), ints(np.full(len(signatures), stage))
        lib.pp_match_styles_nearest(styles, pointer(signatures), stages, len(found), pointer(found))
        return found

    def check(self) -> None:
        expect(
            len(self.shares) and (self.scales > 0).all() and (self.shares > 0).all(),
            "styles in use",
        )
        expect(len(self.times), "a time to classify at")
