"""A few games at a time: what one worker does, and what is kept so that a run can go on later."""

import hashlib
import json
import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playprint.files import atomic_path
from playprint.games.microrts.game import PHASES, play_game
from playprint.games.microrts.scripts import STRATEGIES
from playprint.games.microrts.sides import Side
from playprint.strategy.interface import Explorer
from playprint.strategy.model import StrategyModel
from playprint.strategy.session import AI

# A cluster's worker may have several threads, which would share the engine and the opened model.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Batch:
    """`games` pairs each game's number with its opponent. Without a model, the AI plays at random.

    `settings` are keywords of `StrategyModel.start`. `earlier` has the outcomes of the series so
    far, for a win rate to be held.
    """

    engine: Path
    map_file: Path
    map: str
    seed: int
    games: tuple[tuple[int, str], ...]
    model: Path | None = None
    settings: Mapping[str, Any] | None = None
    earlier: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.games[0][0]:09}"


def play_batch(batch: Batch) -> pl.DataFrame:
    """Play the games, and return them as matches."""
    with _ONE_AT_A_TIME:
        return _games(batch)


def _games(batch: Batch) -> pl.DataFrame:
    rows: list[dict[str, Any]] = []
    model, settings = batch.model and _opened(batch.model), dict(batch.settings or {})
    if model and settings.get("win_rate") is not None:
        settings["opponent"] = batch.games[0][1]
        model.forget(settings["opponent"])
        for outcome in batch.earlier:
            model.start(map=batch.map, **settings).finish(outcome, learn=False)
    for number, opponent in batch.games:
        rows += _game(batch, number, opponent, model or None, settings)
    return pl.DataFrame(rows, infer_schema_length=None, schema_overrides={"strategy": pl.String})


def _game(
    batch: Batch, number: int, opponent: str, model: StrategyModel | None, settings: dict[str, Any]
) -> list[dict[str, Any]]:
    rng = np.random.default_rng([batch.seed, number, settings.get("mode", "explore") == "explore"])
    seat, engine_seed, own_seed = rng.integers([2, 2**31, 2**31]).tolist()
    match = model.start(map=batch.map, seed=own_seed, **settings) if model else None
    explorer = Explorer(len(STRATEGIES), rng, guided=False)
    ours: list[dict[str, Any]] = []
    theirs: list[dict[str, Any]] = []

    def choose(tick: int, own: Side, other: Side) -> str:
        if match:
            strategy = str(match.observe(tick, own, other))
        else:
            strategy = STRATEGIES[explorer.choose(0)] if tick in PHASES else ours[-1]["strategy"]
        ours.append({"t": tick, "strategy": strategy, **own})
        theirs.append({"t": tick, "strategy": None, **other})
        return strategy

    outcome, _ = play_game(batch.engine, batch.map_file, opponent, seat, engine_seed, choose)
    if match:
        match.finish(outcome, learn=False)
    mode = "" if settings.get("mode", "explore") == "explore" else f"{settings['mode']}-"
    game = {"game": f"{Path(batch.map).stem}-{mode}{batch.seed}-{number}", "map": batch.map}
    sides = ((AI, outcome, ours), (opponent, 1 - outcome, theirs))
    return [{**game, "player": p, "outcome": o, **row} for p, o, rows in sides for row in rows]


@lru_cache(maxsize=1)
def _opened(path: Path) -> StrategyModel:
    return StrategyModel.load(path)


class Journal:
    """The finished batches of one run. Its folder is named by a digest of the run's arguments."""

    def __init__(self, parent: Path, arguments: Mapping[str, Any]) -> None:
        digest = hashlib.sha256(json.dumps(arguments, sort_keys=True, default=str).encode())
        self.folder = parent.resolve() / f".playprint-unfinished-{digest.hexdigest()[:16]}"

    def read(self, batch: Batch) -> pl.DataFrame | None:
        with suppress(OSError, pl.exceptions.PolarsError):
            return pl.read_parquet(self.folder / f"{batch.name}.parquet", glob=False)
        return None

    def write(self, batch: Batch, matches: pl.DataFrame) -> None:
        with atomic_path(self.folder / f"{batch.name}.parquet") as scratch:
            matches.write_parquet(scratch)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
