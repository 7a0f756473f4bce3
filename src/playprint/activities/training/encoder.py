"""The fluents and the tick of a training table."""

from itertools import pairwise

import numpy as np

from playprint.activities.encoding.encoder import Encoder, is_selected, resampled_episodes
from playprint.activities.encoding.labels import SampleLabels
from playprint.activities.training.discretizer import fit_channels, fit_discretizer
from playprint.errors import InputError
from playprint.messages import listing
from playprint.names import matches_fluent
from playprint.tables import Table, time_steps, warn_of_units

MAX_FLUENTS = 4096  # More are a sign of ids or raw numbers in the names.
# A series with more ticks an activity than this is downsampled.
SMOOTH_TICKS = 150
# Downsampling could lose a brief flag or category, so where there are any, and for the paper's
# method, it is the last resort.
MAX_TICKS = 5000


def fit_encoder(table: Table, *, levels: int, derive: bool) -> Encoder:
    """With `derive`, which is for `auto`, motion is derived from the positions in a series."""
    _refuse_unmatched_hidden(table)
    warn_of_units(table)
    if table.kind == "intervals":
        names = table.frame["fluent"]
        hidden = set(names.filter(table.frame["hidden"])) if "hidden" in table.frame else set()
        hidden -= {name for name in hidden if matches_fluent(name, table.roles.ignore)}
        observable = tuple(
            sorted(
                name for name in names.unique() if name not in hidden and is_selected(name, table)
            )
        )
        encoder = Encoder(_tick_of_intervals(table), observable, tuple(sorted(hidden)), None, None)
    else:
        smooth = derive and all(
            table.frame.schema[n].is_float() for n in table.features if n not in table.hidden
        )
        tick = _tick_of_series(table, SMOOTH_TICKS if smooth else MAX_TICKS)
        features = [name for name in table.features if name not in table.hidden]
        discretizer, hidden_discretizer = (
            fit_discretizer(channels, resampled_episodes(table, channels, tick), levels, derives)
            for channels, derives in (
                (fit_channels(table, features), derive),
                (fit_channels(table, table.hidden), False),
            )
        )
        encoder = Encoder(
            tick,
            tuple(discretizer.fluents),
            tuple(hidden_discretizer.fluents),
            discretizer,
            hidden_discretizer,
        )
    if not encoder.observable:
        raise InputError(f"{table.source} has no observable fluent or channel to learn from")
    if (count := len(encoder.observable) + len(encoder.hidden)) > MAX_FLUENTS:
        raise InputError(
            f"{table.source} has {count:,} fluents, beyond the limit of {MAX_FLUENTS:,}; "
            "keep ids and raw numbers out of fluents' names, or --ignore some channels"
        )
    return encoder


def _refuse_unmatched_hidden(table: Table) -> None:
    """A slip of typing would otherwise hand the hidden state to the classifier."""
    for pattern in table.roles.hidden:
        names = table.frame["fluent"].unique() if table.kind == "intervals" else table.features
        known = [*names, *table.roles.columns.values()]
        if not any(matches_fluent(name, [pattern]) for name in known):
            raise InputError(
                f'{table.source}: --hidden "{pattern}" matches none of {listing(sorted(names))}'
            )


def _tick_of_intervals(table: Table) -> float:
    """The game's own tick if all times lie on one, else a short gap between two events."""
    gaps = np.diff(np.unique(np.r_[table.frame["start"].to_numpy(), table.frame["end"].to_numpy()]))
    gaps = gaps[gaps > 1e-9 * gaps.max(initial=0)]
    if not len(gaps):
        return 1.0
    multiples = np.round(gaps / gaps.min())
    if np.allclose(gaps / gaps.min(), multiples, rtol=1e-3, atol=0):
        return float(f"{gaps.sum() / multiples.sum():.12g}")
    lengths = (table.frame["end"] - table.frame["start"]).to_numpy()
    return float(np.quantile(lengths[lengths > 0] if lengths.any() else gaps, 0.05))


def _tick_of_series(table: Table, ticks_per_activity: int) -> float:
    times, offsets = table.frame["t"].to_numpy(), table.offsets()
    steps = time_steps(table)
    if not steps.any():
        return 1.0
    labels, usual = SampleLabels(table, times), float(np.median(steps[steps > 0]))
    lengths = [
        activity.end - activity.start
        for low, high in pairwise(offsets)
        for activity in labels.of(low, high, times[low], times[high - 1])
    ]
    return float(f"{usual * max(round(np.median(lengths) / ticks_per_activity / usual), 1):.9g}")
