"""The arena as a world that a bot, or a simulated player, steps through."""

import math
from collections.abc import Mapping
from random import Random

from playprint.arguments import checked_choice, checked_seed
from playprint.bots.world import Action
from playprint.errors import InputError
from playprint.games.maze_arena.body import TICK_RATE, Body, Inputs, clipped
from playprint.games.maze_arena.layout import Spot, Wall
from playprint.games.maze_arena.levels import LAYOUTS, LEVELS

INPUTS = ("action_forward", "action_strafe", "action_turn")
FIRE = "action_fire"  # does nothing but in a deathmatch
REACH = 48.0
"""How near a body's centre must come to take an item or to arrive at the goal."""

_WISHES = ("vx", "vy", "yaw_rate")
_WORTH = {"armor": 100.0, "weapon": 1.0}
_START_SCATTER = 32.0  # units either way, which leaves a body clear of the walls
_LARGEST = 1e9  # far beyond any motion, and far from overflow


class Arena:
    """A level with walls and items, for one player, at 20 ticks a second.

    A life ends one step after it has arrived at the level's goal, if there is one.

    Args:
        level: "maze", "extended-maze" or "courtyard".

    Raises:
        InputError: There is no such level.

    Example:
        >>> arena = Arena("maze")
        >>> start = arena.reset(seed=0)
        >>> state = arena.step({"action_forward": 1})
        >>> state["t"], round(math.hypot(state["x"] - start["x"], state["y"] - start["y"]), 1)
        (0.05, 4.5)
    """

    def __init__(self, level: str = "maze") -> None:
        self.level = self.map = checked_choice("level", level, LEVELS)
        self._layout = LAYOUTS[self.level]
        self._body: Body | None = None
        self._ticks = 0
        self._held = dict.fromkeys(_WORTH, 0.0)

    @property
    def tick(self) -> float:
        """The seconds that one step takes.

        Example:
            >>> Arena().tick
            0.05
        """
        return 1 / TICK_RATE

    @property
    def walls(self) -> tuple[Wall, ...]:
        """Solid rectangles: left, bottom, right, top.

        Example:
            >>> Arena().walls[0]
            Wall(left=0.0, bottom=0.0, right=1872.0, top=144.0)
        """
        return self._layout.walls

    @property
    def items(self) -> dict[str, Spot]:
        """Where each item lies, by the state column that it raises.

        Example:
            >>> list(Arena("extended-maze").items)
            ['armor', 'weapon']
        """
        return {item: _spot(place) for item, place in self._layout.items.items()}

    @property
    def starts(self) -> tuple[Spot, ...]:
        """A life begins near one of these.

        Example:
            >>> len(Arena().starts)
            3
        """
        return tuple(map(_spot, self._layout.starts))

    @property
    def goal(self) -> Spot | None:
        """Where a life ends, or None in a level for roaming.

        Example:
            >>> Arena().goal
            Spot(x=1656.0, y=1368.0)
        """
        return None if self._layout.goal is None else _spot(self._layout.goal)

    @property
    def reach(self) -> float:
        """How near a player must come to an item or to the goal.

        Example:
            >>> Arena().reach
            48.0
        """
        return REACH

    def reset(self, seed: int) -> dict[str, float]:
        """Begin a life at rest and empty-handed, near a start.

        Args:
            seed: Decides where and how the life begins.

        Returns:
            The first state.

        Raises:
            InputError: The seed is not a whole number of 0 or more.

        Example:
            >>> Arena().reset(seed=0)["t"]
            0.0
        """
        random = Random(checked_seed(seed))
        scatter = complex(random.uniform(-1, 1), random.uniform(-1, 1)) * _START_SCATTER
        self._body = Body(random.choice(self._layout.starts) + scatter, 360 * random.random())
        self._ticks = 0
        self._held = dict.fromkeys(_WORTH, 0.0)
        return self._state(self._body)

    def step(self, action: Action) -> dict[str, float] | None:
        """Carry out an action for one tick.

        Args:
            action: The inputs `action_forward`, `action_strafe` and `action_turn` or, if it has
                none, the wanted `vx`, `vy` and `yaw_rate`. A missing one counts as 0.

        Returns:
            The next state, or None if the life is over.

        Raises:
            InputError: No life has begun, or the action has other names, or a bad number.

        Example:
            >>> arena = Arena()
            >>> start = arena.reset(seed=0)
            >>> arena.step({"vx": 100})["t"]
            0.05
        """
        body, layout = self._body, self._layout
        if body is None:
            raise InputError("no life has begun; call reset before step")
        if layout.goal is not None and abs(body.place - layout.goal) <= REACH:
            return None
        body.advance(inputs_of(action, body), layout)
        self._ticks += 1
        for item, place in layout.items.items():
            if abs(body.place - place) <= REACH:
                self._held[item] = _WORTH[item]
        return self._state(body)

    def _state(self, body: Body) -> dict[str, float]:
        x, y = body.place.real, body.place.imag
        return {"t": self._ticks / TICK_RATE, "x": x, "y": y, "yaw": body.yaw, **self._held}


def _spot(place: complex) -> Spot:
    return Spot(place.real, place.imag)


def inputs_of(action: Action, body: Body) -> Inputs:
    if not isinstance(action, Mapping):
        raise InputError(f"the action is {action!r}, not a dict such as {{'action_forward': 1}}")
    if any(name in action for name in INPUTS):
        return Inputs(*(number_of(action, name) for name in INPUTS))
    names = [str(name) for name in action if name != FIRE]
    if any(name.startswith("action_") for name in names) or (names and not {*names} & {*_WISHES}):
        raise InputError(
            f"the action has {', '.join(names)}; the arena takes the inputs {', '.join(INPUTS)} "
            f"or, without any inputs, {', '.join(_WISHES)}"
        )
    vx, vy, yaw_rate = (number_of(action, name) for name in _WISHES)
    return body.inputs_for(complex(vx, vy), yaw_rate)


def number_of(action: Action, name: str) -> float:
    value = action.get(name, 0.0)
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"the action's {name} is {value!r}, not a finite number")
    return clipped(number, _LARGEST)
