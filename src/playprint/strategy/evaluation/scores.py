"""The score of some games, where a draw counts half, and how sure it is."""

import numpy as np
import polars as pl

from playprint.kernels import Floats, Ints

_Z = 1.96  # standard errors in half a 95% interval


def with_intervals(played: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """The games, the score and its 95% interval, for each group of some outcomes."""
    groups = played.group_by(keys).agg(games=pl.len(), score=pl.mean("outcome")).sort(keys)
    low, high = _wilson(groups["score"].to_numpy(), groups["games"].to_numpy())
    return groups.with_columns(score_low=low, score_high=high)


def _wilson(score: Floats, games: Ints) -> tuple[Floats, Floats]:
    """Wilson's interval. It is a little wide where there are draws, which vary less."""
    shrinkage = _Z**2 / games
    middle = (score + shrinkage / 2) / (1 + shrinkage)
    half_width = (
        _Z * np.sqrt(score * (1 - score) / games + shrinkage / (4 * games)) / (1 + shrinkage)
    )
    return np.maximum(middle - half_width, 0), np.minimum(middle + half_width, 1)
