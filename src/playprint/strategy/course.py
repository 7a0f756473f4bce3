"""A game in progress, written down as the case base keeps its games."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import numpy as np

from playprint.errors import InputError
from playprint.kernels import Floats
from playprint.strategy.cases import UNKNOWN, Cases
from playprint.strategy.columns import Columns, under_our_names
from playprint.strategy.timing import Timing

# A game that goes on for longer than this many steps keeps only its latest observation.
_MOST_KEPT = 4096


class Course:
    """It keeps an observation for each step, those at which something changed, and the latest."""

    def __init__(
        self, columns: Columns, timing: Timing, per_second: float, mapped: Mapping[str, str]
    ) -> None:
        self._columns, self._timing, self._per_second, self._mapped = (
            columns,
            timing,
            per_second,
            mapped,
        )
        self._began = 0.0
        self._latest_stays = True
        self.t: list[float] = []
        self.states: list[Floats] = []
        self.phases: list[tuple[int, int]] = []
        self.strategies: list[int] = []

    def add(self, t: Any, own: object, theirs: object) -> None:
        """A bad observation is refused before anything is changed."""
        seconds = self._seconds(t)
        sides = [
            under_our_names(side, self._mapped, whose)
            for side, whose in ((own, "own"), (theirs, "theirs"))
        ]
        lasts = self.states[-1] if self.states else (None, None)
        state = np.stack(
            [
                self._columns.state(*each)
                for each in zip(sides, lasts, ("own", "theirs"), strict=True)
            ]
        )
        self._began = self._began if self.t else seconds
        if self.t and seconds - self._began < self.t[-1]:
            raise InputError(f"t is {t!r}, which is before the last observation; start a new match")
        seconds -= self._began
        phases = (self._phase(sides[0], 0, seconds), self._phase(sides[1], 1, seconds))
        stays = (
            not self.t
            or phases != self.phases[-1]
            or self._timing.steps(seconds) > self._timing.steps(self.t[-1])
        )
        strategy = self.strategies[-1] if self.strategies else UNKNOWN
        if not self._latest_stays:
            del self.t[-1], self.states[-1], self.phases[-1], self.strategies[-1]
        self._latest_stays = stays and len(self.t) < _MOST_KEPT
        self.t.append(seconds)
        self.states.append(state)
        self.phases.append(phases)
        self.strategies.append(strategy)

    def play(self, strategy: int) -> None:
        """Note the strategy that is played from the latest observation on."""
        self._latest_stays |= strategy != self.strategies[-1] and len(self.t) < _MOST_KEPT
        self.strategies[-1] = strategy

    def as_cases(
        self,
        name: str = "",
        players: tuple[str, str] = ("", ""),
        strategies: tuple[str, ...] = (),
        outcome: float | None = None,
    ) -> Cases:
        """Our side is the first. Our numbers for strategies refer to the map's `strategies`."""
        strategy = np.full((len(self.t), 2), UNKNOWN, dtype=np.int32)
        used, strategy[:, 0] = np.unique(self.strategies, return_inverse=True)
        return Cases(
            games=(name,),
            players=players,
            strategies=tuple(strategies[at] for at in used) if strategies else (),
            offsets=np.array([0, len(self.t)]),
            player=np.array([[0, 1]], dtype=np.int32),
            outcome=np.array(
                [[UNKNOWN] * 2 if outcome is None else [outcome, 1 - outcome]], dtype=float
            ),
            t=np.array(self.t),
            states=np.array(self.states, dtype=np.float32),
            phase=np.array(self.phases, dtype=np.int32),
            strategy=strategy,
        )

    def _seconds(self, t: Any) -> float:
        try:
            seconds = t.timestamp() if isinstance(t, datetime) else float(t) / self._per_second
        except (TypeError, ValueError, OverflowError):
            seconds = np.nan
        if not abs(seconds) < 1e15:
            raise InputError(f"t is {t!r}, not a time")
        return seconds

    def _phase(self, side: Mapping[str, Any], at: int, seconds: float) -> int:
        """A phase that was never seen leaves the side in the one that it was in."""
        if not (names := self._columns.phases):
            return int(self._timing.phases(seconds))
        if "phase" not in side and at == 0:
            raise InputError("own has no phase, which the matches had")
        value = side.get("phase")
        name = str(int(value) if isinstance(value, float) and value.is_integer() else value)
        return names.index(name) if name in names else self.phases[-1][at] if self.phases else 0
