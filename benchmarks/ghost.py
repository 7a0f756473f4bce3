"""The game's ghost beside the simulated player who taught it, in the same games.

No player is one of the base model's. Each teaches the ghost one game. Then the player, and the
ghost with every ship, each play the same further games, from which nothing is learned.
"""

import asyncio
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure
from playprint.games.space_navigator import DIFFICULTIES, Game, Habits
from playprint.games.space_navigator.habits import draw_habits
from playprint.games.space_navigator.hand import SAMPLE_RATE
from playprint.games.space_navigator.player import SimulatedPlayer
from playprint.server.calls import SERVED
from playprint.server.calls.trajectories import ServedTrajectories
from playprint.server.play.base_model import base_model
from playprint.server.play.ghost import Ghost
from playprint.server.play.session import Session
from playprint.server.state.service import Service
from playprint.server.store import open_store

PLAYERS = 12  # of each sort
SEED = 2024  # The base model's players are drawn with another.
TICKS = 10  # between the ghost's looks at the field: about a player's reaction time
MOST_ENTRIES = 1.5  # times the players'
SORTS = {
    "avoid zones": {},
    "ignore zones": {"zone_berth": 0.0},
    "ignore bonuses": {"bonus_reach": 0.0},
}
# The ghost does not watch for collisions. Its landings show how much less it flies for that.
EVENTS = {"zone_entry": "zone entries", "bonus": "bonuses", "landing": "landings"}


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        path = base_model(Path(scratch))
        with closing(Service([path], open_store(path.parent), SERVED)) as service:
            served = service.model(path.stem)
            for sort in SORTS:
                theirs, ghosts = asyncio.run(compare(served, sort, PLAYERS, list(DIFFICULTIES)))
                for kind, name in EVENTS.items():
                    bounded = (sort, kind) == ("avoid zones", "zone_entry")
                    yield Figure(
                        f"players who {sort}: the ghost's {name}",
                        ghosts[kind] / theirs[kind],
                        "x",
                        at_most=MOST_ENTRIES if bounded else None,
                        beside=f"{ghosts[kind]} against their {theirs[kind]}",
                    )


async def compare(
    served: ServedTrajectories, sort: str, players: int, difficulties: Sequence[str]
) -> tuple[Counter[str], Counter[str]]:
    """How often each kind of event befell the players, and how often their ghosts."""
    theirs, ghosts = Counter(), Counter()
    for number, random in enumerate(np.random.default_rng(SEED).spawn(players)):
        habits = replace(draw_habits(random), **SORTS[sort])
        ghost = Ghost(served, f"{sort} {number}")
        lesson, *seeds = random.integers(2**53, size=1 + len(difficulties)).tolist()
        taught_at = difficulties[number % len(difficulties)]
        for stroke in _played(habits, taught_at, lesson, random).strokes:
            times = np.arange(len(stroke.places)) / SAMPLE_RATE
            points = np.column_stack((times, stroke.places.real, stroke.places.imag))
            await ghost.learn(points, stroke.objects)
        for difficulty, seed in zip(difficulties, seeds, strict=True):
            theirs.update(event.kind for event in _played(habits, difficulty, seed, random).events)
            session = Session(ghost, difficulty=difficulty, seed=seed)
            await session.set_autopilot(True)
            while not session.game.over:
                ghosts.update(event["kind"] for event in await session.advance(TICKS))
    return theirs, ghosts


def _played(
    habits: Habits, difficulty: str, seed: int, random: np.random.Generator
) -> SimulatedPlayer:
    player = SimulatedPlayer(habits, Game(difficulty=difficulty, seed=seed), random)
    player.play()
    return player
