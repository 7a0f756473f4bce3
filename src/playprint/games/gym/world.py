"""Any Gymnasium environment as a world."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from playprint.arguments import checked_seed
from playprint.bots.world import Action, State
from playprint.errors import InputError
from playprint.games.gym.action_space import ActionSpace, flat_numbers

StateColumns = Sequence[str | None] | Callable[[Any], State]
"""A name for each number of the flattened observation (None skips one), or a function of it."""


class GymWorld:
    """A Gymnasium environment that a bot can play in.

    A Discrete action is the column `action_0`; a MultiDiscrete, MultiBinary or Box action is
    `action_0`, `action_1` and so on, and is rounded and clipped into the space.

    The step that terminates or truncates an episode returns its last state, so that it can be seen
    where the life ended. The next step returns None.

    Args:
        env: The environment.
        state: A name for each number of an observation (None skips one), or a function from an
            observation to columns. Among them must be x and y; `t` is added.
        tick: The seconds that a step stands for.
        to_env: Makes the environment's action from a bot's, in place of the rule above.
        from_env: Makes the `action_*` columns from the environment's action.

    Raises:
        InputError: An argument is not valid, or the action space needs `to_env` or `from_env`.

    Example:
        >>> import gymnasium
        >>> world = GymWorld(gymnasium.make("MountainCar-v0"), state=["x", "y"], tick=0.5)
        >>> list(world.reset(seed=0))
        ['t', 'x', 'y']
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
        self.tick = checked_seconds("tick", tick)
        self.observation: Any = None
        """What the environment last returned, as it returned it."""
        self._columns = state if callable(state) else _by_names(state)
        self._to_env, self._from_env = to_env, from_env
        self._space = ActionSpace.of(env.action_space)
        if to_env is None and from_env is None:
            self._known_space("to_env (to play) or from_env (to record)")
        self._ticks: int | None = None
        self.life_is_over = False
        """Whether the last state ended the life, so that no action is played in it."""

    def reset(self, seed: int) -> State:
        """Begin a life. The seed also goes to the action space, so that its samples repeat.

        Args:
            seed: Decides where and how the life begins.

        Returns:
            The first state.

        Raises:
            InputError: The seed is not valid, or the observation does not fit `state`.

        Example:
            >>> import gymnasium
            >>> world = GymWorld(gymnasium.make("MountainCar-v0"), state=["x", "y"], tick=0.5)
            >>> world.reset(seed=0)["y"]
            0.0
        """
        seed = checked_seed(seed)
        self.observation, _ = _unpacked("reset", self.env.reset(seed=seed), 2)
        if hasattr(self.env.action_space, "seed"):
            self.env.action_space.seed(seed)
        self._ticks, self.life_is_over = 0, False
        return self._state(0)

    def step(self, action: Action) -> State | None:
        """Carry out an action for one step.

        Args:
            action: A bot's action, which goes through `to_env`.

        Returns:
            The next state, or None if the life is over.

        Raises:
            InputError: No life has begun, or the action or the observation does not fit.

        Example:
            >>> import gymnasium
            >>> world = GymWorld(gymnasium.make("MountainCar-v0"), state=["x", "y"], tick=0.5)
            >>> start = world.reset(seed=0)
            >>> world.step({"action_0": 2})["t"]
            0.5
        """
        return self.step_env(self.to_env(action))

    def to_env(self, action: Action) -> Any:
        """Translate a bot's action for the environment.

        Args:
            action: A dict of `action_*` columns.

        Returns:
            The nearest action in the space, or what the given `to_env` makes of it.

        Raises:
            InputError: The action lacks a column, or the space needs a `to_env`.

        Example:
            >>> import gymnasium
            >>> world = GymWorld(gymnasium.make("MountainCar-v0"), state=["x", "y"], tick=0.5)
            >>> world.to_env({"action_0": 1.8})
            2
        """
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
        """Translate an action of the environment for tracks.

        Args:
            action: An action in the environment's space.

        Returns:
            Its `action_*` columns.

        Raises:
            InputError: The action does not fit the space, or the space needs a `from_env`.

        Example:
            >>> import gymnasium
            >>> world = GymWorld(gymnasium.make("MountainCar-v0"), state=["x", "y"], tick=0.5)
            >>> world.from_env(2)
            {'action_0': 2}
        """
        if self._from_env is None:
            space = self._known_space("from_env")
            return dict(zip(space.names, np.ravel(space.nearest(action)).tolist(), strict=True))
        columns = self._from_env(action)
        if not isinstance(columns, Mapping) or len(inputs_of(columns)) < len(columns):
            raise InputError(f"from_env returned {columns!r}, not a dict of action_* columns")
        return dict(columns)

    def pressed_inputs(self, action: Action) -> Action:
        """For `record`: what the environment is given, after rounding and clipping."""
        return inputs_of(action) if self._to_env else self.from_env(self.to_env(action))

    def nearest_env_action(self, action: Any) -> Any:
        """For `record`: an action of the environment, rounded and clipped into its space."""
        return action if self._space is None else self._space.nearest(action)

    def step_env(self, action: Any) -> State | None:
        """For `record`: like `step`, with an action of the environment."""
        if self._ticks is None:
            raise InputError("no life has begun; call reset before step")
        if self.life_is_over:
            return None
        self.observation, _, terminated, truncated, _ = _unpacked("step", self.env.step(action), 5)
        self.life_is_over = bool(terminated or truncated)
        self._ticks += 1
        return self._state(self._ticks)

    def _state(self, ticks: int) -> State:
        columns = self._columns(self.observation)
        if not isinstance(columns, Mapping) or not {"x", "y"} <= columns.keys():
            raise InputError(f"state returned {columns!r}, not a dict with x and y")
        return {"t": ticks * self.tick, **plain_values(columns)}

    def _known_space(self, remedy: str) -> ActionSpace:
        if self._space is None:
            raise InputError(
                f"the action space {self.env.action_space} is not Discrete, MultiDiscrete, "
                f"MultiBinary or Box; give {remedy}, a function that converts its actions"
            )
        return self._space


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
        values = flat_numbers(observation)
        if values is None:
            raise InputError("the observation is not an array of numbers; make state a function")
        if len(values) != count:
            raise InputError(
                f"state has {count} names, but the observation has {len(values)}; give one for "
                "each number (None skips one), or make state a function"
            )
        return {name: float(values[index]) for name, index in kept.items()}

    return columns


def inputs_of(action: Mapping[str, Any]) -> Action:
    return {name: value for name, value in action.items() if str(name).startswith("action_")}


def plain_values(columns: Mapping[str, Any]) -> dict[str, Any]:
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


def checked_seconds(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise InputError(f"{name} is {value!r}, not a number of seconds above 0")
    return float(value)
