"""How one player departs from the population, situation by situation.

A *context* is a few columns of an option's codes, such as the action and what the player holds.
A player's table has an entry for each value of it that they have met. The core fills and reads it.
"""

from typing import Any, Self

import numpy as np

from playprint.core.library import ffi, lib, pointer
from playprint.decisions.live.structs import struct_of
from playprint.kernels import Floats, Indices, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

COLUMNS: int = lib.PP_CONTEXT_COLUMNS  # at most, in a context
UNUSED: int = lib.PP_NONE  # in the place of a column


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
        keys = np.empty((len(codes), len(self.columns)), dtype=np.int32)
        lib.pp_decisions_keys(self.struct(), pointer(codes), *codes.shape, pointer(keys))
        return keys

    def struct(self) -> Any:
        arrays = self.columns, self.keeps, self.priors, self.weights
        return struct_of("pp_habit_contexts", *arrays, len(self.keeps), self.slots)

    def check(self) -> None:
        expect((self.columns >= UNUSED).all() and (self.priors > 0).all(), "columns and priors")
        expect(((self.keeps >= 0) & (self.keeps <= 1)).all(), "shares from 0 to 1")


@storable(tag="auto", frozen=False)
class Habits:
    """One player's hash table. `sums` has the surplus and the variance; a free slot's key is 0."""

    keys: Indices = stored("keys", Shape("slots"))
    sums: Singles = stored("sums", Shape("slots", 2))

    @classmethod
    def empty(cls, slots: int = lib.PP_FIRST_HABIT_SLOTS) -> Self:
        return cls(np.zeros(slots, dtype=np.int32), np.zeros((slots, 2), dtype=np.float32))

    def offsets(self, contexts: Contexts, keys: Indices) -> Floats:
        """By option and context, the player's departure in log odds, before its weight."""
        offsets = np.empty(keys.shape)
        tables = self.struct(), contexts.struct()
        lib.pp_decisions_offsets(*tables, pointer(keys), len(keys), pointer(offsets))
        return offsets

    def departures(self, contexts: Contexts, keys: Indices, *, lasting: bool = False) -> Floats:
        """Each option's weighted `offsets`. `lasting` leaves out the contexts that hold a mood."""
        found = np.empty(len(keys))
        tables = self.struct(), contexts.struct()
        lib.pp_decisions_departures(*tables, pointer(keys), len(keys), lasting, pointer(found))
        return found

    def replay(
        self, contexts: Contexts, keys: Indices, log_odds: Floats, counts: Ints, chosen: Ints
    ) -> Floats:
        """Learn decisions in order. Returns the `departures` that each had just before."""
        found, done = np.empty(len(keys)), 0
        given = contexts.struct(), _run(keys, log_odds, counts, chosen)
        while True:
            done = lib.pp_decisions_replay(self.struct(), *given, done, pointer(found))
            if done == len(counts):
                return found
            self.double()

    def replay_players(
        self, contexts: Contexts, decisions: tuple[Indices, Floats, Ints, Ints], firsts: Ints
    ) -> Floats:
        """`replay` the runs of several players. The table is emptied for each, and never grows."""
        found, given = np.empty(len(decisions[0])), (contexts.struct(), _run(*decisions))
        runs = pointer(firsts), len(firsts) - 1
        lib.pp_decisions_replay_players(self.struct(), *given, *runs, pointer(found))
        return found

    def double(self) -> None:
        grown = self.empty(2 * len(self.keys))
        lib.pp_habits_move(self.struct(), grown.struct())
        self.keys, self.sums = grown.keys, grown.sums

    def struct(self) -> Any:
        return ffi.new("pp_habits *", (pointer(self.keys), pointer(self.sums), len(self.keys)))

    def check(self) -> None:
        slots = len(self.keys)
        expect(slots and not slots & (slots - 1), "a power of two of slots")
        expect((self.sums[:, 1] >= 0).all(), "variances from zero")


def _run(keys: Indices, log_odds: Floats, counts: Ints, chosen: Ints) -> Any:
    return struct_of("pp_decision_run", keys, log_odds, counts, chosen, len(counts))
