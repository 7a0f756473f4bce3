"""Peak memory of the commands that work by partition, with 10 files and with 100."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.measuring import alone
from playprint.cli.app import app
from playprint.games import microrts

# Ten files make several partitions, and each file ends in the middle of a game.
ROWS_A_FILE = 15_000
MOST_GROWTH = 1.25


def figures() -> Iterator[Figure]:
    matches = microrts.recorded_games()[0]
    copies = (
        matches.with_columns(pl.col("game") + f"-{number}")
        for number in range(100 * ROWS_A_FILE // len(matches) + 1)
    )
    log = pl.concat(copies).head(100 * ROWS_A_FILE)
    with tempfile.TemporaryDirectory() as scratch:
        model = f"{scratch}/model.playprint"
        few = matches["game"].unique(maintain_order=True).head(30)
        pp.StrategyModel().fit(matches.filter(pl.col("game").is_in(few.implode()))).save(model)
        files = [f"{scratch}/{number:03}.csv" for number in range(100)]
        for file, rows in zip(files, log.iter_slices(ROWS_A_FILE), strict=True):
            rows.write_csv(file)
        for name, command, out in (
            ("strategy predict, to a folder", ["strategy", "predict", model], "chances"),
            ("convert, to one file", ["convert"], "all.parquet"),
        ):
            (_, _, small), (_, seconds, large) = (
                alone(run, [*command, *files[:count], "--out", str(Path(scratch, out))])
                for count in (10, 100)
            )
            beside = f"{small:.0f} MB, then {large:.0f} MB in {seconds:.0f} s"
            name = f"{name}: peak memory, 100 files over 10"
            yield Figure(name, large / small, "x", at_most=MOST_GROWTH, beside=beside)


def run(arguments: list[str]) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        if app(arguments, standalone_mode=False):
            raise RuntimeError(errors.getvalue())
