"""What a game must offer for a bot to play in it."""

from collections.abc import Mapping
from typing import Any, Protocol

State = Mapping[str, Any]
"""One row of tracks: x, y, and whatever else the game logs, such as z, yaw or armor."""

Action = dict[str, Any]
"""What a bot wants to do until it is next asked.

It always holds the wanted motion, per second: `vx` and `vy`, and `vz`, `yaw_rate` and `pitch_rate`
if the tracks had z, yaw and pitch. If the tracks had inputs, it holds each `action_*` too.
"""


class World(Protocol):
    """A game that can be stepped. `tick` is the seconds that one step takes."""

    @property
    def tick(self) -> float: ...

    def reset(self, seed: int) -> State:
        """Begin a life, and return its first state."""

    def step(self, action: Action) -> State | None:
        """Carry out the action, and return the next state, or None if the life is over."""
