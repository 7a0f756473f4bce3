"""What a game must offer for a bot to play in it."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

State = Mapping[str, Any]
"""One row of tracks: x, y, and whatever else the game logs, such as z, yaw or armor."""

Action = dict[str, Any]
"""What a bot wants to do until it is next asked.

It always holds the wanted motion, per second: `vx` and `vy`, and `vz`, `yaw_rate` and `pitch_rate`
if the tracks had z, yaw and pitch. If the tracks had inputs, it holds each `action_*` too.
"""


class World(Protocol):
    """A game that can be stepped.

    One with opponents also has `others`: a list of them as they are now, each with an `id` and a
    position. Those that the bot cannot see have `in_sight` false, and are only recorded.

    Example:
        >>> from playprint.games.maze_arena import Arena
        >>> world: World = Arena("maze")
    """

    @property
    def tick(self) -> float:
        """The seconds that one step takes.

        Example:
            >>> from playprint.games.maze_arena import Arena
            >>> Arena().tick
            0.05
        """

    def reset(self, seed: int) -> State:
        """Begin a life.

        Args:
            seed: Decides where and how the life begins.

        Returns:
            The first state.

        Example:
            >>> from playprint.games.maze_arena import Arena
            >>> Arena().reset(seed=0)["t"]
            0.0
        """

    def step(self, action: Action) -> State | None:
        """Carry out an action for one tick.

        Args:
            action: What `Bot.act` returned.

        Returns:
            The next state, or None if the life is over.

        Example:
            >>> from playprint.games.maze_arena import Arena
            >>> arena = Arena()
            >>> start = arena.reset(seed=0)
            >>> arena.step({"vx": 100})["t"]
            0.05
        """


def opponents_in(world: World) -> Sequence[State] | None:
    """None for a world in which the bot is alone."""
    return getattr(world, "others", None)


def has_ended(world: World) -> bool:
    """Whether a world says that its last state ended the life, so no action is played in it."""
    return getattr(world, "life_is_over", False) is True
