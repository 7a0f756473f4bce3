"""A game in progress: the core's match, and a log of it as the case base keeps its games."""

import math
from typing import Any

import numpy as np

from playprint.core.contents import CoreModel
from playprint.core.library import created, ffi, lib
from playprint.kernels import Floats
from playprint.strategy.live.cases import UNKNOWN, Cases
from playprint.strategy.live.timing import Timing

# A game that goes on for longer than this many steps logs only its latest observation.
MAX_OBSERVATIONS = 4096
_SINGLE = ffi.sizeof("float")

_Row = tuple[float, bytes, int, int, int]
"""The time, both sides' states, their phases, and our strategy."""


class MatchHistory:
    """`match` is the core's, which aims at the `target` score, or else at a win.

    It remembers only what its own calls need. So the observations that it keeps are logged here:
    one for each step, and those at which something changed. `latest` is its history.
    """

    def __init__(
        self, core: CoreModel, map: int, target: float | None, timing: Timing, *, one_sided: bool
    ) -> None:
        self.timing, self.one_sided = timing, one_sided
        goal = math.nan if target is None else float(target)
        parts = (lib.pp_match_begin, lib.pp_match_destroy, core.handle, map, goal)
        self.match: Any = created("pp_match", *parts, needs=core)
        self.latest: Any = self.match.history
        self._states = ffi.buffer(self.latest.states, 2 * self.latest.features * _SINGLE)
        self._log: list[_Row] = []
        self._logged, self._strategy = 0, UNKNOWN

    @property
    def states(self) -> Floats:
        """Both sides', at the latest observation."""
        return np.frombuffer(self._states, np.float32).reshape(2, -1).astype(np.float64)

    def keep(self, strategy: int) -> None:
        """Keep the latest observation, from which on this strategy is played."""
        self.latest.keeps_latest, self._strategy = True, strategy
        if len(self._log) < MAX_OBSERVATIONS:
            self._log.append(self._latest_row())
            self._logged = self.latest.observations

    def as_cases(
        self,
        players: tuple[str, str] = ("", ""),
        strategies: tuple[str, ...] = (),
        outcome: float | None = None,
    ) -> Cases:
        """Our side is the first. The codes of strategies refer to the map's `strategies`."""
        unlogged = [] if self._logged == self.latest.observations else [self._latest_row()]
        t, states, own_phases, their_phases, played = zip(*self._log, *unlogged, strict=True)
        strategy = np.full((len(t), 2), UNKNOWN, dtype=np.int32)
        used, strategy[:, 0] = np.unique(played, return_inverse=True)
        outcomes = (UNKNOWN, UNKNOWN) if outcome is None else (outcome, 1 - outcome)
        return Cases(
            games=("",),
            players=players,
            strategies=tuple(strategies[at] for at in used) if strategies else (),
            offsets=np.array([0, len(t)]),
            player=np.array([[0, UNKNOWN if self.one_sided else 1]], dtype=np.int32),
            outcome=np.array([outcomes], dtype=float),
            t=np.array(t),
            states=np.frombuffer(bytearray().join(states), np.float32).reshape(len(t), 2, -1),
            phase=np.column_stack([own_phases, their_phases]).astype(np.int32),
            strategy=strategy,
        )

    def _latest_row(self) -> _Row:
        latest = self.latest
        phases = latest.phases
        return latest.t, self._states[:], phases[0], phases[1], self._strategy
