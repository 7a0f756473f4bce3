"""A policy in Python, which supplies each tick's move to a bot that is otherwise the core's."""

from typing import Any, Protocol

import numpy as np

from playprint.bots.live.body import Body, Move
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.route import Target
from playprint.core.library import ffi, lib, pointer, view


class Policy(Protocol):
    """A method's part of a bot. The target is a goal's, a chase's, or the finish of a race."""

    def move(self, body: Body, target: Target | None) -> Move: ...


class PolicyTick:
    """Stands in for `pp_bot_act`, and takes the same arguments."""

    def __init__(self, policy: Policy, clips: ClipIndex) -> None:
        self.policy, self._clips = policy, clips
        self._target: Target | None = None
        self._copied: tuple[Any, int] | None = None

    def __call__(self, bot: Any, *arguments: Any) -> int:
        *state, motion, inputs, error = arguments
        status: int = lib.pp_bot_perceive(bot, *state, error)
        if status:
            return status
        if bot.needs_move:
            body = Body.of(bot.agent.body, self._clips.conditions.shape[1])
            command, *rest = self.policy.move(body, self._target_of(bot))
            bot.move = ((command.real, command.imag), *rest)
        lib.pp_bot_respond(bot, motion, inputs)
        return status

    def _target_of(self, bot: Any) -> Target | None:
        """The same object for as long as the core's is unchanged."""
        if not (target := bot.target or lib.pp_agent_finish(ffi.addressof(bot[0], "agent"))):
            return None
        if (target, target.version) != self._copied:
            self._copied, self._target = (target, target.version), self._copy(bot, target)
        return self._target

    def _copy(self, bot: Any, target: Any) -> Target:
        rows = view(target.rows, np.int32, target.count).astype(np.int64)
        if target.places:
            return Target(view(target.places, np.complex128, target.count).copy(), rows)
        # Where only the place matters, any row there will do, whatever its conditions.
        room, goal = np.empty(len(self._clips), dtype=np.int32), ffi.addressof(bot[0], "goal")
        count = lib.pp_goal_rows(goal, bot.agent.map, True, pointer(room))
        fixed = np.array([target.fixed.x, target.fixed.y])
        x, y = np.where(np.isnan(fixed), self._clips.position[rows, :2], fixed).T
        return Target(x + 1j * y, room[:count].astype(np.int64))
