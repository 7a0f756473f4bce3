"""A game in progress, written down as the case base keeps its games."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.messages import listing
from playprint.single_calls import as_category, as_seconds, under_our_names
from playprint.strategy.cases import UNKNOWN, Cases
from playprint.strategy.columns import LARGEST
from playprint.strategy.fitted import StrategyState

# A game that goes on for longer than this many steps keeps only its latest observation.
MOST_KEPT = 4096
_SIDES = ("own", "theirs")
# A float near today's epoch time resolves a quarter of a microsecond; the rest is rounding.
_DECIMALS = 6


class Course:
    """It keeps an observation for each step, those at which something changed, and the latest.

    `mapped` has the user's names for ours, and `per_second` is the rate of their clock.
    """

    def __init__(self, state: StrategyState, per_second: float, mapped: Mapping[str, str]) -> None:
        self._columns, self._timing, self._mapped = state.columns, state.timing, mapped
        self.one_sided, self.per_second = state.one_sided, per_second
        self._began = 0.0
        self._latest_stays = True
        self.t: list[float] = []
        self.states: list[Floats] = []
        self.phases: list[tuple[int, int]] = []
        self.strategies: list[int] = []

    def add(self, t: Any, own: object, theirs: object) -> None:
        """A bad observation is refused before anything is changed."""
        if not abs(now := as_seconds(t, self.per_second)) < LARGEST:
            raise InputError(f"t is {t!r}, not a time")
        began = self._began if self.t else now
        seconds = round(now - began, _DECIMALS)
        if self.t and seconds < self.t[-1]:
            raise InputError(f"t is {t!r}, which is before the last observation; start a new match")
        own_state, own_phase = self._side(0, own, seconds)
        their_state, their_phase = self._side(1, theirs, seconds)

        phases, strategy, stays = (own_phase, their_phase), UNKNOWN, True
        if self.t:
            new_step = self._timing.steps(seconds) > self._timing.steps(self.t[-1])
            strategy, stays = self.strategies[-1], new_step or phases != self.phases[-1]
        if not self._latest_stays:
            del self.t[-1], self.states[-1], self.phases[-1], self.strategies[-1]
        self._began, self._latest_stays = began, stays and len(self.t) < MOST_KEPT
        self.t.append(seconds)
        self.states.append(np.stack([own_state, their_state]))
        self.phases.append(phases)
        self.strategies.append(strategy)

    def play(self, strategy: int) -> None:
        """Note the strategy that is played from the latest observation on."""
        self._latest_stays |= strategy != self.strategies[-1] and len(self.t) < MOST_KEPT
        self.strategies[-1] = strategy

    def as_cases(
        self,
        players: tuple[str, str] = ("", ""),
        strategies: tuple[str, ...] = (),
        outcome: float | None = None,
    ) -> Cases:
        """Our side is the first. Our numbers for strategies refer to the map's `strategies`."""
        strategy = np.full((len(self.t), 2), UNKNOWN, dtype=np.int32)
        used, strategy[:, 0] = np.unique(self.strategies, return_inverse=True)
        outcomes = (UNKNOWN, UNKNOWN) if outcome is None else (outcome, 1 - outcome)
        return Cases(
            games=("",),
            players=players,
            strategies=tuple(strategies[at] for at in used) if strategies else (),
            offsets=np.array([0, len(self.t)]),
            player=np.array([[0, UNKNOWN if self.one_sided else 1]], dtype=np.int32),
            outcome=np.array([outcomes], dtype=float),
            t=np.array(self.t),
            states=np.array(self.states, dtype=np.float32),
            phase=np.array(self.phases, dtype=np.int32),
            strategy=strategy,
        )

    def _side(self, at: int, given: object, seconds: float) -> tuple[Floats, int]:
        """A side's state and phase. A model that never saw the other side is not shown it now."""
        if at and self.one_sided:
            return np.zeros(len(self._columns.names)), self._phase({}, at, seconds)
        if not isinstance(given, Mapping):
            raise InputError(f"{_SIDES[at]} is {given!r}, not a mapping of features to values")
        side = under_our_names(given, self._mapped)
        last = self.states[-1][at] if self.states else None
        return self._columns.state(side, last, _SIDES[at]), self._phase(side, at, seconds)

    def _phase(self, side: Mapping[str, Any], at: int, seconds: float) -> int:
        """A phase that was never seen leaves the side in the one that it was in."""
        if not (names := self._columns.phases):
            return int(self._timing.phases(seconds))
        if "phase" not in side and at == 0:
            raise InputError("own has no phase, which the matches had")
        if (name := as_category(side.get("phase"))) in names:
            return names.index(name)
        if name not in ("None", "nan", ""):
            warn(f"passed over the phase {name!r}, as the matches had only {listing(names)}")
        return self.phases[-1][at] if self.phases else 0
