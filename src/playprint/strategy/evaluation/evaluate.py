"""How well a strategy model predicts the ends of games, and how its modes did in play."""

from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.kernels import Floats
from playprint.learning.bootstrap import mean_interval
from playprint.model import Evaluation
from playprint.strategy.evaluation.scores import with_intervals
from playprint.strategy.model import MODES, StrategyModel, forecast_with_fitness
from playprint.strategy.papers.fitness import MAX_FITNESS
from playprint.strategy.session import AI
from playprint.tables import RoleOptions, Source, Table, read_matches

_HELD_OUT = 0.25  # of each map's games, without a test table
_CALIBRATION_BINS = 10  # tenths of stated probability
_SHARES = np.linspace(0, 1, 21)  # of a game, at which fitness curves are compared
_MIN_PROBABILITY = 1e-4  # keeps the log loss of one wrong row finite


@dataclass(frozen=True, kw_only=True, eq=False)
class StrategyEvaluation(Evaluation):
    """What `evaluate_strategy` found. A game's `mode` is that column of its table, if there is one.

    Attributes:
        tested_on: Which games were tested, in words.
        counts: The games that were learned and tested, and the rows that were tested.
        scores: For playprint, the paper's fitness and a coin: log loss with a 95% interval over
            games, the share right over all rows and at a game's last, and the calibration error.
        by_time: playprint's log loss and share right, by how much of the game has passed.
        calibration: The mean outcome of the rows in each tenth of stated probability.
        modes: The AI's score in each mode, with a 95% interval.
        opponents: The same against each opponent: the paper's Table 4.
        fitness: The median fitness over the share of the game, by mode: the paper's Figure 4.
        model: The model that was tested.

    Example:
        >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
        >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
        >>> evaluate_strategy(games).scores["method"].to_list()
        ['playprint', 'fitness', 'coin']
    """

    tested_on: str
    counts: dict[str, int]
    scores: pl.DataFrame
    by_time: pl.DataFrame
    calibration: pl.DataFrame
    modes: pl.DataFrame
    opponents: pl.DataFrame
    fitness: pl.DataFrame
    model: StrategyModel
    _rows: pl.DataFrame = field(repr=False)


def evaluate_strategy(
    matches: Source, *, test: Source | None = None, seed: int = 0, **roles: Unpack[RoleOptions]
) -> StrategyEvaluation:
    """Fit a model, and measure its win probability on games that it has not learned.

    If the tested games have a column `mode`, as those that `playprint strategy play --matches`
    writes, the modes are compared too.

    Args:
        matches: The table of matches to learn from.
        test: The matches to test on. By default, the last quarter of each map's games is held out.
        seed: Fixes the fit and the intervals.
        **roles: How to read both tables; see `read_matches`.

    Returns:
        The figures, and the fitted model.

    Raises:
        InputError: A table cannot be read, or no game to learn or to test has an outcome.

    Example:
        >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
        >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
        >>> evaluate_strategy(games).counts
        {'learned': 6, 'tested': 2, 'rows': 2}
    """
    table = read_matches(matches, **roles)
    table.require("outcome", why="it is what is foreseen")
    if test is None:
        late = _last_quarter(table)
        training, tested = table.filter(~late), table.filter(late)
    else:
        training, tested = table, read_matches(test, roles=table.lasting_roles)
        tested.require("outcome", why="it is what is foreseen")
    tested = tested.filter(pl.col("outcome").is_not_null())
    if not len(tested):
        advice = " in its last quarter; give more games, or --test" if test is None else ""
        raise InputError(f"{tested.source} has no game with an outcome to test on{advice}")
    model = StrategyModel(seed=seed).fit(training)
    if not training.frame["outcome"].count():
        raise InputError(f"{table.source} has no game with an outcome to learn from")
    rows = _rows(model, tested)
    played = _played(rows)
    return StrategyEvaluation(
        tested_on="the last quarter of the games" if test is None else tested.source,
        counts={
            "learned": model.summary()["games"],
            "tested": rows["game"].n_unique(),
            "rows": len(rows),
        },
        scores=_scores(rows, seed),
        by_time=_by_time(rows),
        calibration=_calibration(rows, "win_probability"),
        modes=with_intervals(played, ["map", "mode"]),
        opponents=with_intervals(played, ["map", "mode", "opponent"]),
        fitness=_median_fitness(rows.join(played, on=["game", "player"], how="semi")),
        model=model,
        _rows=rows,
    )


def _last_quarter(table: Table) -> pl.Series:
    """Which rows are in the last of each map's games, in the order of their ids."""
    where = pl.col("map") if "map" in table.frame else pl.lit(0)
    rank = pl.col("game").rle_id().rank("dense").over(where)
    return table.frame.select(rank > (rank.max().over(where) * (1 - _HELD_OUT)).ceil()).to_series()


