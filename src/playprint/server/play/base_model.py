"""The generic model that every player's ghost starts from."""

from contextlib import suppress
from pathlib import Path

import polars as pl

from playprint.errors import ModelFileError
from playprint.games.space_navigator import RULES, simulate
from playprint.trajectories.model import TrajectoryModel

NAME = "space-navigator"
# A game each. More take longer to fit, and make the ghost no quicker.
PLAYERS = 9
# Twice the simulation's usual range. People try out bold arcs, and a model that has seen none
# takes them for slips.
WIDEST_BOW = 0.34


def base_model(data: Path) -> Path:
    """The model's file in the data folder. It is fitted if it is missing or cannot be read."""
    path = data / f"{NAME}.playprint"
    if path.exists():
        with suppress(ModelFileError):
            TrajectoryModel.load(path)
            return path
    play = simulate(players=PLAYERS, games=1, widest_bow=WIDEST_BOW)
    # Someone who chose the name of a simulated player would start with that player's habits.
    strokes = play.strokes.with_columns(pl.col("player").str.replace("sim", "simulated player "))
    model = TrajectoryModel().fit(_with_mirror(strokes), objects=_with_mirror(play.objects))
    model.save(path)
    return path


def _with_mirror(table: pl.DataFrame) -> pl.DataFrame:
    """Each player and their mirror image, so that the generic path leans to neither side."""
    keys = [pl.col(key) + ", mirrored" for key in ("player", "stroke") if key in table.columns]
    return pl.concat([table, table.with_columns(*keys, y=RULES.height - pl.col("y"))])
