"""Scenes in the arena, written out as series tables from one agent's view."""

import math
from random import Random

import polars as pl

from playprint.arguments import checked_whole
from playprint.games.wubble_arena.arbiter import Arbiter
from playprint.games.wubble_arena.bodies import SAMPLE_RATE, Agent, Kind
from playprint.games.wubble_arena.scenarios import ACTIVITIES, SCENARIOS, draw_subject, set_scene

HIDDEN = ("goal", "energy", "valence", "arousal")
"""The channels that an onlooker could not record."""
SCENE_TICKS = (15 * SAMPLE_RATE, 25 * SAMPLE_RATE)
"""Long enough for several kicks, tags or blows after the opening stroll."""

_SENSED: tuple[Kind, ...] = ("other", "ball", "food")
_SCHEMA = {
    "episode": pl.String,
    "label": pl.String,
    **dict.fromkeys(("t", "x", "y", "yaw"), pl.Float64),
    **{f"{kind}_{axis}": pl.Float64 for kind in _SENSED for axis in "xy"},
    "touching": pl.Boolean,
    "goal": pl.String,
    **dict.fromkeys(("energy", "valence", "arousal"), pl.Float64),
}

_Row = tuple[str | float | None, ...]


def simulate(*, episodes: int = 12, seed: int = 0) -> pl.DataFrame:
    """Record simulated episodes of each activity, each with a new agent.

    The episodes' names say nothing of their labels.

    Args:
        episodes: How many of each activity. Asking for more leaves the earlier ones as they were.
        seed: Fixes every random choice.

    Returns:
        A series table with labels, in which the columns of `HIDDEN` are the hidden state.

    Raises:
        InputError: An argument is not a whole number, or is too small.

    Example:
        >>> simulate(episodes=1)["label"].unique().sort().to_list()
        ['chase', 'eat', 'fight', 'flee', 'kick', 'wander']
    """
    checked_whole("episodes", episodes, least=1)
    checked_whole("seed", seed, least=0)
    random = Random(f"episodes {seed}")
    rows: list[_Row] = []
    labels: list[str] = []
    for number in range(1, episodes * len(ACTIVITIES) + 1):
        labels = labels or random.sample(ACTIVITIES, len(ACTIVITIES))
        rows += _play(draw_subject(random), f"episode{number:03}", labels.pop(), 0, random)
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def simulate_recording(*, scenes: int = 12, seed: int = 0) -> pl.DataFrame:
    """Record one simulated agent that lives through several scenes, as one episode.

    Args:
        scenes: How many. Every six have each activity once, and no activity follows itself.
        seed: Fixes every random choice.

    Returns:
        A series table like that of `simulate`, whose label changes with the scene.

    Raises:
        InputError: An argument is not a whole number, or is too small.

    Example:
        >>> simulate_recording(scenes=3)["label"].rle().len()
        3
    """
    checked_whole("scenes", scenes, least=1)
    checked_whole("seed", seed, least=0)
    random = Random(f"recording {seed}")
    subject = draw_subject(random)
    rows: list[_Row] = []
    labels: list[str] = []
    label = None
    for _ in range(scenes):
        labels = labels or random.sample(ACTIVITIES, len(ACTIVITIES))
        label = labels.pop(0 if labels[-1] == label else -1)
        rows += _play(subject, "recording", label, len(rows), random)
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def _play(subject: Agent, episode: str, label: str, first_tick: int, random: Random) -> list[_Row]:
    arena = set_scene(subject, SCENARIOS[label], random)
    rows: list[_Row] = []
    for tick in range(first_tick, first_tick + random.randint(*SCENE_TICKS)):
        commands = arena.think()
        rows.append((episode, label, tick / SAMPLE_RATE, *_channels(arena.arbiters[0])))
        arena.advance(commands)
    return rows


def _channels(arbiter: Arbiter) -> _Row:
    agent = arbiter.agent
    sensed: list[float | None] = []
    for kind in _SENSED:
        percept = arbiter.percepts.get(kind)
        sensed += (percept.position.real, percept.position.imag) if percept else (None, None)
    pose = (agent.position.real, agent.position.imag, math.degrees(agent.heading))
    inner = (arbiter.goal.name, agent.energy, agent.valence, agent.arousal)
    return (*pose, *sensed, agent.touching, *inner)
