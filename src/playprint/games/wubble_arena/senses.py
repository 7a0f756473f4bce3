"""What an agent can see, hear and smell. The field of view is the paper's; the ranges are ours."""

import math
from typing import NamedTuple

from playprint.games.wubble_arena.bodies import Agent, Body, Kind, bearing

FIELD_OF_VIEW = math.radians(90)
SIGHT = 10.0
HEARING = 6.0
SMELL = 7.0
AUDIBLE_SPEED = 0.5
"""Anything slower makes no sound."""


class Percept(NamedTuple):
    """All that an agent knows of a body."""

    position: complex
    velocity: complex
    radius: float
    sprinting: bool


def can_sense(agent: Agent, body: Body) -> bool:
    """Whether the body is seen, heard, smelt or felt."""
    offset = body.position - agent.position
    distance = abs(offset)
    if distance > SIGHT:
        return False
    return (
        (distance <= HEARING and abs(body.velocity) >= AUDIBLE_SPEED)
        or (distance <= SMELL and body.kind == "food")
        or abs(bearing(agent, offset)) <= FIELD_OF_VIEW / 2
        or distance <= agent.radius + body.radius
    )


def sense(agent: Agent, bodies: list[Body]) -> dict[Kind, Percept]:
    """The nearest body of each kind that the agent senses."""
    percepts: dict[Kind, Percept] = {}
    for body in bodies:
        if body is agent or not can_sense(agent, body):
            continue
        known = percepts.get(body.kind)
        if known is None or abs(body.position - agent.position) < abs(
            known.position - agent.position
        ):
            sprinting = isinstance(body, Agent) and body.sprinting
            percepts[body.kind] = Percept(body.position, body.velocity, body.radius, sprinting)
    return percepts
