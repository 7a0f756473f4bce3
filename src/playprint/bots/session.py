"""One bot in one play-through."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from playprint.bots.fitted import FittedBots
from playprint.bots.live.body import Body
from playprint.bots.live.controller import Controller, Policy
from playprint.bots.live.driver import Driver
from playprint.bots.live.fighter import Fighter
from playprint.bots.live.goal_planner import GoalPlanner
from playprint.bots.live.inputs import InputSelector
from playprint.bots.training.combat import TOO_FEW_FIGHTS, why_peaceful
from playprint.bots.training.map_index import MapIndex
from playprint.bots.world import Action, State
from playprint.errors import InputError, warn
from playprint.single_calls import under_our_names
from playprint.tables import Clock, Roles


class Bot:
    """Made by `BotModel.spawn`. Give `act` the state on every tick, and carry out its answer.

    Example:
        >>> import playprint as pp
        >>> from playprint.games.maze_arena import Arena, simulate
        >>> bot, arena = pp.BotModel().fit(simulate(players=1, lives=1)).spawn(), Arena()
        >>> arena.step(bot.act(arena.reset(seed=0)))["t"]
        0.05
    """

    def __init__(
        self,
        policy: Policy,
        fighter: Fighter | None,
        fitted: FittedBots,
        index: MapIndex,
        rng: np.random.Generator,
        roles: Roles,
        clock: Clock,
    ) -> None:
        self._encoder, self._tick = fitted.encoder, fitted.tick
        self._mapped, self._per_second = roles.columns, clock.per_second
        parts = (index.clips, index.nav, index.scales)
        model, has_yaw = fitted.input_model, fitted.encoder.has_yaw
        inputs = (
            Driver(model, index.lines, index.scales, has_yaw=has_yaw)
            if index.lines
            else InputSelector(model, index.buttons, *parts, rng)
        )
        body = Body(index.scales, len(fitted.encoder.conditions))
        self._controller = Controller(policy, fighter, body, inputs, index.scales)
        self._plan = partial(GoalPlanner, *parts)
        self._action: Action = {}
        self._unsaid: str | None = why_peaceful(fitted.encoder, model) or TOO_FEW_FIGHTS

    @property
    def arrived(self) -> bool:
        """Whether the last goal has been met. From then on, the bot plays freely.

        Example:
            >>> import playprint as pp
            >>> import polars as pl
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> bot = pp.BotModel().fit(walk).spawn(goal={"x": 40})
            >>> action = bot.act({"x": 40, "y": 0})
            >>> bot.arrived
            True
        """
        return self._controller.arrived

    def go_to(self, goal: Mapping[str, Any] | None) -> None:
        """Set a new goal. One that nobody was seen to reach is pursued too, with a warning.

        Args:
            goal: Values of any state columns, such as `{"x": 640, "y": 128}`, or None to roam.

        Raises:
            InputError: The goal has a column that the state lacks, or a value of the wrong kind.

        Example:
            >>> import playprint as pp
            >>> import polars as pl
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> bot = pp.BotModel().fit(walk).spawn()
            >>> bot.go_to({"x": 5})
            >>> bot.act({"x": 40, "y": 0})["vx"] < 0
            True
        """
        if goal is not None and not isinstance(goal, Mapping):
            raise InputError(f'the goal is {goal!r}, not a mapping such as {{"x": 640, "y": 128}}')
        named = under_our_names(goal or {}, self._mapped)
        planner = self._plan(self._encoder.encode_goal(named)) if named else None
        if planner:
            self._warn_if_out_of_reach(planner, named)
        self._controller.planner, self._controller.arrived = planner, False

    def act(self, state: State, others: Sequence[State] | None = None) -> Action:
        """Say what to do in a state.

        Args:
            state: A row of tracks, under our column names or yours. Conditions may be left out,
                unless the goal names them. Without `t`, each call is one tick of the recordings.
                With it, calls may come at any rate.
            others: The opponents in sight, each with `x` and `y`, and if it can be `z` and an `id`
                that lasts. One whose `team` is the state's, or who is not `alive`, is left alone.

        Returns:
            The wanted motion by the second: `vx` and `vy`, and `vz`, `yaw_rate` and `pitch_rate`
            if the tracks had z, yaw and pitch. Also each `action_*` input that they had.

        Raises:
            InputError: The state or an opponent lacks a column, or has a value that is not a
                number.

        Example:
            >>> import playprint as pp
            >>> import polars as pl
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> sorted(pp.BotModel().fit(walk).spawn().act({"x": 10, "y": 0}))
            ['vx', 'vy']
        """
        encoder, controller = self._encoder, self._controller
        observation = encoder.encode_state(state, self._mapped, self._per_second)
        seen = (
            {}
            if others is None
            else encoder.encode_others(others, state, observation, self._mapped)
        )
        if seen and not controller.fighter and self._unsaid:
            warn(f"the bot ignores its opponents, as {self._unsaid}", stacklevel=3)
            self._unsaid = None
        if controller.body.observe(observation) or not self._action:
            for need in controller.planner.asked if controller.planner else ():
                if math.isnan(controller.body.conditions[need.column]):
                    name = encoder.conditions[need.column].name
                    raise InputError(f"the goal has {name}, but the state does not")
            self._action = encoder.decode_action(*controller.step(seen), self._tick)
        return dict(self._action)

    def _warn_if_out_of_reach(self, planner: GoalPlanner, goal: Mapping[str, Any]) -> None:
        if distance := planner.distance_off_map:
            warn(f"nobody came within {distance:.4g} of the goal, so it may be out of reach")
        for need in (need for need in planner.asked if not planner.was_seen(need)):
            name = self._encoder.conditions[need.column].name
            result = "it may be out of reach" if len(need.events) else "the bot cannot go for it"
            warn(f"nobody was seen to bring {name} to {goal[name]}, so {result}")
