"""From the arguments of `Match.observe` to arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.messages import listing
from playprint.single_calls import as_category, as_seconds, under_our_names
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.cases import MAX_MAGNITUDE
from playprint.strategy.live.match_history import MatchHistory

_SIDES = ("own", "theirs")
# A float near today's epoch time resolves a quarter of a microsecond; the rest is rounding.
_DECIMALS = 6


class CallEncoder:
    """Fills one `history`. `mapped` has the user's names for ours; `per_second` is their rate."""

    def __init__(
        self, encoder: Encoder, history: MatchHistory, per_second: float, mapped: Mapping[str, str]
    ) -> None:
        self.history, self.per_second = history, per_second
        self._encoder, self._mapped, self._began = encoder, mapped, 0.0

    def add(self, t: Any, own: object, theirs: object) -> None:
        """A bad observation is refused before anything is changed."""
        if not abs(now := as_seconds(t, self.per_second)) < MAX_MAGNITUDE:
            raise InputError(f"t is {t!r}, not a time")
        began = self._began if self.history.t else now
        seconds = round(now - began, _DECIMALS)
        if self.history.t and seconds < self.history.t[-1]:
            raise InputError(f"t is {t!r}, which is before the last observation; start a new match")
        own_state, own_phase = self._side(0, own, seconds)
        their_state, their_phase = self._side(1, theirs, seconds)
        self._began = began
        self.history.add(seconds, np.stack([own_state, their_state]), (own_phase, their_phase))

    def _side(self, at: int, given: object, seconds: float) -> tuple[Floats, int]:
        """A side's state and phase. A model that never saw the other side is not shown it now."""
        if at and self.history.one_sided:
            return np.zeros(len(self._encoder.names)), self._phase({}, at, seconds)
        if not isinstance(given, Mapping):
            raise InputError(f"{_SIDES[at]} is {given!r}, not a mapping of features to values")
        side = under_our_names(given, self._mapped)
        last = self.history.states[-1][at] if self.history.states else None
        return self._encoder.state(side, last, _SIDES[at]), self._phase(side, at, seconds)

    def _phase(self, side: Mapping[str, Any], at: int, seconds: float) -> int:
        """A phase that was never seen leaves the side in the one that it was in."""
        if not (names := self._encoder.phases):
            return int(self.history.timing.phases(seconds))
        if "phase" not in side and at == 0:
            raise InputError("own has no phase, which the matches had")
        if (name := as_category(side.get("phase"))) in names:
            return names.index(name)
        if name not in ("None", "nan", ""):
            warn(f"passed over the phase {name!r}, as the matches had only {listing(names)}")
        return self.history.phases[-1][at] if self.history.phases else 0
