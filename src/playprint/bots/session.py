"""One bot in one play-through."""

import math
import struct
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from operator import getitem
from typing import Any

from playprint.bots.encoding.encoder import POSE
from playprint.bots.encoding.states import Opponent, StateReader
from playprint.bots.fitted import FittedBots
from playprint.bots.live.core_map import CoreMap
from playprint.bots.live.policy import PolicyTick
from playprint.bots.training.combat import TOO_FEW_FIGHTS, why_peaceful
from playprint.bots.world import Action, State
from playprint.core.library import call, created, failure, ffi, lib
from playprint.errors import InputError, warn
from playprint.single_calls import under_our_names
from playprint.tables import Clock, Roles

_FAR_CELLS = 4  # a place that is further from all recorded ones may be out of reach
_NULL = ffi.NULL
_MOTION = dict(zip(POSE, ("vx", "vy", "vz", "yaw_rate", "pitch_rate"), strict=True))


class Columns:
    """How the states and actions of all bots of one model are named."""

    def __init__(self, fitted: FittedBots, roles: Roles, clock: Clock) -> None:
        encoder = self.encoder = fitted.encoder
        self.mapped = roles.columns
        self.reader = StateReader(encoder, roles.columns, clock.per_second)
        self.why_peaceful = why_peaceful(encoder, fitted.input_model) or TOO_FEW_FIGHTS
        self.action = [_MOTION[name] for name in encoder.pose]
        self.action += [each.column.name for each in encoder.inputs]
        self.motion_format = "".join("d" if name in encoder.pose else "8x" for name in POSE)
        self.levels = [
            list(map(each.column.value, each.levels.tolist())) for each in encoder.inputs
        ]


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
        columns: Columns,
        core_map: CoreMap,
        seed: int,
        *,
        player: int = lib.PP_NONE,
        skill: float | None = None,
        tick: PolicyTick | None = None,
        fights: bool = True,
    ) -> None:
        """`player` is a slot of the core's model. With a `tick`, the policy is Python's."""
        self._columns, self._reader, core = columns, columns.reader, core_map.core
        settings = (core_map.slot, player, math.nan if skill is None else skill, seed % 2**64)
        making = (lib.pp_bot_create, lib.pp_bot_destroy, core.handle)
        self._bot = bot = created("pp_bot", *making, *settings, needs=core)
        bot.fights &= fights
        self._unsaid = None if bot.fights else columns.why_peaceful
        self._tick = tick or lib.pp_bot_act
        # The core runs without the interpreter's lock, and must not be entered twice.
        self._lock = threading.Lock()
        self._numbers = ffi.new("double[]", 1 + len(POSE) + len(columns.encoder.conditions))
        self._pose = ffi.cast("pp_pose *", self._numbers + 1)
        self._conditions = self._numbers + 1 + len(POSE)
        self._motion, self._error = ffi.new("pp_motion *"), ffi.new("pp_error *")
        self._write = partial(
            struct.Struct(f"{len(self._numbers)}d").pack_into, ffi.buffer(self._numbers), 0
        )
        self._read = partial(struct.Struct(columns.motion_format).unpack, ffi.buffer(self._motion))
        levels = ffi.buffer(bot.levels, len(columns.levels) * ffi.sizeof("int32_t"))
        self._levels = memoryview(levels).cast("i") if columns.levels else ()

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
        return bool(lib.pp_bot_arrived(self._bot))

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
        named = under_our_names(goal or {}, self._columns.mapped)
        pose, conditions = self._columns.encoder.encode_goal(named)
        with self._lock:
            call(lib.pp_bot_go_to, self._bot, [pose], conditions)
            self._warn_if_out_of_reach(named)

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
        with self._lock:
            if not (isinstance(state, dict) and self._acts_quickly(state, others)):
                self._act_or_explain(state, others)
            columns = self._columns
            values = (*self._read(), *map(getitem, columns.levels, self._levels))
            return dict(zip(columns.action, values, strict=False))

    def _acts_quickly(self, state: dict[str, Any], others: Sequence[State] | None) -> bool:
        """False, with nothing changed, if anything is amiss or is not a plain number."""
        try:
            numbers = self._reader.unchecked(state)
            self._write(*numbers)
            seen = [] if others is None else self._reader.opponents(others, state)
        except (struct.error, OverflowError, InputError):
            return False
        return not self._step(numbers, seen)

    def _act_or_explain(self, state: State, others: Sequence[State] | None) -> None:
        numbers = self._reader.checked(state)
        self._write(*numbers)
        seen = [] if others is None else self._reader.opponents(others, state)
        if (at := lib.pp_goal_missing(ffi.addressof(self._bot[0], "goal"), self._conditions)) >= 0:
            name = self._columns.encoder.conditions[at].name
            raise InputError(f"the goal has {name}, but the state does not")
        if status := self._step(numbers, seen):
            raise failure(status, self._error)

    def _step(self, numbers: list[float], seen: list[Opponent]) -> int:
        status: int = self._tick(
            self._bot,
            numbers[0],
            self._pose,
            self._conditions,
            seen or _NULL,
            len(seen),
            self._motion,
            _NULL,
            self._error,
        )
        if seen and self._unsaid and any([x, y] != numbers[1:3] for x, y, _, _ in seen):
            warn(f"the bot ignores its opponents, as {self._unsaid}", stacklevel=5)
            self._unsaid = None
        return status

    def _warn_if_out_of_reach(self, named: Mapping[str, Any]) -> None:
        goal, on_map = self._bot.goal, self._bot.agent.map
        if goal.distance > _FAR_CELLS * on_map.scales.cell:
            warn(f"nobody came within {goal.distance:.4g} of the goal, so it may be out of reach")
        for need in (goal.needs + at for at in range(goal.need_count)):
            if need.is_asked and not lib.pp_need_was_seen(need, ffi.addressof(on_map, "clips")):
                name = self._columns.encoder.conditions[need.column].name
                result = (
                    "it may be out of reach" if need.event_count else "the bot cannot go for it"
                )
                warn(f"nobody was seen to bring {name} to {named[name]}, so {result}")
