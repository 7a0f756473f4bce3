"""Finding a table's form, its actions and its features, and the levels of each feature."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np
import polars as pl

from playprint.core.library import lib
from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.encoding.encoder import MAX_OPTIONS, Encoder
from playprint.decisions.live.features import Featurizer
from playprint.errors import InputError, warn
from playprint.kernels import Floats, Singles
from playprint.learning.coded_column import CodedColumn
from playprint.messages import listing
from playprint.tables import Table, coded_column, legal_actions, run_offsets

MAX_FEATURES: int = lib.PP_MAX_DECISION_FEATURES  # Each adds inputs to every decision.
MAX_CATEGORIES = 64  # of one feature; the rarer ones count as missing
MAX_BINS = 16  # of a number
NAMED_CHOICES = 256  # actions that get inputs and an output of their own
NAMED_OPTIONS = 64  # the same where options have features, which say more than their names
SAMPLED_ROWS = 200_000  # from which the bins are found


def fit_encoder(table: Table) -> Encoder:
    table.require("player", "action", why="each decision is some player's choice of an action")
    frame, options = table.frame, "chosen" in table.frame
    counts = frame["action"].drop_nulls().value_counts()
    actions = counts.sort("count", "action", descending=[True, False])["action"].to_list()
    if not actions:
        raise InputError(f"{table.source} has no decision: action is empty in every row")
    if not options:
        texts = frame["legal"].drop_nulls().unique() if "legal" in frame else ()
        actions += sorted({name for text in texts for name in legal_actions(text)} - set(actions))
        if len(actions) > MAX_OPTIONS:
            raise InputError(
                f"{table.source} has {len(actions):,} different actions, beyond the limit of "
                f"{MAX_OPTIONS:,}; log each decision's options with their features instead"
            )
    names = [name for name in table.features if name not in table.hidden]
    if len(names) > MAX_FEATURES:
        raise InputError(
            f"{table.source} has {len(names):,} features, beyond the limit of {MAX_FEATURES}; "
            "pick some with --features"
        )
    if ids := [name for name in names if _is_id(frame[name])]:
        warn(f"{table.source}: left out {listing(ids)}, whose values hardly ever repeat")
    features = tuple(_column(frame[name]) for name in names if name not in ids)
    varying = [each.name for each in features if options and _varies_by_option(table, each.name)]
    return Encoder(features, tuple(actions[:MAX_OPTIONS]), options, tuple(varying))


def _is_id(cells: pl.Series) -> bool:
    return cells.dtype == pl.String and cells.n_unique() > max(MAX_CATEGORIES, len(cells) / 2)


def _column(cells: pl.Series) -> CodedColumn:
    if cells.dtype != pl.String or not cells.count():
        return coded_column(cells.cast(pl.Float64) if cells.dtype == pl.String else cells)
    counts = cells.drop_nulls().rename("name").value_counts()
    commonest = counts.sort("count", "name", descending=[True, False])["name"][:MAX_CATEGORIES]
    return replace(coded_column(cells[:0]), categories=tuple(commonest))


def _varies_by_option(table: Table, name: str) -> bool:
    table.require("t", why="it says which rows are the options of one decision")
    keys = (*table.keys, "t")
    return len(run_offsets(table.frame, (*keys, name))) > len(run_offsets(table.frame, keys))


def fit_featurizer(encoder: Encoder, decisions: Decisions) -> Featurizer:
    rng, batch = np.random.default_rng(0), decisions.batch
    some = (
        rng.integers(len(decisions), size=SAMPLED_ROWS) if len(decisions) > SAMPLED_ROWS else None
    )
    rows = batch.rows if some is None else batch.rows[some]
    if encoder.options:
        draws = np.arange(len(decisions)) if some is None else some
        rows = np.r_[rows + decisions.chosen[draws], rows + rng.integers(batch.counts[draws])]
    count = len(encoder.features)
    levels, numeric = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.bool_)
    edges = np.zeros((count, MAX_CATEGORIES - 1), dtype=np.float32)
    scores = np.zeros((count, MAX_CATEGORIES + 1), dtype=np.float32)
    for at, column in enumerate(encoder.features):
        if column.kind == "text":
            levels[at] = 1 + len(column.categories)
            continue
        cuts, own = _bins(batch.values[rows, at])
        levels[at], numeric[at] = 1 + len(own), True
        edges[at, : len(cuts)], scores[at, 1 : levels[at]] = cuts, own
    per_option = np.array([each.name in encoder.per_option for each in encoder.features], np.bool_)
    named = min(len(encoder.actions), NAMED_OPTIONS if encoder.options else NAMED_CHOICES)
    return Featurizer(levels, numeric, per_option, edges, scores, named, encoder.options)


def _bins(values: Singles) -> tuple[Floats, Floats]:
    """Edges between values that occur, and the normal score of each bin."""
    known = np.sort(values[~np.isnan(values)]).astype(np.float64)
    if not len(known):
        return np.zeros(0), np.zeros(1)
    distinct = np.unique(known)
    tops = distinct[:-1]
    if len(distinct) > MAX_BINS:
        # The outer bins are narrower, since extremes often decide.
        shares = (1 - np.cos(np.linspace(0, np.pi, MAX_BINS + 1)[1:-1])) / 2
        tops = np.intersect1d(known[(shares * len(known)).astype(int)], tops)
    cuts = (tops + distinct[np.searchsorted(distinct, tops) + 1]) / 2
    bounds = np.r_[0, np.searchsorted(known, cuts), len(known)] / len(known)
    return cuts, np.array([NormalDist().inv_cdf(share) for share in (bounds[1:] + bounds[:-1]) / 2])
