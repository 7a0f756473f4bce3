"""A policy's play in a world or in a bare environment, as tracks."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

import polars as pl

from playprint.arguments import checked_name, checked_seed, checked_whole
from playprint.bots.world import Action, State, World, has_ended
from playprint.errors import InputError
from playprint.games.gym.world import (
    GymWorld,
    StateColumns,
    checked_seconds,
    inputs_of,
    plain_values,
)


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
    """Record a policy's play in a world or in a bare Gymnasium environment.

    Args:
        world_or_env: The world or the environment.
        policy: In a world, it maps a state to an action, as a bot's `act` does. In a bare
            environment, it maps an observation to the environment's action.
        lives: How many lives to play.
        seconds: The longest that a life lasts.
        seed: Decides the starts.
        player: The name under which the play is recorded.
        state: For a bare environment, as for `GymWorld`.
        tick: For a bare environment, as for `GymWorld`.
        from_env: For a bare environment, as for `GymWorld`.

    Returns:
        Tracks. A row holds a state and the inputs pressed in it. They are empty in the state in
        which an environment terminates or truncates, and the policy is not asked there.

    Raises:
        InputError: An argument is not valid, or the policy returns something that is no action.

    Example:
        >>> from playprint.games.maze_arena import Arena
        >>> record(Arena(), lambda state: {"action_turn": 9}, lives=2, seconds=1).shape
        (40, 9)
    """
    if not callable(policy):
        raise InputError(f"policy is {policy!r}, not a function; for a bot, pass its act method")
    lives, seconds = checked_whole("lives", lives, least=1), checked_seconds("seconds", seconds)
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
    tick = checked_seconds("the world's tick", world.tick)
    frames = []
    for life in range(1, lives + 1):
        keys = {"player": player, "episode": f"{player}-{life:03}"}
        rows = _life(world, random.getrandbits(31), play, tick, seconds)
        frames.append(pl.DataFrame([keys | row | keys for row in rows], infer_schema_length=None))
    return pl.concat(frames, how="diagonal_relaxed", rechunk=True)


_Play = Callable[[State], tuple[Action, State | None]]
"""Plays one tick from a state, and returns the inputs and the next state."""


def _life(
    world: World, seed: int, play: _Play, tick: float, seconds: float
) -> Iterator[dict[str, Any]]:
    state = world.reset(seed)
    for number in range(max(1, round(seconds / tick))):
        # Copied before the step, as a world may reuse its state's dict.
        row = {"t": number * tick, **plain_values(state)}
        if has_ended(world):
            yield row
            return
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
        inputs = world.pressed_inputs(action) if isinstance(world, GymWorld) else inputs_of(action)
        return plain_values(inputs), world.step(action)

    return play


def _env_player(world: GymWorld, policy: Callable[[Any], Any]) -> _Play:
    def play(_: State) -> tuple[Action, State | None]:
        action = world.nearest_env_action(policy(world.observation))
        return plain_values(world.from_env(action)), world.step_env(action)

    return play
