"""Energy, from 0 to 1, and the two emotions, from -1 to 1. The paper gives no rates."""

import math
from typing import NamedTuple

from playprint.games.wubble_arena.bodies import TICK, Agent

RESERVE = 0.5
RECOVERY = 0.02 * TICK
"""Energy creeps back up to the reserve, or a long life without food would end all sprinting."""
MIN_SPRINT_ENERGY = 0.1
"""A sprint cannot start below this, so a spent agent runs in bursts."""
EMOTION_DECAY = math.exp(-TICK / 5.0)
"""Emotions fade with a time constant of five seconds, well within an episode."""


class Effect(NamedTuple):
    """What an experience adds to an agent's inner state."""

    energy: float = 0.0
    valence: float = 0.0
    arousal: float = 0.0


# Sized so that an episode's worth of each moves the state across about half its range.
SPRINTING = Effect(energy=-0.035 * TICK, arousal=0.15 * TICK)
EATING = Effect(energy=0.08 * TICK, valence=0.25 * TICK, arousal=-0.1 * TICK)
FEAR = Effect(valence=-0.2 * TICK, arousal=0.1 * TICK)
THRILL = Effect(valence=0.1 * TICK)
COLLISION = Effect(energy=-0.02, valence=-0.2, arousal=0.15)
KICK = Effect(valence=0.25, arousal=0.1)


def apply_effect(agent: Agent, effect: Effect) -> None:
    """Apply an effect, within the limits of each scale."""
    agent.energy = min(max(agent.energy + effect.energy, 0.0), 1.0)
    agent.valence = min(max(agent.valence + effect.valence, -1.0), 1.0)
    agent.arousal = min(max(agent.arousal + effect.arousal, -1.0), 1.0)


def can_sprint(agent: Agent) -> bool:
    """Whether the agent has the energy to start a sprint, or to keep one up."""
    return agent.energy > (0.0 if agent.sprinting else MIN_SPRINT_ENERGY)


def pass_time(agent: Agent) -> None:
    """One tick of tiring or recovering, and of calming down."""
    agent.valence *= EMOTION_DECAY
    agent.arousal *= EMOTION_DECAY
    if agent.sprinting:
        apply_effect(agent, SPRINTING)
    elif agent.energy < RESERVE:
        agent.energy = min(agent.energy + RECOVERY, RESERVE)
