"""Players and lives as vectors: their histograms of speed, turn rate and strafe angle.

A column is the root of a bin's share, which makes Euclidean distance Hellinger's. The bins are
everyone's deciles on all maps together. By those of each map, as a bot's style has them, a player
who has a map to themselves would look like everyone.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from playprint.bots.encoding.opponents import without_npcs
from playprint.bots.encoding.resampling import Resampler
from playprint.bots.fitted import FittedBots
from playprint.bots.live.clips import Points
from playprint.bots.live.style import BINS, PAST_EDGE, measures
from playprint.clustering.vector_table import episodes_of, player_keys, vector_table
from playprint.errors import InputError, warn
from playprint.kernels import Floats, Ints
from playprint.tables import Table

_MEASURES = ("speed", "turn", "strafe")  # in the order of `measures`
_PRIOR_SECONDS = 4.0  # Each has also played like everyone for this long, as a new bot has.
_ROUNDING = 1e-6  # of the edge; it does the work of `PAST_EDGE` for a measure that is constant


@dataclass(frozen=True)
class _Gait:
    """The measures of each step, in degrees and by the second, and whose step it is."""

    values: Floats
    owner: Ints

    @classmethod
    def of(
        cls, fitted: FittedBots, offsets: Ints, place: Points, heading: Floats, owners: Ints
    ) -> Self:
        """From clips, of which each has an owner. Without a yaw, it is the course that turns."""
        within = np.delete(np.arange(len(place) - 1), offsets[1:-1] - 1)
        step, turn = np.diff(place)[within], np.diff(heading)[within]
        if not fitted.encoder.has_yaw:
            change = step[1:] * step[:-1].conj()
            turn = np.r_[0, np.where((np.diff(within) == 1) & (change != 0), np.angle(change), 0)]
        units = np.array([1 / fitted.tick, np.degrees(1) / fitted.tick, np.degrees(1)])
        values = measures(step, turn, heading[within + 1]) * units
        kept = values if fitted.encoder.has_yaw else values[:, :-1]
        return cls(kept, np.repeat(owners, np.diff(offsets) - 1))


def player_vectors(fitted: FittedBots) -> pl.DataFrame:
    if not any(fitted.players):
        warn("the model's tracks named no player; give vectors the tracks, for a row a life")
    everyone = _recorded(fitted)
    found = _root_shares(player_keys(fitted.players), everyone, everyone, fitted.tick)
    return found.filter(pl.col("player") != "")


def episode_vectors(fitted: FittedBots, table: Table) -> pl.DataFrame:
    """An episode with no two rows of normal play lies at zero."""
    table, encoder = without_npcs(table), fitted.encoder
    if encoder.has_yaw:
        table.require("yaw", why="the model measures turns by it")
        if table.frame.schema["yaw"] == pl.String or not table.frame["yaw"].count():
            raise InputError(f"{table.source}: yaw has no numbers, and turns are measured by it")
    resampler, (keys, episode) = Resampler.of(table, fitted.tick), episodes_of(table.frame)
    place = resampler.interpolated("x") + 1j * resampler.interpolated("y")
    yaw = resampler.interpolated("yaw", angle=True) if encoder.has_yaw else np.zeros(len(place))
    owners = episode[resampler.rows[resampler.offsets[:-1]]]
    own = _Gait.of(fitted, resampler.offsets, place, encoder.heading(yaw), owners)
    return _root_shares(keys, own, _recorded(fitted), fitted.tick)


def _recorded(fitted: FittedBots) -> _Gait:
    parts = []
    for each in fitted.maps.values():
        own = each.recording
        place, players = own.position[:, 0] + 1j * own.position[:, 1], own.player.astype(np.int64)
        parts.append(_Gait.of(fitted, own.offsets, place, own.heading, players))
    values, owners = [each.values for each in parts], [each.owner for each in parts]
    return _Gait(np.concatenate(values), np.concatenate(owners))


def _root_shares(keys: pl.DataFrame, gait: _Gait, everyone: _Gait, tick: float) -> pl.DataFrame:
    """Each owner's, less everyone's."""
    names, parts = [], []
    for measure, own, usual in zip(_MEASURES, gait.values.T, everyone.values.T, strict=False):
        edges = _edges(usual)
        bins = len(edges) + 1
        shares = np.bincount(edges.searchsorted(usual), minlength=bins) / len(usual)
        places = gait.owner * bins + edges.searchsorted(own)
        counts = np.bincount(places, minlength=len(keys) * bins).reshape(-1, bins)
        smoothed = counts + shares * _PRIOR_SECONDS / tick
        parts.append(np.sqrt(smoothed / smoothed.sum(axis=1, keepdims=True)) - np.sqrt(shares))
        names += _bin_names(measure, edges)
    return vector_table(keys, names, np.hstack(parts))


def _edges(values: Floats) -> Floats:
    """Deciles that are all but equal make one edge."""
    deciles = np.quantile(values, np.arange(1, BINS) / BINS)
    margin = PAST_EDGE * values.std() + _ROUNDING * np.abs(deciles).max()
    edges: Floats = deciles[np.diff(deciles, prepend=-np.inf) > margin] + margin
    return edges


def _bin_names(measure: str, edges: Floats) -> list[str]:
    ends = [np.format_float_positional(each, 3, fractional=False, trim="-") for each in edges]
    between = (f"{measure}_{low}_to_{high}" for low, high in pairwise(ends))
    return [f"{measure}_up_to_{ends[0]}", *between, f"{measure}_over_{ends[-1]}"]
