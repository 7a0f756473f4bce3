"""Answers as tables, under the input's keys and on its clock."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from playprint.activities.fitted import FittedActivities
from playprint.activities.papers.allen import RELATIONS, decode
from playprint.activities.papers.cave import CaveMethod
from playprint.clustering.vector_table import vector_table
from playprint.kernels import Floats
from playprint.tables import Table

_DECIMALS = 6


def episode_keys(table: Table, rows: Sequence[int] | None = None) -> pl.DataFrame:
    """The keys of the table's episodes, or of those at `rows`."""
    keys = table.firsts().select(table.keys)
    return keys if rows is None else keys[np.array(rows, dtype=np.int64)]


def probability_table(table: Table, labels: Sequence[str], probabilities: Floats) -> pl.DataFrame:
    """The keys of the table's episodes, and a column for each label."""
    return vector_table(episode_keys(table), labels, probabilities)


def spans(
    table: Table, tick: float, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> pl.DataFrame:
    """From rows of: the episode's position, text for `columns`, and start and end in ticks."""
    ticks = np.array([row[-2:] for row in rows], dtype=np.float64).reshape(-1, 2)
    clock, seconds = table.clock, (ticks * tick).T.ravel()
    # Rounding is in the input's own unit: a thirtieth of a second has no last digit.
    own = np.round(seconds * clock.per_second, 0 if clock.whole else _DECIMALS)
    times = clock.restore(pl.Series(own / clock.per_second))
    return episode_keys(table, [row[0] for row in rows]).with_columns(
        *(
            pl.Series(name, [row[1 + at] for row in rows], pl.String)
            for at, name in enumerate(columns)
        ),
        start=times[: len(rows)],
        end=times[len(rows) :],
    )


def signature_table(fitted: FittedActivities) -> pl.DataFrame:
    """The relations of each class, and then the hidden ones that `cave` infers for each."""
    if isinstance(fitted.method, CaveMethod):
        parts = [(s.relations, s.weights / s.episodes, False) for s in fitted.method.signatures]
        parts += [(r.codes, np.full(len(r.codes), np.nan), True) for r in fitted.hidden_relations]
    else:
        parts = [(each.relations, each.shares[:, 0], False) for each in fitted.summaries]
    names, frames = pl.Series([*fitted.encoder.observable, *fitted.encoder.hidden]), []
    for at, (codes, shares, hidden) in enumerate(parts):
        first, relation, second = decode(codes)
        columns = {
            "first": names.gather(first),
            "relation": pl.Series(RELATIONS).gather(relation),
            "second": names.gather(second),
            "share": pl.Series(shares, nan_to_null=True),
        }
        label = pl.lit(fitted.labels[at % len(fitted.labels)]).alias("label")
        frames.append(pl.DataFrame(columns).select(label, pl.all(), hidden=hidden))
    return pl.concat(frames)
