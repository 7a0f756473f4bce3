"""A small case base that comes with playprint, so that trying it needs no Java.

`python -m playprint.games.microrts.recorded` plays the games again, and rewrites the files.
"""

import tempfile
from pathlib import Path

import polars as pl

_FOLDER = Path(__file__).parent
_MAP, _COLLECTED, _PLAYED = "16x16/basesWorkers16x16A", 900, 80
_MODES = ("disabled", "fixed", "basic", "om", "auto")


def recorded_games() -> tuple[pl.DataFrame, pl.DataFrame]:
    """The matches that `collect` made, and those that a model of them played in each mode."""
    collected, played = (
        pl.read_parquet((_FOLDER / f"{n}.parquet").read_bytes()) for n in ("collected", "played")
    )
    return collected, played


def _record() -> None:
    from playprint.games.microrts.series import collect, play
    from playprint.strategy.model import StrategyModel

    collected = collect(_MAP, _COLLECTED)
    model = StrategyModel().fit(collected)
    with tempfile.TemporaryDirectory() as scratch:
        for mode in _MODES:
            play(model, _MAP, _PLAYED, mode=mode, seed=1, matches=Path(scratch, f"{mode}.parquet"))
        played = pl.concat(pl.read_parquet(Path(scratch, f"{mode}.parquet")) for mode in _MODES)
    for name, matches in (("collected", collected), ("played", played)):
        matches.write_parquet(_FOLDER / f"{name}.parquet", compression_level=19)


if __name__ == "__main__":
    _record()
