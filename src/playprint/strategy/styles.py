"""Opponent models: k-means on early behaviour, as in the paper. Each is a style, told in words."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from playprint.kernels import Floats, Ints, blocks
from playprint.learning.kmeans import k_means
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.cases import UNKNOWN, Cases
from playprint.strategy.columns import Columns
from playprint.strategy.history import compressed, first_events
from playprint.strategy.style_names import style_names
from playprint.strategy.timing import Timing

# The paper asks for a tenth as many models as games, of which eight or nine were not empty.
_SHARE_OF_GAMES, MOST_BY_DEFAULT = 0.1, 10
_STAGES, _MOST_SIDES = 8, 8000
_VARIED, _FEW_STARTS, _IGNORED = 0.25, 20, 1e9


@storable
class Styles:
    """A side's signature is how it stands, and when each thing first happened.

    The styles are found at the last of the `times`. Their mean signatures at the earlier ones let a
    side be classified sooner. `spreads` are the signatures' at the last time.
    """

    names: tuple[str, ...] = stored("names")
    times: Floats = stored("times", Shape("times"))
    spreads: Floats = stored("spreads", Shape(2, "features"))
    centres: Floats = stored("centres", Shape("times", "styles", 2, "features"))
    shares: Floats = stored("shares", Shape("styles"))

    @classmethod
    def fit(
        cls,
        bases: Sequence[Cases],
        columns: Columns,
        timing: Timing,
        count: int | None,
        seed: int,
        *,
        of_opponents: bool = False,
    ) -> Self:
        """The styles of all sides, or only `of_opponents` of those whose strategies are known."""
        steps = np.unique(np.round(np.linspace(0, timing.classify_at / timing.step, _STAGES)))
        times = np.append(steps[:-1] * timing.step, timing.classify_at)
        sides = [
            (c.played[0], 1 - c.played[1]) if of_opponents else np.nonzero(c.player != UNKNOWN)
            for c in bases
        ]
        # An odd stride takes from both sides.
        stride = math.ceil(sum(len(game) for game, _ in sides) / _MOST_SIDES) | 1
        parts = [
            [_signatures(c, timing, c.rows_at(game[::stride], t), side[::stride], t) for t in times]
            for c, (game, side) in zip(bases, sides, strict=True)
        ]
        found = np.concatenate(parts, axis=1)
        # A rare feature would have a tiny spread, and a style of its own for one odd game.
        spreads = found[-1].std(axis=0, dtype=float) + np.c_[[0.1, 0.05 * (steps[-1] + 1)]]
        # What is not the same at each start, such as a noisy depth, has no first time that tells.
        starts = np.array([len(np.unique(values)) for values in found[0, :, 0].T])
        spreads[1, starts > max(_VARIED * found.shape[1], _FEW_STARTS)] = _IGNORED
        games = sum(map(len, bases))
        count = count or int(np.clip(round(_SHARE_OF_GAMES * games), 2, MOST_BY_DEFAULT))
        points = (found[-1] / spreads).reshape(found.shape[1], -1)
        _, style = k_means(points, count, seed, starts=4)
        members = [style == each for each in range(style.max() + 1)]
        centres = np.stack([found[:, own].mean(axis=1, dtype=float) for own in members], axis=1)
        shares = np.mean(members, axis=1)
        names = style_names(centres[-1], shares, spreads, columns)
        return cls(names, times, spreads, centres, shares)

    def classify(self, cases: Cases, timing: Timing, rows: Ints, sides: Ints) -> Ints:
        """The nearest style of a side at a row, from that row and the ones before it."""
        game, t = cases.game[rows], cases.t[rows]
        stage = np.searchsorted(self.times, t, side="right") - 1
        # Many rows ask the same, as a side keeps its style from the last of the times on.
        asked, which = np.unique((game * 2 + sides) * len(self.times) + stage, return_inverse=True)
        pair, stage = np.divmod(asked, len(self.times))
        at = cases.rows_at(pair // 2, self.times[stage])
        found = np.empty(len(asked), dtype=np.int64)
        for part in blocks(len(asked), 2000):
            own = _signatures(cases, timing, at[part], pair[part] % 2, self.times[stage[part]])
            gaps = self._gaps(own, stage[part])
            # Until the styles have parted, the commonest is the best guess.
            early = (stage[part] < len(self.times) - 1)[:, None]
            found[part] = (gaps - early * np.log(self.shares)).argmin(axis=1)
        return found[which]

    def final(self, cases: Cases, timing: Timing, game: Ints, side: Ints) -> Ints:
        """The style of each side by the time that it is classified, or by the end of its game."""
        rows, found = cases.rows_at(game, self.times[-1]), np.empty(len(game), dtype=np.int64)
        for part in blocks(len(game), 2000):
            own = _signatures(cases, timing, rows[part], side[part], self.times[-1])
            found[part] = self._gaps(own, -1).argmin(axis=1)
        return found

    def _gaps(self, signatures: Floats, stage: Ints | int) -> Floats:
        """The squared distance of each signature from each style, as that was at its stage."""
        apart = (signatures[:, None] - self.centres[stage]) / self.spreads
        gaps: Floats = (apart**2).sum(axis=(2, 3))
        return gaps

    def sizes(self) -> dict[str, int]:
        return {"styles": len(self.names)}

    def check(self) -> None:
        expect(self.names and (self.spreads > 0).all() and (self.shares > 0).all(), "styles in use")
        expect(len(self.times) and self.times[0] == 0, "times from the start of a game")


def _signatures(cases: Cases, timing: Timing, rows: Ints, sides: Ints, t: Floats | float) -> Floats:
    """At time `t`, which is that of the rows or later: a game may have ended before it."""
    events = first_events(cases, timing, rows, sides)
    pending = events > timing.steps(cases.t[rows])[:, None]
    events = np.where(pending, np.reshape(timing.steps(t), (-1, 1)) + 1, events)
    return np.stack([compressed(cases.states[rows, sides]), events], axis=1, dtype=np.float32)