def _rows(model: StrategyModel, tested: Table) -> pl.DataFrame:
    """Each tested row with what was predicted in it, and the share of its game that had passed."""
    table, predicted = forecast_with_fitness(model, tested)
    frame, age = table.frame, pl.col("seconds")
    given = {name: frame[name] if name in frame else pl.lit(None) for name in ("map", "mode")}
    chooses = pl.lit(False)
    for name in (each for each in model.summary()["parameters"] if each in frame):
        chooses |= frame[name].is_not_null()
    return predicted.with_columns(
        **{name: cells.cast(pl.String).fill_null("") for name, cells in given.items()},
        outcome=frame["outcome"],
        chooses=chooses,
        share=(age / age.max().over("game")).fill_nan(1.0),
    )


def _losses(probability: Any, outcome: Any) -> Floats:
    probability = np.clip(probability, _MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
    losses: Floats = -(outcome * np.log(probability) + (1 - outcome) * np.log(1 - probability))
    return losses


def _right(probability: str) -> pl.Expr:
    """Of the rows of games that somebody won. An even probability is half right."""
    lead = ((pl.col(probability) - 0.5) * (pl.col("outcome") - 0.5)).round(12).sign()
    return pl.when(pl.col("outcome") != 0.5).then((lead + 1) / 2)


def _scores(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    rows = rows.with_columns(paper=(pl.col("fitness") / MAX_FITNESS + 1) / 2, coin=0.5)
    games, found = rows["game"].rle_id().to_numpy().astype(np.int64), []
    at_end = pl.col("share") == 1
    for name, column in (("playprint", "win_probability"), ("fitness", "paper"), ("coin", "coin")):
        losses = _losses(rows[column].to_numpy(), rows["outcome"].to_numpy())
        bins = _calibration(rows, column)
        error = ((bins["stated"] - bins["outcome"]).abs() * bins["rows"]).sum() / len(rows)
        right = rows.select(all=_right(column), last=pl.when(at_end).then(_right(column))).mean()
        interval = mean_interval(losses, games, 0.95, seed)
        found.append((name, losses.mean(), *interval, *right.row(0), error))
    names = (
        "log_loss",
        "log_loss_low",
        "log_loss_high",
        "right",
        "right_at_end",
        "calibration_error",
    )
    return pl.DataFrame(
        found, {"method": pl.String, **dict.fromkeys(names, pl.Float64)}, orient="row"
    )


def _by_time(rows: pl.DataFrame) -> pl.DataFrame:
    losses = _losses(rows["win_probability"].to_numpy(), rows["outcome"].to_numpy())
    tenths = rows.with_columns(share=(pl.col("share") * 10).round() / 10, log_loss=losses)
    return (
        tenths.group_by("share")
        .agg(pl.mean("log_loss"), right=_right("win_probability").mean())
        .sort("share")
    )


def _calibration(rows: pl.DataFrame, probability: str) -> pl.DataFrame:
    tenth = (
        (pl.col(probability) * _CALIBRATION_BINS)
        .floor()
        .clip(0, _CALIBRATION_BINS - 1)
        .alias("bin")
    )
    bins = rows.group_by(tenth).agg(
        pl.mean(probability).alias("stated"), pl.mean("outcome"), rows=pl.len()
    )
    return bins.sort("bin").drop("bin")


def _played(rows: pl.DataFrame) -> pl.DataFrame:
    """One row for each side that played in a named mode."""
    sides = rows.group_by("game", "player", maintain_order=True).agg(
        pl.col("map", "outcome").first(), pl.col("mode").max(), pl.col("chooses").any()
    )
    is_ai = pl.col("player") == AI
    ours = pl.when(is_ai.any().over("game")).then(is_ai).otherwise("chooses")
    other = pl.when(pl.len() > 1).then(pl.col("player").reverse()).otherwise(pl.lit("unknown"))
    sides = sides.with_columns(opponent=other.over("game"))
    return sides.filter(ours, pl.col("mode").is_in(MODES))


def _median_fitness(rows: pl.DataFrame) -> pl.DataFrame:
    curves: dict[tuple[str, str], list[Floats]] = {}
    for game in rows.partition_by("game", "player"):
        curve = np.interp(_SHARES, game["share"], game["fitness"])
        curves.setdefault((game["map"][0], game["mode"][0]), []).append(curve)
    found = [
        (*key, share, fitness)
        for key in sorted(curves)
        for share, fitness in zip(_SHARES, np.median(curves[key], axis=0), strict=True)
    ]
    return pl.DataFrame(
        found, {"map": str, "mode": str, "share": float, "fitness": float}, orient="row"
    )
