"""What is in the arena. A position or a velocity is a complex number, x + yi.

The paper gives no sizes or speeds. These are ours, with an average agent one unit across.
"""

import cmath
import math
from dataclasses import dataclass
from typing import Literal

SAMPLE_RATE = 10
TICK = 1 / SAMPLE_RATE
SIDE = 40.0
"""Of the square arena: four times the range of sight, so that an agent can get away."""
AGENT_RADIUS = 0.5
THING_RADIUS = 0.3
WALK = 2.0
SPRINT = 4.5
"""Units a second."""

Kind = Literal["other", "ball", "food"]


@dataclass(slots=True, eq=False, kw_only=True)
class Body:
    """A disc: a ball, a piece of food, or the outside of an agent."""

    kind: Kind
    position: complex
    radius: float = THING_RADIUS
    velocity: complex = 0j
    portion: float = 1.0
    """How much of it has not been eaten."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Temperament:
    """What an agent is inclined to, each from 0 to 1."""

    aggression: float = 0.5
    timidity: float = 0.5
    playfulness: float = 0.5
    appetite: float = 1.0
    pace: float = 1.0
    """A factor on all its speeds."""


@dataclass(slots=True, eq=False, kw_only=True)
class Agent(Body):
    """A body that faces somewhere, tires and feels."""

    kind: Kind = "other"
    radius: float = AGENT_RADIUS
    temperament: Temperament = Temperament()
    heading: float = 0.0
    """Radians, anticlockwise from the x axis."""
    energy: float = 1.0
    valence: float = 0.0
    arousal: float = 0.0
    sprinting: bool = False
    touching: bool = False


def inside(position: complex, margin: float) -> complex:
    """The nearest position that is at least `margin` from every wall."""
    far = SIDE - margin
    if margin <= position.real <= far and margin <= position.imag <= far:
        return position
    return complex(min(max(position.real, margin), far), min(max(position.imag, margin), far))


def direction(offset: complex) -> complex:
    """The offset at length 1. Two bodies in one position are taken to lie along x."""
    return offset / abs(offset) if offset else 1 + 0j


def bearing(agent: Agent, offset: complex) -> float:
    """How far the agent must turn to face along `offset`, from -pi to pi."""
    # Not `wrap_radians`: it rounds differently, which would change the episodes of a seed.
    return math.remainder(cmath.phase(offset) - agent.heading, math.tau)
