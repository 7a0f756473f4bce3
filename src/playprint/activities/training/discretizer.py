"""The channels, bodies and levels of a series, learned from its table."""

import re
from collections.abc import Sequence
from itertools import combinations
from statistics import NormalDist

import numpy as np
import polars as pl

from playprint.activities.live.channels import ANGLE, CATEGORY, FLAG, NUMBER, Channel, Channels
from playprint.activities.live.discretizer import Discretizer, derive_signals
from playprint.activities.live.motion import MAX_BODIES, Motion
from playprint.errors import warn
from playprint.kernels import Floats
from playprint.messages import listing
from playprint.names import xy_pairs
from playprint.tables import Table

MAX_CATEGORIES = 64  # the commonest values of a channel; each is a fluent
MAX_PAIRS = 15  # all pairs of six bodies; each adds 11 signals
STEADY = 0.2  # A change below this share of a channel's mean change is none.
_SAMPLED_TICKS = 100_000  # enough for the quantiles of any signal
_PLAYER = ("", "self", "player", "agent", "me")
_RATE = re.compile(r"^(v|a|d|vel|velocity|acc|speed|dir)$")


def fit_channels(table: Table, names: Sequence[str]) -> Channels:
    items = []
    for name in names:
        cells = table.frame[name].drop_nulls()
        if cells.dtype == pl.String:
            counts = cells.alias("value").value_counts()
            values = counts.sort("count", "value", descending=[True, False])["value"]
            if len(values) > MAX_CATEGORIES:
                warn(f"only the {MAX_CATEGORIES} commonest values of {name} are used")
            items.append(Channel(name, CATEGORY, tuple(sorted(values.head(MAX_CATEGORIES)))))
        elif cells.dtype == pl.Boolean:
            items.append(Channel(name, FLAG))
        elif len(cells):
            items.append(Channel(name, ANGLE if name in table.angles else NUMBER))
    return Channels(tuple(items))


def fit_discretizer(
    channels: Channels, resampled: Sequence[Floats], levels: int, derive: bool
) -> Discretizer:
    """With `derive`, motion is added, and breaks are quantiles: speeds are far from normal."""
    motion = _find_bodies(channels if derive else Channels(()))
    stride = 1 + sum(map(len, resampled)) // _SAMPLED_TICKS
    signals = np.concatenate(
        [derive_signals(channels, motion, rows)[::stride] for rows in resampled]
    )
    shares = np.arange(1, levels) / levels
    normal = np.array([NormalDist().inv_cdf(share) for share in shares])
    breaks, used = (
        np.zeros((signals.shape[1], levels - 1)),
        np.zeros(signals.shape[1], dtype=bool),
    )
    changes = signals.shape[1] - channels.numeric.sum()
    for at, column in enumerate(signals.T):
        known = column[~np.isnan(column)].astype(np.float64)
        if not len(known):
            continue
        used[at] = np.ptp(known) > 0 or len(known) < len(column) or at < len(channels.items)
        if at >= changes:
            breaks[at, :2] = np.array([-STEADY, STEADY]) * np.abs(known).mean()
        else:
            breaks[at] = (
                np.quantile(known, shares) if derive else known.mean() + known.std() * normal
            )
    return Discretizer(channels, motion, breaks, used)


def _find_bodies(channels: Channels) -> Motion:
    """A body is a pair such as x1 and y1, or ball_x and ball_y; its yaw is yaw1 or ball_yaw."""
    numbers = [channel.name for channel in channels.items if channel.type == NUMBER]
    angles = [channel.name for channel in channels.items if channel.type == ANGLE]
    found: dict[str, list[int]] = {}
    for x, y in xy_pairs(numbers):
        name = "".join(a for a, b in zip(x, y, strict=True) if a == b).strip("_.")
        if not _RATE.match(name):
            stem = re.sub(r"pos(ition)?|loc(ation)?", "", name).strip("_.")
            own = (a for a in angles if _without_angle(a) == stem)
            found.setdefault(stem, [channels.names.index(n) for n in (x, y, next(own, x))])
    # The player comes first, so that a crowd keeps at least the pairs that they are in.
    stems = sorted(found, key=lambda stem: (stem not in _PLAYER, stem))[:MAX_BODIES]
    if len(found) * (len(found) - 1) // 2 > MAX_PAIRS:
        warn(
            f"of {len(found)} bodies, only {listing(stems)} are followed, "
            f"and only their first {MAX_PAIRS} pairs"
        )
    bodies = np.array([found[stem] for stem in stems], dtype=np.int64).reshape(-1, 3)
    pairs = np.array(list(combinations(range(len(stems)), 2))[:MAX_PAIRS], dtype=np.int64)
    return Motion(tuple(stem or "self" for stem in stems), bodies, pairs.reshape(-1, 2))


def _without_angle(name: str) -> str:
    return re.sub(r"yaw|heading|facing|angle|rot(ation)?", "", name).strip("_.")
