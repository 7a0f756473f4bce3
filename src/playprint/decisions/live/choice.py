"""One decision as arrays, and what an episode remembers of its earlier ones."""

from typing import NamedTuple, Self

import numpy as np

from playprint.kernels import Bools, Ints, Singles, kernel
from playprint.storage.layout import Shape, expect, storable, stored

NONE = -1  # in the place of an action, before there was one
RECENT = 6  # actions that a history holds; more gained nothing on real games
# After the recent actions, latest first, a history holds these.
BEFORE_RUN = RECENT  # the last action that differs from the latest
RUN = RECENT + 1  # how many times in a row the latest was taken
TRAIL = RECENT + 2


class Choice(NamedTuple):
    """What a player faces. `values` has a row for each option, or one for them all."""

    actions: Ints  # each option's id, as the `Encoder` gives it
    values: Singles  # features; a category is its index, and a missing value NaN


@storable
class History:
    """An episode so far. `previous` has the values of the last option taken, where `known`."""

    trail: Ints = stored("trail", Shape(TRAIL))
    previous: Singles = stored("previous", Shape("features"))
    known: Bools = stored("known", Shape("features"))

    @classmethod
    def empty(cls, features: int) -> Self:
        return cls.of(empty_trail(), np.full(features, np.nan, dtype=np.float32))

    @classmethod
    def of(cls, trail: Ints, values: Singles) -> Self:
        known = ~np.isnan(values)
        return cls(trail.copy(), np.where(known, values, np.float32(0)), known)

    @property
    def values(self) -> Singles:
        """`previous` as a `Choice` has its values. A model file cannot hold NaN."""
        return np.where(self.known, self.previous, np.float32(np.nan))

    def after(self, choice: Choice, chosen: int) -> "History":
        trail = self.trail.copy()
        extend(trail, choice.actions[chosen])
        return History.of(trail, choice.values[chosen if len(choice.values) > 1 else 0])

    def check(self) -> None:
        expect((self.trail >= NONE).all() and self.trail[RUN] >= 0, "actions and a count")


def empty_trail() -> Ints:
    trail = np.full(TRAIL, NONE, dtype=np.int64)
    trail[RUN] = 0
    return trail


@kernel
def extend(trail: Ints, action: int) -> None:
    """Add an action to a history's `trail`, in place."""
    if action != trail[0]:
        trail[BEFORE_RUN], trail[RUN] = trail[0], 0
    trail[RUN] += 1
    for at in range(RECENT - 1, 0, -1):
        trail[at] = trail[at - 1]
    trail[0] = action


class Batch(NamedTuple):
    """Many decisions, each with the history before it. One live decision is a batch of one.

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
    def of(cls, choice: Choice, history: History) -> Self:
        places = np.array([[0], [len(choice.actions)], [0], [len(choice.values)]])
        values = np.concatenate([choice.values, history.values[None]])
        start, count, row, previous = places
        return cls(choice.actions, values, start, count, row, previous, history.trail[None])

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
