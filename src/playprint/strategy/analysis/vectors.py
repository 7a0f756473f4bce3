"""Sides of games, and players, as vectors: the signatures among which the styles were found."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from playprint.clustering.vector_table import player_keys, vector_table
from playprint.kernels import Floats
from playprint.strategy.encoding.observations import Observations
from playprint.strategy.fitted import FittedStrategy
from playprint.strategy.live.cases import UNKNOWN, Cases
from playprint.strategy.live.features import signatures_at
from playprint.tables import Table

# No first rise, which counts steps, has so wide a scale, unless the fit meant to ignore it.
_IGNORED_SCALE = 1e8


def player_vectors(fitted: FittedStrategy, bases: Iterable[Cases]) -> pl.DataFrame:
    """The mean of each player's sides, in order of name."""
    keys, names, points = _sides(fitted, bases)
    players, player = np.unique(keys["player"].to_numpy(), return_inverse=True)
    sums = np.zeros((len(players), len(names)))
    np.add.at(sums, player, points)
    return vector_table(player_keys(players.tolist()), names, sums / np.bincount(player)[:, None])


def side_vectors(fitted: FittedStrategy, table: Table) -> pl.DataFrame:
    """The sides in the table's order. Games are thinned as those of the case base were."""
    seen = Observations.of(table)
    maps = seen.by_map(fitted.encoder, fitted.timing, thin=True, one_sided=fitted.one_sided)
    found, names, points = _sides(fitted, (cases for _, cases, _ in maps))
    keys = table.firsts().select("game", "player")
    rows = keys.join(found.with_row_index(), on=keys.columns, maintain_order="left")["index"]
    return vector_table(keys, names, points[rows.to_numpy()])


def _sides(
    fitted: FittedStrategy, bases: Iterable[Cases]
) -> tuple[pl.DataFrame, list[str], Floats]:
    """The game and player of each logged side, the names of the axes, and the sides' points."""
    styles, features = fitted.styles, fitted.encoder.names
    t, centre = styles.times[-1], np.tensordot(styles.shares, styles.centres[-1], 1)
    kept = np.r_[np.ones(len(features), dtype=np.bool_), styles.scales[1] < _IGNORED_SCALE]
    keys, points = [], []
    for cases in bases:
        game, side = np.nonzero(cases.player != UNKNOWN)
        signatures = signatures_at(cases, fitted.timing, cases.rows_at(game, t), side, t)
        points.append(((signatures - centre) / styles.scales).reshape(len(game), -1)[:, kept])
        players = pl.Series(cases.players).gather(cases.player[game, side])
        keys.append(pl.DataFrame({"game": pl.Series(cases.games).gather(game), "player": players}))
    names = [*features, *(f"{name}_first_rise" for name in features)]
    return pl.concat(keys), [names[at] for at in np.flatnonzero(kept)], np.concatenate(points)
