"""The arena's clock and physics. The values are ours, chosen so that paths look lifelike."""

import cmath
import math
from random import Random

from playprint.games.wubble_arena.arbiter import Arbiter
from playprint.games.wubble_arena.bodies import (
    SPRINT,
    TICK,
    WALK,
    Agent,
    Body,
    bearing,
    direction,
    inside,
)
from playprint.games.wubble_arena.goals import Command
from playprint.games.wubble_arena.inner_state import (
    COLLISION,
    EATING,
    KICK,
    apply_effect,
    can_sprint,
    pass_time,
)
from playprint.games.wubble_arena.senses import sense

TURN = math.radians(270) * TICK
"""The most that an agent turns in a tick."""
GRIP = 0.4
"""The share of the way to its wanted velocity that an agent gets in a tick."""
ROLLING = 0.9
"""The share of its speed that a ball keeps each tick."""
KICK_SPEED = 7.0
"""Sends the ball about seven units, which is still in sight."""
KICK_SCATTER = 0.4
"""Radians, as a standard deviation."""
BITE = TICK / 2.5
"""A piece of food lasts two and a half seconds."""


class Arena:
    """Agents, each with an arbiter, and the things around them."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.arbiters: list[Arbiter] = []
        self.bodies: list[Body] = []

    def add_agent(self, agent: Agent) -> Arbiter:
        """Let an agent in. It begins by wandering."""
        self.bodies.append(agent)
        self.arbiters.append(Arbiter(agent, self.random))
        return self.arbiters[-1]

    def think(self) -> list[Command]:
        """Let every agent sense and decide, before any of them moves."""
        return [arbiter.decide(sense(arbiter.agent, self.bodies)) for arbiter in self.arbiters]

    def advance(self, commands: list[Command]) -> None:
        """Carry out one command for each agent, and move everything on by a tick."""
        agents = [arbiter.agent for arbiter in self.arbiters]
        for agent, command in zip(agents, commands, strict=True):
            _steer(agent, command)
            pass_time(agent)
            self._handle_things(agent, command)
        for body in self.bodies:
            if body.kind != "food":
                _move(body)
        for number, agent in enumerate(agents):
            for other in agents[:number]:
                _collide(agent, other)

    def _handle_things(self, agent: Agent, command: Command) -> None:
        touched = [
            body for body in self.bodies if body.kind != "other" and _overlap(agent, body) >= 0
        ]
        agent.touching = bool(touched)
        for body in touched:
            if command.bite and body.kind == "food":
                apply_effect(agent, EATING)
                body.portion -= BITE
                if body.portion <= 0:
                    self.bodies.remove(body)
            elif command.kick and body.kind == "ball":
                apply_effect(agent, KICK)
                aim = agent.heading + self.random.gauss(0, KICK_SCATTER)
                body.velocity = cmath.rect(KICK_SPEED, aim)


def _steer(agent: Agent, command: Command) -> None:
    turn = bearing(agent, command.face)
    agent.heading = math.remainder(agent.heading + min(max(turn, -TURN), TURN), math.tau)
    agent.sprinting = command.sprint and can_sprint(agent)
    speed = agent.temperament.pace * (SPRINT if agent.sprinting else WALK * command.effort)
    # Slowing for a sharp turn keeps an agent from circling a target that it cannot turn into.
    speed *= (1 + math.cos(turn)) / 2
    agent.velocity += GRIP * (cmath.rect(speed, agent.heading) - agent.velocity)


def _move(body: Body) -> None:
    free = body.position + body.velocity * TICK
    body.position = inside(free, body.radius)
    if body.kind == "ball":
        x = body.velocity.real if body.position.real == free.real else -body.velocity.real
        y = body.velocity.imag if body.position.imag == free.imag else -body.velocity.imag
        body.velocity = ROLLING * complex(x, y)


def _overlap(one: Body, other: Body) -> float:
    return one.radius + other.radius - abs(one.position - other.position)


def _collide(one: Agent, other: Agent) -> None:
    """Part two agents that overlap, and bounce them as equal masses."""
    overlap = _overlap(one, other)
    if overlap < 0:
        return
    normal = direction(one.position - other.position)
    closing = max(((other.velocity - one.velocity) / normal).real, 0.0)
    for agent, outwards in ((one, normal), (other, -normal)):
        agent.position = inside(agent.position + outwards * overlap / 2, agent.radius)
        agent.velocity += outwards * closing
        agent.touching = True
        if closing > WALK:
            apply_effect(agent, COLLISION)
