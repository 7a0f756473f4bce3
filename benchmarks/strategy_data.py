"""Win probabilities on StarCraft II, and styles against the labelled builds of Brood War."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

import playprint as pp
from benchmarks import real_data
from benchmarks.figures import Figure

FRAMES_A_SECOND, SECONDS = 24, 900


def figures() -> Iterator[Figure]:
    folder = real_data.folder("strategy")
    found = pp.evaluate_strategy(folder / "sc2_train.parquet", test=folder / "sc2_test.parquet")
    own, paper = (found.scores.row(at, named=True) for at in (0, 1))
    interval = f"{own['log_loss_low']:.3f} to {own['log_loss_high']:.3f}"
    interval += f"; the paper's fitness {paper['log_loss']:.3f}"
    yield Figure("sc2_test: log loss", own["log_loss"], at_most=0.58, beside=interval)
    for name, words, least in (
        ("right", "over all rows", None),
        ("right_at_end", "at the end", 98),
    ):
        beside = f"the paper's fitness {100 * paper[name]:.1f}"
        yield Figure(
            f"sc2_test: right {words}", 100 * own[name], "%", at_least=least, beside=beside
        )
    yield Figure("sc2_test: calibration error", own["calibration_error"])
    yield from styles(pl.read_parquet(folder / "broodwar_builds.parquet"))


def styles(builds: pl.DataFrame) -> Iterator[Figure]:
    """Each timing becomes a count that goes from 0 to 1 then. The labels are never learned."""
    times = pl.DataFrame({"t": np.arange(0, SECONDS + 1, 15)})
    built = pl.col("^Protoss.*$").is_between(1, pl.col("t") * FRAMES_A_SECOND).cast(int)
    matches = builds.join(times, how="cross").select(
        "game", "t", built.name.map(lambda name: name.replace("Protoss", "n_")), player=pl.lit("p")
    )
    commonest = builds["midBuild"].value_counts()["count"].max() / len(builds)
    for seconds in (None, 450):
        model = pp.StrategyModel(classify_at=seconds).fit(matches)
        named = model.predict(matches).filter(t=SECONDS).join(builds, on="game")
        purity = named.group_by("style", "midBuild").len().group_by("style").max()["len"].sum()
        yield Figure(
            f"broodwar_builds at {model.summary()['classified_at']:.0f} s: purity of the styles",
            100 * purity / len(named),
            "%",
            beside=f"one style gets {100 * commonest:.0f}; adjusted Rand index "
            f"{adjusted_rand_score(named['midBuild'], named['style']):.2f}",
        )
