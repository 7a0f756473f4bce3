"""How good a model's answers were: log loss, the share that it got right, and calibration."""

from typing import Any

import numpy as np
import polars as pl

from playprint.decisions.encoding.decisions import Decisions
from playprint.kernels import Floats
from playprint.learning.bootstrap import mean_interval

CALIBRATION_BINS = 10  # of equal width
_SCORES = {
    "method": pl.String,
    "model_of": pl.String,
    **{
        name + end: pl.Float64
        for name in ("log_loss", "accuracy", "gain")
        for end in ("", "_low", "_high")
    },
    "players_gaining": pl.Int64,
}


def outcomes(decisions: Decisions, log_odds: Floats) -> pl.DataFrame:
    """Each decision's player, log loss and accuracy. Equal favourites share the credit."""
    firsts, taken = decisions.batch.bounds[:-1], decisions.taken
    best = log_odds == np.repeat(np.maximum.reduceat(log_odds, firsts), decisions.batch.counts)
    accuracy = best[taken] / np.add.reduceat(best, firsts, dtype=np.int64)
    return decisions.keys.select("player", log_loss=0 - log_odds[taken], accuracy=accuracy)


def player_means(found: pl.DataFrame, method: str, model_of: str) -> pl.DataFrame:
    """Each player's mean `outcomes` under one model."""
    means = found.group_by("player", maintain_order=True).agg(
        pl.mean("log_loss", "accuracy"), decisions=pl.len()
    )
    labels = pl.lit(method).alias("method"), pl.lit(model_of).alias("model_of")
    return means.select("player", *labels, pl.exclude("player"))


def scores(by_player: pl.DataFrame, confidence: float, seed: int) -> pl.DataFrame:
    """Means over decisions, with intervals over players. `gain` is on the generic log loss."""
    models, rows = by_player.partition_by("method", "model_of", as_dict=True), []
    for (method, model_of), means in models.items():
        counts = means["decisions"].to_numpy().astype(np.int64)
        row: dict[str, Any] = {"method": method, "model_of": model_of}
        figures = {name: means[name].to_numpy() for name in ("log_loss", "accuracy")}
        if model_of != "generic":
            figures["gain"] = (models[method, "generic"]["log_loss"] - means["log_loss"]).to_numpy()
            row["players_gaining"] = int((figures["gain"] > 0).sum())
        players = np.repeat(np.arange(len(counts)), counts)
        for name, values in figures.items():
            row[name] = float(np.average(values, weights=counts))
            interval = mean_interval(values[players], players, confidence, seed)
            row[f"{name}_low"], row[f"{name}_high"] = interval
        rows.append(row)
    return pl.DataFrame(rows, schema=_SCORES)


def calibration(decisions: Decisions, log_odds: Floats) -> pl.DataFrame:
    """Options by the probability that they were given, and the share of them that was taken."""
    counts, taken = decisions.batch.counts, np.zeros(len(log_odds))
    taken[decisions.taken] = 1
    options = pl.DataFrame({"predicted": np.exp(log_odds), "observed": taken})
    band = (pl.col("predicted") * CALIBRATION_BINS).floor().clip(0, CALIBRATION_BINS - 1)
    # A forced move is always predicted rightly, which would flatter the top band.
    return (
        options.filter(pl.Series(np.repeat(counts > 1, counts)))
        .group_by(band=band, maintain_order=True)
        .agg(pl.mean("predicted", "observed"), options=pl.len())
        .sort("band")
        .drop("band")
    )
