"""What a model makes of each row of some matches, from that row and the ones before it."""

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.strategy.fitted import StrategyState
from playprint.strategy.intake import Observations
from playprint.strategy.paper.index import fitness_at
from playprint.tables import Table


def forecast(state: StrategyState, table: Table, *, with_fitness: bool = False) -> pl.DataFrame:
    """Return game, player, t, the seconds into the game, win_probability, style and fitness."""
    seen, timing = Observations.of(table), state.timing
    if not state.chances:
        warn("no game that the model learned had an outcome, so win_probability is empty")
    elif not state.one_sided:
        seen.warn_of_lone_sides()
    chance, fitness = np.full((2, len(seen.t), 2), np.nan)
    style = np.empty((len(seen.t), 2), dtype=np.int64)
    maps = seen.by_map(state.columns, timing, thin=False, one_sided=state.one_sided)
    for _, cases, chosen in maps:
        rows = np.arange(len(chosen))
        if state.chances:
            first = state.chances.of(cases, rows, timing.step)
            chance[chosen] = np.column_stack([first, 1 - first])
        for side in (0, 1):
            style[chosen, side] = state.styles.classify(
                cases, timing, rows, np.full(len(rows), side)
            )
            if with_fitness:
                fitness[chosen, side] = fitness_at(cases, state.fitness, rows, side)
    own = (seen.of_row, seen.side)
    return table.frame.select("game", "player").with_columns(
        t=table.clock.restore(table.frame["t"]),
        seconds=seen.t[seen.of_row],
        win_probability=pl.Series(chance[own], nan_to_null=True),
        style=pl.Series(state.styles.names).gather(style[own]),
        fitness=pl.Series(fitness[own], nan_to_null=True),
    )
