"""Fitting and selecting at the size of the paper's case base, and at ten times that."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.measuring import alone

GAMES, OBSERVATIONS, MAPS, PARAMETERS, UNITS, PHASES = 975, 448_567, 3, 27, 10, 5


def figures() -> Iterator[Figure]:
    pp.StrategyModel().fit(simulated(0).filter(pl.col("game") < 60))  # Compiling is no part of it.
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            for part in range(times):
                simulated(part).write_parquet(Path(folder, f"{part}.parquet"))
            (fit, selections), _, peak = alone(fit_and_select, Path(folder))
        size, first = f"{times * GAMES:,} games", times == 1
        yield Figure(f"{size}: fit", fit, "s", at_most=30 if first else None)
        yield Figure(f"{size}: peak memory", peak, "MB", at_most=1000 if first else None)
        for mode, seconds in selections.items():
            beside = f"{selections['om'] / seconds:.1f}x as fast as the paper's method"
            budget = 1 if first else None
            yield Figure(
                f"{size}: select, {mode}", 1e3 * seconds, "ms", at_most=budget, beside=beside
            )


def simulated(seed: int) -> pl.DataFrame:
    """Like the paper's: each side plays its own 27 parameters, which set how its units grow."""
    rng = np.random.default_rng(seed)
    lengths = rng.multinomial(OBSERVATIONS - 50 * GAMES, rng.dirichlet([4] * GAMES)) + 50
    game = np.repeat(np.arange(GAMES), lengths)
    step = np.arange(OBSERVATIONS) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    parameters = rng.integers(1, 10, size=(2, GAMES, PARAMETERS), dtype=np.int8)
    rates = parameters[:, :, :UNITS] * rng.gamma(9, 0.001, size=(2, GAMES, UNITS))
    first_wins = (rates[0] - rates[1]) @ np.arange(UNITS) + rng.normal(0, 0.2, GAMES) > 0
    sides = []
    for side in (0, 1):
        units = (rates[side, game] * step[:, None]).astype(np.int16)
        columns = {
            "game": seed * GAMES + game,
            "map": game % MAPS,
            "player": np.full(len(game), side),
            "t": step * 4.233,
            "outcome": first_wins[game] != side,
            "phase": np.minimum(units[:, 0] // 4, PHASES - 1),
            "safety": rng.random(len(game), dtype=np.float32),
            **{f"n_{at}": each for at, each in enumerate(units.T)},
            **{f"strategy_{at}": each for at, each in enumerate(parameters[side, game].T)},
        }
        sides.append(pl.DataFrame(columns))
    return pl.concat(sides).sort("game", "player", "t")


def fit_and_select(folder: Path) -> tuple[float, dict[str, float]]:
    """The seconds of a fit, and the median seconds of an `observe` that makes a choice."""
    start = time.perf_counter()
    model = pp.StrategyModel().fit(folder)
    fit, selections = time.perf_counter() - start, {}
    some = pl.scan_parquet(folder / "0.parquet").filter(pl.col("game") < 60).collect()
    for mode in ("auto", "om"):
        seconds = []
        for game in some.partition_by("game"):
            match, phase = model.start(map="0", mode=mode), None
            for own, theirs in zip(
                *(s.rows(named=True) for s in game.partition_by("player")), strict=True
            ):
                start = time.perf_counter()
                match.observe(own["t"], own, theirs)
                # Nobody changes strategy in these games, so auto chooses only at the start.
                if phase is None if mode == "auto" else phase not in (None, own["phase"]):
                    seconds.append(time.perf_counter() - start)
                phase = own["phase"]
        selections[mode] = float(np.median(seconds))
    return fit, selections
