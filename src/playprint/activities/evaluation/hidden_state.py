"""How well hidden state is inferred: as timelines, and by the paper's measure."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from playprint.activities.fitted import FittedActivities
from playprint.activities.live.episodes import Episode, raster
from playprint.activities.live.intervals import Intervals
from playprint.activities.papers.allen import mentions
from playprint.activities.papers.cave import CaveMethod, whole_sequence
from playprint.activities.papers.signature import INFERRED_RELATIONS
from playprint.kernels import Floats

MAX_STEPS = 20_000  # A longer episode is compared in steps of several ticks.


def tick_counts(
    episodes: Sequence[Episode], timelines: Sequence[Intervals], fluents: int
) -> Floats:
    """For each hidden fluent, the ticks in which it is true, inferred, and both; and all ticks."""
    counts = np.zeros((4, fluents))
    for episode, timeline in zip(episodes, timelines, strict=True):
        step = max(episode.ticks / MAX_STEPS, 1.0)
        true, inferred = (
            raster(episode, each, fluents, step) >= 0.5 for each in (episode.hidden, timeline)
        )
        marks = (true, inferred, true & inferred, np.ones_like(true))
        counts += step * np.array([mark.sum(axis=0) for mark in marks])
    return counts


def f1_table(method: str, names: Sequence[str], counts: Floats) -> pl.DataFrame:
    """F1 over ticks, beside that of saying that the fluent always holds."""
    true, inferred, both, ticks = counts
    columns = {
        "method": method,
        "fluent": names,
        "share": true / ticks,
        "f1": 2 * both / np.maximum(true + inferred, 1),
        "always_f1": 2 * true / (true + ticks),
    }
    return pl.DataFrame(columns).filter(pl.col("share") > 0)


def relation_overlaps(
    fitted: FittedActivities, trained: Sequence[Episode], tested: Sequence[Episode]
) -> pl.DataFrame:
    """The paper's Table 6: the share of each signature's inferred relations that an episode has.

    The signature None is the class-blind baseline: the commonest hidden relations of all training
    episodes.
    """
    assert isinstance(fitted.method, CaveMethod)
    observable, window = len(fitted.encoder.observable), fitted.method.window
    hidden = np.repeat([False, True], (observable, len(fitted.encoder.hidden)))
    distinct = (np.unique(whole_sequence(each, observable, window)) for each in trained)
    codes, episodes = np.unique(
        np.concatenate([own[mentions(own, hidden)] for own in distinct]), return_counts=True
    )
    blind = codes[np.argsort(-episodes, kind="stable")[:INFERRED_RELATIONS]]
    inferred = [*(each.codes for each in fitted.hidden_relations), blind]
    rows = []
    for episode in tested:
        actual = whole_sequence(episode, observable, window)
        rows += [
            (episode.label, signature, float(np.isin(own, actual).mean()) if len(own) else None)
            for signature, own in zip((*fitted.labels, None), inferred, strict=True)
        ]
    schema = {"label": pl.String, "signature": pl.String, "overlap": pl.Float64}
    return pl.DataFrame(rows, schema=schema, orient="row")
