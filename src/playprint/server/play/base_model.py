"""The generic model that every player's ghost starts from."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from playprint.errors import ModelFileError
from playprint.games.space_navigator import DIFFICULTIES, RULES, Game, Habits
from playprint.games.space_navigator.habits import draw_habits
from playprint.games.space_navigator.hand import SAMPLE_RATE
from playprint.games.space_navigator.player import SimulatedPlayer
from playprint.trajectories.model import TrajectoryModel

NAME = "space-navigator"
# A game each. More take longer to fit, and make the ghost no quicker.
PLAYERS = 9
# Twice the simulation's usual range. People try out bold arcs, and a model that has seen none
# takes them for slips.
WIDEST_BOW = 0.34
# One player in so many flies through zones, and another passes bonuses by. People differ in
# that, and the model learns from its population how far a newcomer may.
CARELESS_EVERY = 3


def base_model(data: Path) -> Path:
    """The model's file in the data folder. It is fitted unless one that steers is there.

    Players' strokes are stored apart from it, and are learned on top of whichever it is.
    """
    path = data / f"{NAME}.playprint"
    if path.exists():
        with suppress(ModelFileError):
            if (TrajectoryModel.load(path).reactions()["reaction"] != "ignores").any():
                return path
    strokes, objects = map(_with_mirror, _simulated_play(np.random.default_rng(0)))
    TrajectoryModel().fit(strokes, objects=objects).save(path)
    return path


def _simulated_play(random: np.random.Generator) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The strokes and the objects of one game of each player."""
    points, objects = [], []
    for number in range(PLAYERS):
        difficulty = list(DIFFICULTIES)[number % len(DIFFICULTIES)]
        game = Game(difficulty=difficulty, seed=int(random.integers(2**63)))
        player = SimulatedPlayer(_habits(number, random), game, random)
        player.play()
        # Someone who chose the name of a simulated player would start with that player's habits.
        name = f"simulated player {number + 1:02}"
        for count, stroke in enumerate(player.strokes):
            key = f"{name}, stroke {count:03}"
            objects += [(key, *seen) for seen in stroke.objects]
            points += [
                (name, key, stroke.t + sample / SAMPLE_RATE, place.real, place.imag)
                for sample, place in enumerate(stroke.places.tolist())
            ]
    return (
        pl.DataFrame(points, ["player", "stroke", "t", "x", "y"], orient="row"),
        pl.DataFrame(objects, ["stroke", "kind", "x", "y"], orient="row"),
    )


def _habits(number: int, random: np.random.Generator) -> Habits:
    habits = replace(draw_habits(random), bow=WIDEST_BOW * (2 * number / (PLAYERS - 1) - 1))
    if number % CARELESS_EVERY == 1:
        habits = replace(habits, zone_berth=0.0)
    if number % CARELESS_EVERY == 2:
        habits = replace(habits, bonus_reach=0.0)
    return habits


def _with_mirror(table: pl.DataFrame) -> pl.DataFrame:
    """Each player and their mirror image, so that the generic path leans to neither side."""
    keys = [pl.col(key) + ", mirrored" for key in ("player", "stroke") if key in table.columns]
    return pl.concat([table, table.with_columns(*keys, y=RULES.height - pl.col("y"))])
