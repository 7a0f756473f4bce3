"""One decision as arrays, and what an episode remembers of its earlier ones."""

from typing import Any, NamedTuple, Self

import numpy as np

from playprint.core.library import ffi, lib, pointer
from playprint.decisions.live.structs import struct_of
from playprint.kernels import Bools, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

NONE: int = lib.PP_NONE  # in the place of an action, before there was one
# A history's trail has the recent actions, latest first, and at `RUN` how often that was repeated.
RUN: int = lib.PP_TRAIL_RUN
TRAIL: int = lib.PP_TRAIL_LENGTH


class Choice(NamedTuple):
    """What a player faces in a single call, as the core's arrays and how many `options` there are.

    `values` has a row for each option, or one for them all.
    """

    actions: Any  # each option's id, as the `Encoder` gives it
    values: Any  # features; a category is its index, and a missing value NaN
    options: int


@storable
class History:
    """An episode so far. `previous` has the values of the last option taken, where `known`."""

    trail: Ints = stored("trail", Shape(TRAIL))
    previous: Singles = stored("previous", Shape("features"))
    known: Bools = stored("known", Shape("features"))

    @classmethod
    def empty(cls, features: int) -> Self:
        return cls(empty_trail(), np.zeros(features, np.float32), np.zeros(features, np.bool_))

    @property
    def values(self) -> Singles:
        """`previous` as a `Choice` has its values. A model file cannot hold NaN."""
        return np.where(self.known, self.previous, np.float32(np.nan))

    def add(self, action: int, values: Singles) -> None:
        """Add an action that was taken, with its option's values, in place."""
        arrays = pointer(self.trail), pointer(self.previous), pointer(self.known)
        episode = ffi.new("pp_episode *", arrays)
        lib.pp_episode_add(episode, action, pointer(values), len(values))

    def copy(self) -> "History":
        return History(self.trail.copy(), self.previous.copy(), self.known.copy())

    def check(self) -> None:
        expect((self.trail >= NONE).all() and self.trail[RUN] >= 0, "actions and a count")


def empty_trail() -> Ints:
    trail = np.full(TRAIL, NONE, dtype=np.int64)
    trail[RUN] = 0
    return trail


class Batch(NamedTuple):
    """Many decisions, each with the history before it.

    The options of decision i are `actions[starts[i]:][:counts[i]]`. Its values begin at
    `values[rows[i]]`, and those of the option taken before it are `values[previous[i]]`, or
    unknown if that is `NONE`. Decisions with the same legal set share their stretch of `actions`.
    """

    actions: Ints
    values: Singles
    starts: Ints
    counts: Ints
    rows: Ints
    previous: Ints
    trails: Ints

    @classmethod
    def of(cls, choice: Choice, history: History, options: bool) -> Self:
        """A batch of one. With `options`, each option has its own values."""
        rows = choice.options if options else 1
        own = np.frombuffer(ffi.buffer(choice.values), np.float32).reshape(rows, len(history.known))
        actions = np.frombuffer(ffi.buffer(choice.actions), np.int64)
        values = np.concatenate([own, history.values[None]])
        start, count, row, previous = np.array([[0], [choice.options], [0], [rows]])
        return cls(actions, values, start, count, row, previous, history.trail[None])

    def struct(self) -> Any:
        actions, *places = (np.asarray(each, np.int64) for each in (self.actions, *self[2:]))
        return struct_of("pp_decision_batch", actions, self.values, *places, len(self.counts))

    def take(self, chosen: Ints | slice) -> "Batch":
        return Batch(self.actions, self.values, *(column[chosen] for column in self[2:]))

    def places(self, firsts: Ints) -> Ints:
        """Each option's index, where those of a decision begin at its one of `firsts`."""
        bounds = self.bounds
        places: Ints = np.arange(bounds[-1]) + (firsts - bounds[:-1]).repeat(self.counts)
        return places

    @property
    def offered(self) -> Ints:
        """The action of each option, end to end."""
        return self.actions[self.places(self.starts)]

    @property
    def bounds(self) -> Ints:
        """Where each decision's options begin and end, when all are laid end to end."""
        bounds = np.zeros(len(self.counts) + 1, dtype=np.int64)
        np.cumsum(self.counts, out=bounds[1:])
        return bounds
