"""The score of some games, where a draw counts half, and how sure it is."""

import numpy as np
import polars as pl

from playprint.kernels import Floats, Ints

_Z = 1.96


def with_intervals(played: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """The games, the score and its 95% interval, for each group of some outcomes."""
    groups = played.group_by(keys).agg(games=pl.len(), score=pl.mean("outcome")).sort(keys)
    low, high = _wilson(groups["score"].to_numpy(), groups["games"].to_numpy())
    return groups.with_columns(score_low=low, score_high=high)


def _wilson(score: Floats, games: Ints) -> tuple[Floats, Floats]:
    """Wilson's interval. It is a little wide where there are draws, which vary less."""
    pull = _Z**2 / games
    middle = (score + pull / 2) / (1 + pull)
    reach = _Z * np.sqrt(score * (1 - score) / games + pull / (4 * games)) / (1 + pull)
    return np.maximum(middle - reach, 0), np.minimum(middle + reach, 1)
