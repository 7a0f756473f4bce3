"""Who and what an agent meets in each activity. A scenario never tells anyone what to do.

All ranges are ours. They lie well to one side of the arbiter's thresholds, so that the meeting
nearly always turns out as its label says.
"""

import cmath
import math
from dataclasses import dataclass
from random import Random

from playprint.games.wubble_arena.arena import Arena
from playprint.games.wubble_arena.bodies import (
    AGENT_RADIUS,
    SIDE,
    Agent,
    Body,
    Temperament,
    direction,
    inside,
)
from playprint.games.wubble_arena.goals import WALL_MARGIN, Wander
from playprint.games.wubble_arena.senses import SIGHT

Range = tuple[float, float]

THING_DISTANCE = (SIGHT + 3, SIGHT + 8)
OTHER_AGENT_DISTANCE = (SIGHT + 7, SIGHT + 10)
"""Out of sight by a few seconds' walk, so that an episode starts with wandering."""
FOOD_SPACING = (3.0, 6.0)
"""Within smell of the piece before."""
MEAL = 4
"""Pieces of food, which last to the end of most episodes."""
EXTRA_CHANCE = 0.4
"""Of each extra, which keeps what is present from giving the label away."""


@dataclass(frozen=True)
class OtherAgent:
    """The ranges from which the other agent is drawn."""

    size: Range
    aggression: Range
    pace: Range


PREY = OtherAgent(size=(0.6, 0.75), aggression=(0.0, 0.2), pace=(0.75, 0.9))
BULLY = OtherAgent(size=(1.35, 1.6), aggression=(0.7, 1.0), pace=(0.9, 1.05))
RIVAL = OtherAgent(size=(0.9, 1.1), aggression=(0.8, 1.0), pace=(0.9, 1.1))
PASSER_BY = OtherAgent(size=(0.9, 1.1), aggression=(0.0, 0.1), pace=(0.7, 1.1))


@dataclass(frozen=True)
class Scenario:
    """What lies in the agent's way."""

    other_agent: OtherAgent | None = None
    ball: bool = False
    food: int = 0


SCENARIOS = {
    "wander": Scenario(),
    "chase": Scenario(other_agent=PREY),
    "flee": Scenario(other_agent=BULLY),
    "eat": Scenario(food=MEAL),
    "kick": Scenario(ball=True),
    "fight": Scenario(other_agent=RIVAL),
}
ACTIVITIES = tuple(SCENARIOS)


def draw_subject(random: Random) -> Agent:
    """The agent whose view is recorded. It is drawn alike for every activity."""
    x, y = (random.uniform(WALL_MARGIN, SIDE - WALL_MARGIN) for _ in range(2))
    temperament = Temperament(
        aggression=random.uniform(0.45, 0.55),
        timidity=random.uniform(0.5, 0.9),
        playfulness=random.uniform(0.6, 0.9),
        pace=random.uniform(0.9, 1.1),
    )
    return Agent(
        position=complex(x, y),
        heading=random.uniform(-math.pi, math.pi),
        energy=random.uniform(0.5, 0.9),
        temperament=temperament,
    )


def set_scene(subject: Agent, scenario: Scenario, random: Random) -> Arena:
    """An arena with the subject as its first agent, and the scenario laid along its way."""
    arena = Arena(random)
    stroll = arena.add_agent(subject).goal
    assert isinstance(stroll, Wander)
    way = direction(stroll.spot - subject.position)

    def ahead(distance: Range) -> complex:
        return subject.position + way * random.uniform(*distance)

    position = ahead(THING_DISTANCE)
    if scenario.ball:
        arena.bodies.append(Body(kind="ball", position=position))
    for _ in range(scenario.food):
        arena.bodies.append(Body(kind="food", position=position))
        # Each piece lies further on, so that none is in sight from the start.
        step = cmath.rect(random.uniform(*FOOD_SPACING), random.uniform(-math.pi, math.pi) / 2)
        position = inside(position + way * step, WALL_MARGIN / 2)
    if scenario.other_agent or random.random() < EXTRA_CHANCE:
        _add_other_agent(
            arena, scenario.other_agent or PASSER_BY, ahead(OTHER_AGENT_DISTANCE), subject
        )
    if scenario.other_agent:
        # Extras lie between the two agents, so that a detour for one does not part them.
        for kind in ("ball", "food"):
            if random.random() < EXTRA_CHANCE:
                arena.bodies.append(Body(kind=kind, position=ahead(THING_DISTANCE)))
    return arena


def _add_other_agent(
    arena: Arena, other_agent: OtherAgent, position: complex, subject: Agent
) -> None:
    """Let in an agent that is strolling towards where the subject stands."""
    random = arena.random
    temperament = Temperament(
        aggression=random.uniform(*other_agent.aggression),
        timidity=random.uniform(0.6, 1.0),
        # Or it would make off with what was laid out for the subject.
        playfulness=0.0,
        appetite=0.0,
        pace=random.uniform(*other_agent.pace),
    )
    agent = Agent(
        position=position,
        radius=AGENT_RADIUS * random.uniform(*other_agent.size),
        heading=cmath.phase(subject.position - position),
        temperament=temperament,
    )
    stroll = arena.add_agent(agent).goal
    assert isinstance(stroll, Wander)
    stroll.spot = subject.position
