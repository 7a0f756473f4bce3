"""The win probability and style in each row of some matches, from the past alone."""

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.strategy.encoding.observations import Observations
from playprint.strategy.fitted import FittedStrategy
from playprint.strategy.papers.index import fitness_at
from playprint.tables import Table


def forecast(fitted: FittedStrategy, table: Table, *, with_fitness: bool = False) -> pl.DataFrame:
    """Return game, player, t, the seconds into the game, win_probability, style and fitness."""
    seen, timing = Observations.of(table), fitted.timing
    if not fitted.win_probability:
        warn("no game that the model learned had an outcome, so win_probability is empty")
    elif not fitted.one_sided:
        seen.warn_of_lone_sides()
    probability, fitness = np.full((2, len(seen.t), 2), np.nan)
    style = np.empty((len(seen.t), 2), dtype=np.int64)
    maps = seen.by_map(fitted.encoder, timing, thin=False, one_sided=fitted.one_sided)
    for _, cases, chosen in maps:
        rows = np.arange(len(chosen))
        if fitted.win_probability:
            first = fitted.win_probability.predict(cases, rows, timing.step)
            probability[chosen] = np.column_stack([first, 1 - first])
        for side in (0, 1):
            style[chosen, side] = fitted.styles.classify(
                cases, timing, rows, np.full(len(rows), side)
            )
            if with_fitness:
                fitness[chosen, side] = fitness_at(cases, fitted.fitness, rows, side)
    own = (seen.of_row, seen.side)
    return table.frame.select("game", "player").with_columns(
        t=table.clock.restore(table.frame["t"]),
        seconds=seen.t[seen.of_row],
        win_probability=pl.Series(probability[own], nan_to_null=True),
        style=pl.Series(fitted.style_names).gather(style[own]),
        fitness=pl.Series(fitness[own], nan_to_null=True),
    )
