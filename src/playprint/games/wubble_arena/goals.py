"""A small state machine for each goal. All distances and durations are ours."""

import cmath
import math
from random import Random
from typing import ClassVar, NamedTuple

from playprint.games.wubble_arena.bodies import SIDE, TICK, Agent, Kind, direction, inside
from playprint.games.wubble_arena.inner_state import FEAR, THRILL, Effect
from playprint.games.wubble_arena.senses import HEARING, Percept

REACH = 0.25
"""The gap across which an agent can bite, kick or tag: about one step at a walk."""
WALL_MARGIN = 4.0
"""Room to turn at a sprint."""
SHORTEST_STROLL = 20.0
"""Half the arena's side, so that a spot this far off exists from anywhere."""
MEANDER = 0.25
"""Radians to either side of the straight line."""
LEAD = 0.3
"""Seconds by which a pursuer aims ahead."""
RUN_UP = 3.0
"""The gap from which an agent runs at a ball."""
# Least and most seconds in a timed state.
LOOK = (0.8, 1.6)
GLOAT = (0.8, 1.5)
BACK_OFF = (0.7, 1.4)
WATCH = (0.5, 1.2)


class Command(NamedTuple):
    """What an agent tries to do in one tick."""

    face: complex
    effort: float = 1.0
    """A share of walking speed; a negative one is backwards."""
    sprint: bool = False
    bite: bool = False
    kick: bool = False


class Goal:
    """The state of one attempt at a goal."""

    name: ClassVar[str]
    feeling: ClassVar[Effect | None] = None
    """What each tick of it does to the agent."""

    def __init__(self, agent: Agent, random: Random) -> None:
        self.agent = agent
        self.random = random
        self.state = "start"
        self.seconds_left = 0.0

    def act(self, known: dict[Kind, Percept]) -> Command:
        """Advance by one tick."""
        raise NotImplementedError

    def enter(self, state: str, seconds: tuple[float, float]) -> None:
        """Begin a timed state."""
        self.state = state
        self.seconds_left = self.random.uniform(*seconds)

    def waiting(self) -> bool:
        """Count down a timed state, and say whether it goes on."""
        self.seconds_left -= TICK
        return self.seconds_left > 0

    def gap(self, target: Percept) -> float:
        """The free space between the agent and the target."""
        return abs(target.position - self.agent.position) - self.agent.radius - target.radius

    def intercept(self, target: Percept) -> complex:
        """The way to where the target is about to be."""
        return target.position + LEAD * target.velocity - self.agent.position


class Wander(Goal):
    """Stroll to a far spot, look around, and pick another."""

    name = "wander"

    def __init__(self, agent: Agent, random: Random) -> None:
        super().__init__(agent, random)
        self.spot = self._far_spot()
        self.sway = random.uniform(0, math.tau)

    def act(self, known: dict[Kind, Percept]) -> Command:
        if abs(self.spot - self.agent.position) < self.agent.radius:
            self.spot = self._far_spot()
            self.enter("look", LOOK)
        if self.waiting():
            return Command(cmath.rect(1, self.agent.heading + MEANDER), effort=0)
        self.state = "stroll"
        self.sway += TICK
        return Command(
            (self.spot - self.agent.position) * cmath.rect(1, MEANDER * math.sin(self.sway))
        )

    def _far_spot(self) -> complex:
        while True:
            x, y = (self.random.uniform(WALL_MARGIN, SIDE - WALL_MARGIN) for _ in range(2))
            if abs(complex(x, y) - self.agent.position) >= SHORTEST_STROLL:
                return complex(x, y)


class Chase(Goal):
    """Charge at the other agent, gloat after a tag, and charge again."""

    name = "chase"
    feeling = THRILL

    def act(self, known: dict[Kind, Percept]) -> Command:
        other = known["other"]
        if self.state == "charge" and self.gap(other) < REACH:
            self.enter("gloat", GLOAT)
        if self.waiting():
            return Command(other.position - self.agent.position, effort=0)
        self.state = "charge"
        return Command(self.intercept(other), sprint=True)


class Flee(Goal):
    """Bolt from a threat that is near or running, and otherwise walk away from it."""

    name = "flee"
    feeling = FEAR

    def act(self, known: dict[Kind, Percept]) -> Command:
        other, position = known["other"], self.agent.position
        self.state = "bolt" if other.sprinting or self.gap(other) < HEARING else "retreat"
        away = direction(position - other.position)
        # Straight away from the threat ends in a corner, so take the best way that stays open.
        ways = (inside(position + WALL_MARGIN * away * turn, 1.0) for turn in (1, 1j, -1j))
        refuge = max(ways, key=lambda way: abs(way - other.position) + abs(way - position))
        return Command(refuge - position, sprint=self.state == "bolt")


class Eat(Goal):
    """Walk up to food, and chew until it is gone."""

    name = "eat"

    def act(self, known: dict[Kind, Percept]) -> Command:
        food = known["food"]
        chewing = self.gap(food) <= 0
        self.state = "chew" if chewing else "approach"
        return Command(
            food.position - self.agent.position, effort=0 if chewing else 1, bite=chewing
        )


class Kick(Goal):
    """Approach the ball, run up and kick it, and watch it roll."""

    name = "kick"

    def act(self, known: dict[Kind, Percept]) -> Command:
        ball = known["ball"]
        towards = ball.position - self.agent.position
        if self.waiting():
            return Command(towards, effort=0)
        if self.gap(ball) <= 0:
            self.enter("watch", WATCH)
            return Command(towards, kick=True)
        self.state = "run_up" if self.gap(ball) < RUN_UP else "approach"
        return Command(self.intercept(ball), sprint=self.state == "run_up")


class Fight(Goal):
    """Ram the other agent, back off still facing it, and ram again."""

    name = "fight"

    def act(self, known: dict[Kind, Percept]) -> Command:
        other = known["other"]
        if self.state == "ram" and self.agent.touching and self.gap(other) < REACH:
            self.enter("back_off", BACK_OFF)
        if self.waiting():
            return Command(other.position - self.agent.position, effort=-1)
        self.state = "ram"
        return Command(other.position - self.agent.position, sprint=True)
