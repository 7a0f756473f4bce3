"""Time and peak memory of every fit and predict, at a usual size and at ten times that.

The play is simulated or scripted. Ten times the data is ten copies under other ids, with noise.
"""

import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.measuring import alone
from playprint.games import maze_arena, microrts, space_navigator, wubble_arena

# Sorting and clustering may take a little more than ten times as long, but nothing may be square.
MOST_GROWTH = 20


def jobs() -> Iterator[tuple[type, tuple[str, ...], str, pl.DataFrame]]:
    """The model, its methods, the column that names an example, and the usual amount of data."""
    strokes = space_navigator.simulate(players=8, games=2).strokes
    yield pp.TrajectoryModel, ("auto", "clusters", "neighbours"), "stroke", strokes
    episodes = wubble_arena.simulate(episodes=6)
    yield pp.ActivityModel, ("auto", "cave"), "episode", episodes
    yield pp.BotModel, ("auto", "bayesian"), "episode", maze_arena.simulate("courtyard")
    yield pp.StrategyModel, ("auto",), "game", microrts.recorded_games()[0]


def figures() -> Iterator[Figure]:
    for kind, methods, key, usual in jobs():
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{times}.parquet") for times in (1, 10)]
            usual.write_parquet(paths[0])
            pl.concat(copy_of(usual, key, number) for number in range(10)).write_parquet(paths[1])
            for method in methods:
                alone(fit_and_ask, kind, method, paths[0])  # Compiling is no part of it.
                small, large = (alone(fit_and_ask, kind, method, path) for path in paths)
                for verb, before in small[0].items():
                    after = large[0][verb]
                    yield Figure(
                        f"{kind.kind}, {method}: {verb}, 10 times {len(usual):,} rows",
                        after / before,
                        "x",
                        at_most=MOST_GROWTH,
                        beside=f"{before:.1f} s, then {after:.1f} s",
                    )
                beside = f"{small[2]:.0f} MB at the usual size"
                yield Figure(f"{kind.kind}, {method}: peak memory", large[2], "MB", beside=beside)


def copy_of(frame: pl.DataFrame, key: str, number: int) -> pl.DataFrame:
    rng = np.random.default_rng(number)
    noisy = [name for name in frame.columns if frame[name].dtype.is_float() and name[-1] in "xy"]
    return frame.with_columns(
        pl.col(key).cast(pl.String) + f"-{number}",
        *(frame[name] + rng.normal(0, frame[name].std() / 2000, len(frame)) for name in noisy),
    )


def fit_and_ask(kind: type, method: str, path: Path) -> dict[str, float]:
    """The CPU seconds of each verb. Questions and lives grow with the table."""
    warnings.simplefilter("ignore", pp.PlayprintWarning)
    model, table = kind(method=method), pl.read_parquet(path)
    roles = {"hidden": wubble_arena.HIDDEN} if kind is pp.ActivityModel else {}
    # Saving fits the parts that a model would otherwise put off.
    seconds = {"fit": cost(lambda: model.fit(path, **roles).save(path.with_suffix(".playprint")))}
    if kind is pp.BotModel:
        arena = maze_arena.Arena("courtyard")
        return seconds | {"run": cost(model.run, arena, lives=len(table) // 4000)}
    asked = {"predict": table}
    if kind is pp.TrajectoryModel:
        asked = {"predict": queries_of(table), "identify": table}
    elif kind is pp.ActivityModel:
        asked |= {"infer": table, "segment": table}
    return seconds | {verb: cost(getattr(model, verb), each) for verb, each in asked.items()}


def queries_of(strokes: pl.DataFrame) -> pl.DataFrame:
    ends = (("start", pl.first), ("goal", pl.last))
    columns = {f"{end}_{axis}": pick(axis) for end, pick in ends for axis in "xy"}
    return strokes.group_by("player", "stroke").agg(**columns)


def cost(call: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.process_time()
    call(*arguments, **options)
    return time.process_time() - start
