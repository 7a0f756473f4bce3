"""How one player departs from the population, situation by situation.

A *context* is a few columns of an option's codes, such as the action and what the player holds.
For each value of it that a player has met, their table keeps how much more often they took the
option than the population would have, and how much was expected to vary. The ratio of the two is
a Newton step on the log odds. Both fade with every further visit, so change is followed.
"""

import math
from typing import Self

import numpy as np

from playprint.kernels import Floats, Indices, Ints, Singles, kernel
from playprint.storage.layout import Shape, expect, storable, stored

COLUMNS = 4  # at most, in a context
UNUSED = -1  # in the place of a column
_PROBES = 16  # slots in which a key may lie; when all are taken, the least known one gives way
_FIRST_SLOTS = 64
_MOST_LOAD = 0.6  # Beyond it, a table that may still grow is doubled.


@storable
class Contexts:
    """For each context: its `columns`, the share of its sums that a visit `keeps`, the variance
    that they must outweigh (`priors`), and its weight in the log odds.

    A player's table has at most `slots` entries.
    """

    columns: Ints = stored("columns", Shape("contexts", COLUMNS))
    keeps: Floats = stored("keeps", Shape("contexts"))
    priors: Floats = stored("priors", Shape("contexts"))
    weights: Floats = stored("weights", Shape("contexts"))
    slots: int = stored("slots")

    def keys(self, codes: Indices) -> Indices:
        """By option and context, the key in a player's table."""
        return context_keys(codes, self.columns)

    def check(self) -> None:
        expect((self.columns >= UNUSED).all() and (self.priors > 0).all(), "columns and priors")
        expect(((self.keeps >= 0) & (self.keeps <= 1)).all(), "shares from 0 to 1")


@storable(tag="auto", frozen=False)
class Habits:
    """One player's hash table. `sums` has the surplus and the variance; a free slot's key is 0."""

    keys: Indices = stored("keys", Shape("slots"))
    sums: Singles = stored("sums", Shape("slots", 2))

    @classmethod
    def empty(cls, slots: int = _FIRST_SLOTS) -> Self:
        return cls(np.zeros(slots, dtype=np.int32), np.zeros((slots, 2), dtype=np.float32))

    def offsets(self, contexts: Contexts, keys: Indices) -> Floats:
        """By option and context, the player's departure in log odds, before its weight."""
        return _offsets(self.keys, self.sums, keys, contexts.priors)

    def replay(
        self, contexts: Contexts, keys: Indices, log_odds: Floats, counts: Ints, chosen: Ints
    ) -> Floats:
        """Learn decisions in order. Returns the `offsets` that each had just before."""
        offsets, done = np.empty(keys.shape), 0
        settings, decisions = (contexts.keeps, contexts.priors), (keys, log_odds, counts, chosen)
        while done < len(counts):
            growing = len(self.keys) < contexts.slots
            room = int(_MOST_LOAD * len(self.keys)) - int(np.count_nonzero(self.keys))
            if growing and room < counts[done] * keys.shape[1] // 2:
                grown = self.empty(2 * len(self.keys))
                _move(self.keys, self.sums, grown.keys, grown.sums)
                self.keys, self.sums = grown.keys, grown.sums
            else:
                limit = room if growing else keys.size
                done = _replay(self.keys, self.sums, settings, decisions, done, limit, offsets)
        return offsets

    def check(self) -> None:
        slots = len(self.keys)
        expect(slots and not slots & (slots - 1), "a power of two of slots")
        expect((self.sums[:, 1] >= 0).all(), "variances from zero")


@kernel
def context_keys(codes: Indices, columns: Ints) -> Indices:
    keys = np.empty((len(codes), len(columns)), dtype=np.int32)
    for row in range(len(codes)):
        for context in range(len(columns)):
            key = (context + 1) << 32  # above every code, so no two contexts share a key
            for at in range(columns.shape[1]):
                if columns[context, at] != UNUSED:
                    # Knuth's multiplier; products wrap around in 64 bits.
                    key = (key + codes[row, columns[context, at]] + 2) * 6364136223846793005
                    key ^= key >> 29
            keys[row, context] = ((key * 6364136223846793005) >> 33) | 1 << 30
    return keys


