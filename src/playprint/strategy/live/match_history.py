"""A game in progress, recorded as the case base keeps its games."""

import numpy as np

from playprint.kernels import Floats
from playprint.strategy.live.cases import UNKNOWN, Cases
from playprint.strategy.live.timing import Timing

# A game that goes on for longer than this many steps keeps only its latest observation.
MAX_OBSERVATIONS = 4096


class MatchHistory:
    """It keeps an observation for each step, those at which something changed, and the latest."""

    def __init__(self, timing: Timing, *, one_sided: bool) -> None:
        self.timing, self.one_sided = timing, one_sided
        self._keep_latest = True
        self.t: list[float] = []
        self.states: list[Floats] = []
        self.phases: list[tuple[int, int]] = []
        self.strategies: list[int] = []

    def add(self, seconds: float, states: Floats, phases: tuple[int, int]) -> None:
        """Append both sides' states and phases, at some seconds from the first observation."""
        strategy, keep = UNKNOWN, True
        if self.t:
            new_step = self.timing.steps(seconds) > self.timing.steps(self.t[-1])
            strategy, keep = self.strategies[-1], new_step or phases != self.phases[-1]
        if not self._keep_latest:
            del self.t[-1], self.states[-1], self.phases[-1], self.strategies[-1]
        self._keep_latest = keep and len(self.t) < MAX_OBSERVATIONS
        self.t.append(seconds)
        self.states.append(states)
        self.phases.append(phases)
        self.strategies.append(strategy)

    def play(self, strategy: int) -> None:
        """Note the strategy that is played from the latest observation on."""
        self._keep_latest |= strategy != self.strategies[-1] and len(self.t) < MAX_OBSERVATIONS
        self.strategies[-1] = strategy

    def as_cases(
        self,
        players: tuple[str, str] = ("", ""),
        strategies: tuple[str, ...] = (),
        outcome: float | None = None,
    ) -> Cases:
        """Our side is the first. The codes of strategies refer to the map's `strategies`."""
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
