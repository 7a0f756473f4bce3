"""One tick of one bot: its policy or its fight sets a move, and the move its inputs."""

from typing import Protocol

from playprint.bots.live.attention import Others
from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.driver import Driver
from playprint.bots.live.fighter import Fighter
from playprint.bots.live.goal_planner import GoalPlanner
from playprint.bots.live.inputs import InputSelector
from playprint.bots.live.route import Target
from playprint.bots.live.steering import turn_by

_PITCH_SECONDS = 0.2  # to close most of the angle to a goal's pitch, as a turn does


class Policy(Protocol):
    """A method's part of a bot."""

    def move(self, body: Body, target: Target | None) -> Move: ...


class Controller:
    """`planner` is that of the present goal, if there is one."""

    def __init__(
        self,
        policy: Policy,
        fighter: Fighter | None,
        body: Body,
        inputs: InputSelector | Driver,
        scales: MotionScales,
    ) -> None:
        self.policy, self.body, self._inputs, self._scales = policy, body, inputs, scales
        self.fighter = fighter
        self.planner: GoalPlanner | None = None
        self.arrived, self._velocity = False, 0j

    def step(self, others: Others) -> tuple[Move, complex, list[int]]:
        """The move, the velocity that it leads to, and the level of each input."""
        body, move, inertia = self.body, self._move(others), self._inputs.model.inertia
        kept = 0.0 if body.teleported else inertia**body.passed
        self._velocity = kept * self._velocity + (1 - (kept or inertia)) * move.command
        return move, self._velocity, self._inputs.press(body, move)

    def _move(self, others: Others) -> Move:
        body, fighter = self.body, self.fighter
        if not fighter:
            return self._peaceful_move(None)
        if not (opponent := fighter.attention.opponent(body, others)):
            return fighter.at_peace(body, self._peaceful_move(fighter.attention.chase(body)))
        move = fighter.move(body, opponent)
        if self.planner:
            # A bot with a goal keeps on its way, and fires as it goes.
            onward = self._peaceful_move(None)
            move.command, move.climb = onward.command, onward.climb
        return move

    def _peaceful_move(self, chase: Target | None) -> Move:
        body, planner, scales = self.body, self.planner, self._scales
        target = planner.target(body) if planner else chase
        move = self.policy.move(body, target)
        if planner and not target and planner.is_met(body):
            if view := planner.view(body):
                pitch_change = view[1] / scales.ticks(_PITCH_SECONDS)
                return Move(0j, turn_by(scales, body, view[0]), move.row, 0.0, pitch_change)
            self.planner, self.arrived = None, True
        return move