@kernel
def _find(table: Indices, key: int) -> int:
    for probe in range(_PROBES):
        slot = (key + probe) & (len(table) - 1)
        if table[slot] == key:
            return slot
        if table[slot] == 0:
            break
    return -1


@kernel
def _claim(table: Indices, sums: Singles, key: int) -> int:
    weakest = key & (len(table) - 1)
    for probe in range(_PROBES):
        slot = (key + probe) & (len(table) - 1)
        if table[slot] == 0 or sums[slot, 1] < sums[weakest, 1]:
            weakest = slot
        if table[slot] == 0:
            break
    table[weakest], sums[weakest, 0], sums[weakest, 1] = key, 0, 0
    return weakest


@kernel
def _move(table: Indices, sums: Singles, new_table: Indices, new_sums: Singles) -> None:
    for slot in range(len(table)):
        if table[slot]:
            new = _claim(new_table, new_sums, table[slot])
            new_sums[new, 0], new_sums[new, 1] = sums[slot, 0], sums[slot, 1]


@kernel
def _offsets(table: Indices, sums: Singles, keys: Indices, priors: Floats) -> Floats:
    offsets = np.zeros(keys.shape)
    for row in range(len(keys)):
        for context in range(len(priors)):
            slot = _find(table, keys[row, context])
            if slot >= 0:
                offsets[row, context] = sums[slot, 0] / (sums[slot, 1] + priors[context])
    return offsets


@kernel
def _replay(
    table: Indices,
    sums: Singles,
    settings: tuple[Floats, Floats],
    decisions: tuple[Indices, Floats, Ints, Ints],
    done: int,
    room: int,
    offsets: Floats,
) -> int:
    """Go on from decision `done` until `room` slots are claimed. Returns how many are done."""
    (keeps, priors), (keys, log_odds, counts, chosen) = settings, decisions
    first, claimed = counts[:done].sum(), 0
    while done < len(counts) and claimed <= room:
        last = first + counts[done]
        for row in range(first, last):
            for context in range(len(priors)):
                slot = _find(table, keys[row, context])
                known = sums[slot, 0] / (sums[slot, 1] + priors[context])
                offsets[row, context] = known if slot >= 0 else 0.0
        for row in range(first, last):
            odds = math.exp(log_odds[row])
            surplus, variance = (row - first == chosen[done]) - odds, odds * (1 - odds)
            for context in range(len(priors)):
                slot = _find(table, keys[row, context])
                if slot < 0:
                    slot, claimed = _claim(table, sums, keys[row, context]), claimed + 1
                # An option that nobody would take says little, and makes little be forgotten:
                # a fifth of the usual. The variance is 1/4 at most, at even odds.
                keep = 1 - (1 - keeps[context]) * min(4 * variance + 0.2, 1.0)
                sums[slot, 0] = keep * sums[slot, 0] + surplus
                sums[slot, 1] = keep * sums[slot, 1] + variance
        first, done = last, done + 1
    return done


@kernel
def replay_players(
    table: Indices,
    sums: Singles,
    settings: tuple[Floats, Floats],
    decisions: tuple[Indices, Floats, Ints, Ints],
    firsts: Ints,
) -> Floats:
    """The offsets of several players' runs of decisions, for each of whom the table is emptied."""
    keys, log_odds, counts, chosen = decisions
    offsets, first = np.empty(keys.shape), 0
    for player in range(len(firsts) - 1):
        own = slice(firsts[player], firsts[player + 1])
        rows = slice(first, first + counts[own].sum())
        # A short run needs only a part of the table, which is quicker to empty.
        slots = len(table)
        while slots > max(4 * keys[rows].size, _FIRST_SLOTS):
            slots //= 2
        table[:slots] = 0
        run = keys[rows], log_odds[rows], counts[own], chosen[own]
        _replay(table[:slots], sums[:slots], settings, run, 0, keys.size, offsets[rows])
        first = rows.stop
    return offsets
