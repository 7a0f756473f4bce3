"""Whom each recorded player was fighting, tick by tick."""

from typing import NamedTuple, Self

import numpy as np

from playprint.bots.encoding.opponents import Sightings
from playprint.bots.live.combat import FIELD_OF_VIEW, MEMORY_SECONDS, ON_TARGET
from playprint.kernels import Bools, Floats, Indices, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

_MIN_CORRELATION = 0.04  # with the aim; muzzle flashes in Quake, which are brief, have about 0.1
_MIN_PRESSES = 20  # ticks; fewer show nothing
_SHOT_SECONDS = 0.6  # with no log of sight, an opponent is in sight this long around a shot at them
_HOLD_SECONDS = 0.4  # and with no trigger either, keeping the aim on them this long is a shot
_TURN_SECONDS = 0.4  # a fight begins this long before the opponent is brought into view
_INTENT_SECONDS = 0.4  # the opponent who is fought is the one nearest to the aim over this time
_MIN_SECONDS = 0.15  # a shorter fight is a glimpse


@storable
class Engagements:
    """The rows of a recording that were spent in fights. A fight is with one opponent.

    `opponent` is their position less the player's. While they are not `seen`, it is where they
    last were.
    """

    rows: Ints = stored("rows", Shape("engaged", into="rows"))
    begins: Bools = stored("begins", Shape("engaged"))
    seen: Bools = stored("seen", Shape("engaged"))
    opponent: Singles = stored("opponent", Shape("engaged", 3))

    def among(self, rows: Ints) -> Self:
        """Those of some whole clips, for a recording that has only these `rows`, in this order."""
        _, new, kept = np.intersect1d(rows, self.rows, assume_unique=True, return_indices=True)
        kept = kept[np.argsort(new)]
        return type(self)(np.sort(new), self.begins[kept], self.seen[kept], self.opponent[kept])

    def check(self) -> None:
        expect(self.begins[:1].all(), "a first fight")
        expect(((np.diff(self.rows) == 1) | self.begins[1:]).all(), "fights without gaps")


class Trigger(NamedTuple):
    """The input that fires, and its level when it is not pressed."""

    column: int
    rest: int


def find_trigger(sightings: Sightings, inputs: Indices, among: list[int]) -> Trigger | None:
    """Of some inputs, the one whose presses go most with having an opponent under the aim."""
    aimed = np.zeros(len(inputs), dtype=np.bool_)
    aimed[sightings.tick[sightings.clear & (np.abs(sightings.angle) < ON_TARGET)]] = True
    found = []
    for column in among if aimed.any() and not aimed.all() else ():
        levels, counts = np.unique(inputs[~aimed, column], return_counts=True)
        rest = int(levels[counts.argmax()])
        pressed = inputs[:, column] != rest
        if pressed.sum() >= _MIN_PRESSES:
            found.append((float(np.corrcoef(pressed, aimed)[0, 1]), Trigger(column, rest)))
    return max(found)[1] if found and max(found)[0] > _MIN_CORRELATION else None


def in_sight(sightings: Sightings, firing: Bools | None, tick: float) -> Sightings:
    """Where a game does not log sight, people's shots stand for it."""
    aimed, begins = np.abs(sightings.angle) < ON_TARGET, sightings.begins
    if firing is None:
        shots = window_means(aimed, begins, 0, round(_HOLD_SECONDS / tick)) == 1
    else:
        shots = aimed & firing[sightings.tick]
    ticks = round(_SHOT_SECONDS / tick)
    near_a_shot = window_means(shots, begins, ticks, ticks) > 0
    return sightings[np.where(sightings.logged, sightings.clear, near_a_shot)]


def faced(seen: Sightings, tick: float) -> Bools:
    """Which of the opponents in sight are in the player's view, or about to be brought into it."""
    in_view = np.abs(seen.angle) < FIELD_OF_VIEW
    return window_means(in_view, seen.begins, 0, round(_TURN_SECONDS / tick)) > 0


def targets(faced: Sightings, tick: float) -> Ints:
    """For each tick with an opponent in view, the row of the one who is fought."""
    ticks = round(_INTENT_SECONDS / tick)
    return faced.best(window_means(np.abs(faced.angle), faced.begins, ticks // 2, ticks))


def engagements(fought: Sightings, position: Floats, offsets: Ints, tick: float) -> Engagements:
    """`fought` has one row a tick at most. Each fight goes on for a moment out of sight."""
    latest = np.full(len(position), -1)
    latest[fought.tick] = np.arange(len(fought))
    latest = np.maximum.accumulate(latest)
    rows = np.flatnonzero(latest >= 0)
    latest = latest[rows]
    last_seen, clip = fought.tick[latest], np.searchsorted(offsets, rows, side="right")
    kept = (rows - last_seen <= round(MEMORY_SECONDS / tick)) & (last_seen >= offsets[clip - 1])
    rows, latest, last_seen, clip = (each[kept] for each in (rows, latest, last_seen, clip))
    begins = np.diff(rows, prepend=-2) != 1
    begins[1:] |= (np.diff(fought.who[latest]) != 0) | (np.diff(clip) != 0)
    offset = np.c_[fought.offset.real, fought.offset.imag, fought.rise][latest]
    opponent = (offset + position[last_seen] - position[rows]).astype(np.float32)
    fight = np.cumsum(begins)
    kept = np.bincount(fight)[fight] >= max(_MIN_SECONDS / tick, 2)
    return Engagements(rows[kept], begins[kept], (rows == last_seen)[kept], opponent[kept])


def window_means(values: np.ndarray, begins: Bools, before: int, after: int) -> Floats:
    """The mean of the values around each, within its run.

    >>> window_means(np.array([0, 2, 4, 9]), np.array([True, False, False, True]), 1, 0)
    array([0., 1., 3., 9.])
    """
    rows, bounds = np.arange(len(values)), np.r_[np.flatnonzero(begins), len(values)]
    run, sums = np.cumsum(begins), np.r_[0, np.cumsum(values)]
    first = np.maximum(rows - before, bounds[run - 1])
    end = np.minimum(rows + after + 1, bounds[run])
    means: Floats = (sums[end] - sums[first]) / (end - first)
    return means
