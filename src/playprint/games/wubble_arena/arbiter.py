"""An agent's arbiter remembers what it sensed, and follows the most insistent goal.

As in the paper, insistence depends on what is perceived, on energy and on emotion. The weights
are ours: a threat outranks a quarrel, which outranks a meal, which outranks a game.
"""

from random import Random

from playprint.games.wubble_arena.bodies import SAMPLE_RATE, Agent, Kind
from playprint.games.wubble_arena.goals import Chase, Command, Eat, Fight, Flee, Goal, Kick, Wander
from playprint.games.wubble_arena.inner_state import apply_effect
from playprint.games.wubble_arena.senses import SMELL, Percept

MEMORY = 3 * SAMPLE_RATE
"""Ticks. Without memory an agent would forget a threat as soon as it turned to run."""
WANDER_INSISTENCE = 0.2
"""The insistence of wandering, which any other goal must beat."""
COMMITMENT = 0.1
"""A bonus for the current goal, so that a near tie does not make the agent dither."""
SIZE_RATIO = 1.2
"""The ratio of sizes beyond which the other agent is prey or a threat, and no longer a rival."""
BASE_INSISTENCE = 0.4
"""The base insistence of a goal whose object is there."""
EMOTION_WEIGHT = 0.2
"""The weight of an emotion."""


def insistences(agent: Agent, known: dict[Kind, Percept]) -> dict[type[Goal], float]:
    """How much the agent wants each goal that it could follow now."""
    nature = agent.temperament
    wants: dict[type[Goal], float] = {Wander: WANDER_INSISTENCE}
    if "food" in known:
        wants[Eat] = nature.appetite * (BASE_INSISTENCE + BASE_INSISTENCE * (1 - agent.energy))
    if "ball" in known:
        wants[Kick] = nature.playfulness * (
            BASE_INSISTENCE + EMOTION_WEIGHT * (agent.energy + agent.valence)
        )
    if other := known.get("other"):
        if other.radius > SIZE_RATIO * agent.radius:
            wants[Flee] = nature.timidity * (1 + other.sprinting) + EMOTION_WEIGHT * agent.arousal
        elif agent.radius > SIZE_RATIO * other.radius:
            wants[Chase] = nature.aggression * (1 + agent.energy) + EMOTION_WEIGHT * agent.arousal
        else:
            # Only a hothead starts a fight, but most agents answer a charge.
            anger = max(agent.arousal, 0) * max(-agent.valence, 0)
            wants[Fight] = nature.aggression * (1 + other.sprinting * (1 + anger)) - BASE_INSISTENCE
    return wants


class Arbiter:
    """Turns one agent's percepts into commands."""

    def __init__(self, agent: Agent, random: Random) -> None:
        self.agent = agent
        self.random = random
        self.goal: Goal = Wander(agent, random)
        self.percepts: dict[Kind, Percept] = {}
        """What is sensed now."""
        self.known: dict[Kind, Percept] = {}
        """What is sensed now, or was a moment ago."""
        self._ages: dict[Kind, int] = {}

    def decide(self, percepts: dict[Kind, Percept]) -> Command:
        """Take in one tick's percepts, choose a goal, and take its next step."""
        self._remember(percepts)
        wants = insistences(self.agent, self.known)
        current = type(self.goal)
        if current in wants and current is not Wander:
            wants[current] += COMMITMENT
        chosen = max(wants, key=wants.__getitem__)
        if chosen is not current:
            self.goal = chosen(self.agent, self.random)
        if self.goal.feeling:
            apply_effect(self.agent, self.goal.feeling)
        return self.goal.act(self.known)

    def _remember(self, percepts: dict[Kind, Percept]) -> None:
        self.percepts = percepts
        for kind, last in list(self.known.items()):
            self._ages[kind] += 1
            eaten = kind == "food" and abs(last.position - self.agent.position) < SMELL
            if kind not in percepts and (eaten or self._ages[kind] > MEMORY):
                del self.known[kind]
        for kind, percept in percepts.items():
            # A charge is held against the other agent for as long as it is kept in mind.
            grudge = kind in self.known and self.known[kind].sprinting
            self.known[kind] = percept._replace(sprinting=True) if grudge else percept
            self._ages[kind] = 0
