"""Plays the games that `recorded_games` returns, and rewrites their files."""

import tempfile
from pathlib import Path

import polars as pl

from playprint.games.microrts.recorded import FILES
from playprint.games.microrts.series import collect, play
from playprint.strategy.model import StrategyModel

MAP = "16x16/basesWorkers16x16A"
COLLECTED = 900  # games, which is three rounds of `collect`
PLAYED = 80  # games in each mode
MODES = ("disabled", "fixed", "basic", "om", "auto")


def record() -> None:
    collected = collect(MAP, COLLECTED)
    model = StrategyModel().fit(collected)
    with tempfile.TemporaryDirectory() as scratch:
        for mode in MODES:
            play(model, MAP, PLAYED, mode=mode, seed=1, matches=Path(scratch, f"{mode}.parquet"))
        played = pl.concat(pl.read_parquet(Path(scratch, f"{mode}.parquet")) for mode in MODES)
    for path, matches in zip(FILES, (collected, played), strict=True):
        matches.write_parquet(path, compression_level=19)


if __name__ == "__main__":
    record()
