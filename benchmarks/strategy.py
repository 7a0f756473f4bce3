"""Fresh games of microRTS: the modes, opponents that were never seen, and win rates."""

from collections.abc import Iterator

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from playprint.games import microrts

LARGE = "16x16/basesWorkers16x16A"
COLLECTED = {LARGE: 6000, "NoWhereToRun9x8": 4000, "8x8/basesWorkers8x8A": 4000}
FRESH = 1000
# Settings were chosen on games with other seeds.
COLLECT_SEED, PLAY_SEED = 0, 1


def figures() -> Iterator[Figure]:
    models = {}
    for name, games in COLLECTED.items():
        models[name] = pp.StrategyModel().fit(microrts.collect(name, games, seed=COLLECT_SEED))
        yield from known_opponents(models[name], name)
    yield from win_rates(models[LARGE])
    yield from unseen_opponents(models[LARGE], LARGE)


def played(model: pp.StrategyModel, name: str, **settings) -> pl.DataFrame:
    return microrts.play(model, name, FRESH, seed=PLAY_SEED, **settings)


def half_width(*outcomes: np.ndarray) -> float:
    """Half the 95% interval of a mean, or of a difference of two, in points."""
    return 196 * float(np.sqrt(sum(each.var(ddof=1) / len(each) for each in outcomes)))


def score(title: str, outcomes: np.ndarray, at_least: float | None = None) -> Figure:
    beside = f"give or take {half_width(outcomes):.1f}"
    return Figure(title, 100 * outcomes.mean(), "%", at_least=at_least, beside=beside)


def known_opponents(model: pp.StrategyModel, name: str) -> Iterator[Figure]:
    modes = ("disabled", "basic", "om", "fixed", "blind", "auto")
    found = {mode: played(model, name, mode=mode)["outcome"].to_numpy() for mode in modes}
    for mode, outcomes in found.items():
        yield score(f"{name}: {mode}", outcomes, 89 if (name, mode) == (LARGE, "auto") else None)
    for better, worse in (("om", "disabled"), ("auto", "fixed"), ("auto", "blind")):
        half = half_width(found[better], found[worse])
        least = {"disabled": 20, "fixed": 3 if name == LARGE else -half, "blind": -half}[worse]
        yield Figure(
            f"{name}: {better} over {worse}",
            100 * (found[better].mean() - found[worse].mean()),
            "points",
            at_least=round(least, 1),
            beside=f"give or take {half:.1f}",
        )


def unseen_opponents(model: pp.StrategyModel, name: str) -> Iterator[Figure]:
    """The paper's second experiment: 15 sets of random parameters, and two contest winners."""
    for mode in ("disabled", "basic", "om", "auto"):
        games = played(model, name, mode=mode, opponents=["unseen"])
        kinds = games.with_columns(pl.col("opponent").str.replace(r"-\d+", ""))
        yield score(f"{name}, unseen opponents: {mode}", games["outcome"].to_numpy())
        for (kind,), own in kinds.sort("opponent").group_by("opponent", maintain_order=True):
            yield score(f"  against {kind}, {len(own)} games", own["outcome"].to_numpy())


def win_rates(model: pp.StrategyModel) -> Iterator[Figure]:
    for rate in (0.5, 0.3, 0.7):
        games = played(model, LARGE, win_rate=rate)
        each = games.group_by("opponent").agg(pl.mean("outcome") * 100).sort("opponent")
        yield Figure(
            f"{LARGE}: opponents held within 10 points of {rate:.0%}",
            ((each["outcome"] - 100 * rate).abs() <= 10).sum(),
            "of 8",
            at_least=7 if rate == 0.5 else None,
            beside=", ".join(f"{who} {value:.0f}" for who, value in each.rows()),
        )
