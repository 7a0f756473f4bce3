"""Any Gymnasium environment as a world, and a policy's play in a world as tracks.

Gymnasium is never imported: environments and spaces are known by their attributes.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Real
from random import Random
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playprint.arguments import checked_name, checked_seed, checked_whole
from playprint.bots.world import Action, State, World
from playprint.errors import InputError

StateColumns = Sequence[str | None] | Callable[[Any], State]
"""A name for each number of the flattened observation (None skips one), or a function of it."""


class GymWorld:
    """A Gymnasium environment that a bot can play in.

    `state` turns an observation into columns, among them x and y; `t` is added. `tick` is the
    seconds that a step stands for. A Discrete action is the column `action_0`; a MultiDiscrete,
    MultiBinary or Box action is `action_0`, `action_1` and so on, and is rounded and clipped into
    the space. Instead, `to_env` may make the environment's action from a bot's, and `from_env`
    the `action_*` columns from the environment's.

    The step that terminates or truncates an episode returns its last state, so that it can be seen
    where the life ended. The next step returns None.
    """

    def __init__(
        self,
        env: Any,
        *,
        state: StateColumns,
        tick: float,
        to_env: Callable[[Action], Any] | None = None,
        from_env: Callable[[Any], Action] | None = None,
    ) -> None:
        if not all(hasattr(env, name) for name in ("reset", "step", "action_space")):
            raise InputError(f"env is {env!r}, not an environment; make one with gymnasium.make")
        if hasattr(env, "single_action_space"):
            raise InputError("env is a vector of environments; make one with gymnasium.make")
        for name, function in (("to_env", to_env), ("from_env", from_env)):
            if function is not None and not callable(function):
                raise InputError(f"{name} is {function!r}, not a function")
        self.env = env
        self.tick = _checked_seconds("tick", tick)
        self.observation: Any = None
        """What the environment last returned, as it returned it."""
        self._columns = state if callable(state) else _by_names(state)
        self._to_env, self._from_env = to_env, from_env
        self._space = _Space.of(env.action_space)
        if to_env is None and from_env is None:
            self._known_space("to_env (to play) or from_env (to record)")
        self._ticks: int | None = None
        self._over = False

    def reset(self, seed: int) -> State:
        """Begin a life. The seed also goes to the action space, so that its samples repeat."""
        seed = checked_seed(seed)
        self.observation, _ = _unpacked("reset", self.env.reset(seed=seed), 2)
        if hasattr(self.env.action_space, "seed"):
            self.env.action_space.seed(seed)
        self._ticks, self._over = 0, False
        return self._state(0)

    def step(self, action: Action) -> State | None:
        """Carry out the action, and return the next state, or None if the life is over."""
        return self._step_env(self.to_env(action))

    def to_env(self, action: Action) -> Any:
        """The environment's action for a bot's."""
        if not isinstance(action, Mapping):
            raise InputError(f"the action is {action!r}, not a dict of action_* columns")
        if self._to_env is not None:
            return self._to_env(action)
        space = self._known_space("to_env")
        if missing := [name for name in space.names if name not in action]:
            raise InputError(
                f"the action lacks {', '.join(missing)}; learn from tracks that have these "
                "columns, or give to_env, a function that makes the environment's action"
            )
        return space.nearest([action[name] for name in space.names])

    def from_env(self, action: Any) -> Action:
        """The `action_*` columns for an action of the environment."""
        if self._from_env is None:
            space = self._known_space("from_env")
            return dict(zip(space.names, np.ravel(space.nearest(action)).tolist(), strict=True))
        columns = self._from_env(action)
        if not isinstance(columns, Mapping) or len(_inputs(columns)) < len(columns):
            raise InputError(f"from_env returned {columns!r}, not a dict of action_* columns")
        return dict(columns)

    def _step_env(self, action: Any) -> State | None:
        if self._ticks is None:
            raise InputError("no life has begun; call reset before step")
        if self._over:
            return None
        self.observation, _, terminated, truncated, _ = _unpacked("step", self.env.step(action), 5)
        self._over = bool(terminated or truncated)
        self._ticks += 1
        return self._state(self._ticks)

    def _state(self, ticks: int) -> State:
        columns = self._columns(self.observation)
        if not isinstance(columns, Mapping) or not {"x", "y"} <= columns.keys():
            raise InputError(f"state returned {columns!r}, not a dict with x and y")
        return {"t": ticks * self.tick, **_plain(columns)}

    def _known_space(self, remedy: str) -> "_Space":
        if self._space is None:
            raise InputError(
                f"the action space {self.env.action_space} is not Discrete, MultiDiscrete, "
                f"MultiBinary or Box; give {remedy}, a function that converts its actions"
            )
        return self._space


def record(
    world_or_env: Any,
    policy: Callable[[Any], Any],
    lives: int = 10,
    seconds: float = 60.0,
    seed: int = 0,
    *,
    player: str = "policy",
    state: StateColumns | None = None,
    tick: float | None = None,
    from_env: Callable[[Any], Action] | None = None,
) -> pl.DataFrame:
    """Record `lives` lives of at most `seconds` each. A row holds a state and the inputs in it.

    In a world, the policy maps a state to an action, as a bot's `act` does. In a bare environment
    it maps an observation to the environment's action, and `state`, `tick` and `from_env` are as
    for `GymWorld`.

    >>> from playprint.games.maze_arena import Arena
    >>> record(Arena(), lambda state: {"action_turn": 9}, lives=2, seconds=1).shape
    (40, 9)
    """
    if not callable(policy):
        raise InputError(f"policy is {policy!r}, not a function; for a bot, pass its act method")
    lives, seconds = checked_whole("lives", lives, least=1), _checked_seconds("seconds", seconds)
    random, player = Random(checked_seed(seed)), checked_name(player)
    world: World = world_or_env
    if hasattr(world, "action_space"):
        if state is None or tick is None:
            raise InputError("to record a Gymnasium environment, give state and tick")
        world = GymWorld(world, state=state, tick=tick, from_env=from_env)
        play = _env_player(world, policy)
    elif not all(hasattr(world, name) for name in ("tick", "reset", "step")):
        raise InputError(f"{world!r} is neither a world nor a Gymnasium environment")
    elif state is not None or tick is not None or from_env is not None:
        raise InputError("state, tick and from_env are for a bare environment, not for a world")
    else:
        play = _world_player(world, policy)
    tick = _checked_seconds("the world's tick", world.tick)
    frames = []
    for life in range(1, lives + 1):
        keys = {"player": player, "episode": f"{player}-{life:03}"}
        rows = _life(world.reset(random.getrandbits(31)), play, tick, seconds)
        frames.append(pl.DataFrame([keys | row | keys for row in rows], infer_schema_length=None))
    return pl.concat(frames, how="diagonal_relaxed", rechunk=True)


_Play = Callable[[State], tuple[Action, State | None]]
"""Plays one tick from a state, and returns the inputs and the next state."""


def _life(first: State, play: _Play, tick: float, seconds: float) -> Iterator[dict[str, Any]]:
    state = first
    for number in range(max(1, round(seconds / tick))):
        # Copied before the step, as a world may reuse its state's dict.
        row = {"t": number * tick, **_plain(state)}
        inputs, following = play(state)
        yield row | inputs
        if following is None:
            return
        state = following


def _world_player(world: World, policy: Callable[[Any], Any]) -> _Play:
    def play(state: State) -> tuple[Action, State | None]:
        action = policy(state)
        if not isinstance(action, Mapping):
            raise InputError(
                f"the policy returned {action!r}, not a dict; to record a policy that returns "
                "an environment's own actions, pass the environment with state and tick"
            )
        action = dict(action)
        if isinstance(world, GymWorld) and world._to_env is None:
            # What the environment was given, after rounding and clipping, is what was pressed.
            return _plain(world.from_env(world.to_env(action))), world.step(action)
        return _plain(_inputs(action)), world.step(action)

    return play


def _env_player(world: GymWorld, policy: Callable[[Any], Any]) -> _Play:
    def play(_: State) -> tuple[Action, State | None]:
        action = policy(world.observation)
        if world._space is not None:
            action = world._space.nearest(action)
        return _plain(world.from_env(action)), world._step_env(action)

    return play


class _Space:
    """An action space as a box of numbers, which may have to be whole."""

    def __init__(self, space: Any, low: Any, high: Any) -> None:
        self._shape, self._dtype = tuple(space.shape), np.dtype(space.dtype)
        self._scalar = not self._shape and not hasattr(space, "low")
        self._low, self._high = (np.ravel(bound).astype(np.float64) for bound in (low, high))
        self.names = [f"action_{index}" for index in range(math.prod(self._shape))]

    @classmethod
    def of(cls, space: Any) -> "_Space | None":
        if hasattr(space, "low") and hasattr(space, "high"):
            return cls(space, space.low, space.high)
        if hasattr(space, "start") and (hasattr(space, "nvec") or hasattr(space, "n")):
            counts = space.nvec if hasattr(space, "nvec") else space.n
            return cls(space, space.start, space.start + (counts - 1))
        return cls(space, 0, 1) if hasattr(space, "n") else None

    def nearest(self, action: Any) -> Any:
        values = _numbers(action)
        if values is None or len(values) != len(self.names) or not np.isfinite(values).all():
            raise InputError(
                f"the action is {action!r}, not a finite number for each of {', '.join(self.names)}"
            )
        if self._dtype.kind != "f":
            values = np.rint(values)
        values = np.clip(values, self._low, self._high).astype(self._dtype).reshape(self._shape)
        return values.item() if self._scalar else values


def _by_names(names: Sequence[str | None]) -> Callable[[Any], State]:
    if not isinstance(names, list | tuple) or not all(isinstance(n, str | None) for n in names):
        raise InputError(f"state is {names!r}, not a list of column names or a function")
    kept = {name: index for index, name in enumerate(names) if name is not None}
    count = len(names)
    if len(kept) + names.count(None) < count:
        raise InputError(f"state is {names!r}, which has a name twice")
    if not {"x", "y"} <= kept.keys():
        raise InputError(f"state is {names!r}; name the position's two numbers x and y")

    def columns(observation: Any) -> State:
        values = _numbers(observation)
        if values is None:
            raise InputError("the observation is not an array of numbers; make state a function")
        if len(values) != count:
            raise InputError(
                f"state has {count} names, but the observation has {len(values)}; give one for "
                "each number (None skips one), or make state a function"
            )
        return {name: float(values[index]) for name, index in kept.items()}

    return columns


def _numbers(value: Any) -> NDArray[np.float64] | None:
    try:
        return np.asarray(value, dtype=np.float64).ravel()
    except (TypeError, ValueError):
        return None


def _inputs(action: Mapping[str, Any]) -> Action:
    return {name: value for name, value in action.items() if str(name).startswith("action_")}


def _plain(columns: Mapping[str, Any]) -> dict[str, Any]:
    """The columns with Python's values in place of NumPy's."""
    plain = dict(columns)
    for name, value in columns.items():
        if isinstance(value, np.ndarray | np.generic):
            if value.size != 1:
                raise InputError(f"{name} holds {value.size} values; give each its own column")
            plain[name] = value.item()
    return plain


def _unpacked(call: str, result: Any, count: int) -> tuple[Any, ...]:
    if not isinstance(result, tuple) or len(result) != count:
        raise InputError(f"env.{call} did not return {count} values, as Gymnasium's {call} does")
    return result


def _checked_seconds(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise InputError(f"{name} is {value!r}, not a number of seconds above 0")
    return float(value)
