"""The generic likelihoods (Algorithm 1), and a player's departure from them (Algorithm 2).

A *cell* is a pair of a state cluster and a response, numbered row by row.
"""

from typing import NamedTuple, Self

import numpy as np

from playprint.decisions.live.choice import NONE
from playprint.kernels import Floats, Indices, Ints, Singles, kernel
from playprint.storage.layout import Shape, expect, storable, stored

MOST_CELLS = 4096  # of 8 bytes, which bounds a profile


class Offers(NamedTuple):
    """Decisions: the state cluster of each, and the response of each of its `counts` options."""

    states: Ints
    responses: Ints
    counts: Ints

    @classmethod
    def of_one(cls, states: Ints, responses: Ints) -> Self:
        return cls(states, responses, np.ones_like(states))


def generic_likelihoods(states: Ints, responses: Ints, shape: tuple[int, int]) -> Floats:
    """The paper's P. A state cluster that has no instance gets the shares of all together."""
    cells = states * shape[1] + responses
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    counts[~counts.any(axis=1)] = counts.sum(axis=0)
    likelihoods: Floats = counts / counts.sum(axis=1, keepdims=True)
    return likelihoods


@storable(tag="clusters", frozen=False)
class Likelihoods:
    """The paper's P for one player: `raised` in some `cells`, and the rest of each row generic."""

    cells: Indices = stored("cells", Shape("raised_cells"))
    raised: Singles = stored("raised", Shape("raised_cells"))

    @classmethod
    def generic(cls) -> Self:
        return cls(np.zeros(0, dtype=np.int32), np.zeros(0, dtype=np.float32))

    def of(self, generic: Floats, offers: Offers) -> Floats:
        """Each option's likelihood. Options of one response in a decision share that of it."""
        unmade = np.full(len(offers.states), NONE)
        table = self.cells, self.raised, len(self.cells)
        return _replay(*table, generic, np.zeros(len(generic)), offers, unmade)[0]

    def replay(self, generic: Floats, increments: Floats, offers: Offers, chosen: Ints) -> Floats:
        """Learn decisions in order, each by its state cluster's increment (delta).

        Returns the likelihoods that each had just before.
        """
        size = len(self.cells)
        room = max(min(len(chosen), MOST_CELLS - size), 0)
        cells = np.concatenate([self.cells, np.zeros(room, dtype=np.int32)])
        raised = np.concatenate([self.raised, np.zeros(room, dtype=np.float32)])
        before, size = _replay(cells, raised, size, generic, increments, offers, chosen)
        self.cells, self.raised = cells[:size].copy(), raised[:size].copy()
        return before

    def check(self) -> None:
        expect((self.cells[1:] > self.cells[:-1]).all(), "cells in order")
        expect((self.raised >= 0).all(), "likelihoods of at least zero")


@kernel
def _replay(
    cells: Indices,
    raised: Singles,
    size: int,
    generic: Floats,
    increments: Floats,
    offers: Offers,
    chosen: Ints,
) -> tuple[Floats, int]:
    """The first `size` of `cells` are in use. Also returns how many are afterwards."""
    columns, first = generic.shape[1], 0
    found = np.empty(len(offers.responses))
    own, sharing = np.zeros(columns), np.zeros(columns)
    for decision, state in enumerate(offers.states):
        last, kept = first + offers.counts[decision], 1.0
        start, stop = (
            _place(cells, size, state * columns),
            _place(cells, size, (state + 1) * columns),
        )
        for at in range(first, last):
            own[offers.responses[at]], sharing[offers.responses[at]] = 0, 0
        for at in range(first, last):
            sharing[offers.responses[at]] += 1
        for at in range(start, stop):
            own[cells[at] % columns] = raised[at]
            kept -= raised[at]
        for at in range(first, last):
            response = offers.responses[at]
            likelihood = max(kept, 0.0) * generic[state, response] + own[response]
            found[at] = likelihood / sharing[response]
        increment = increments[state]
        if chosen[decision] != NONE and increment > 0:
            for at in range(start, stop):
                raised[at] /= 1 + increment
            cell = state * columns + offers.responses[first + chosen[decision]]
            size = _raise(cells, raised, size, cell, increment / (1 + increment))
        first = last
    return found, size


@kernel
def _place(cells: Indices, size: int, cell: int) -> int:
    return int(np.searchsorted(cells[:size], cell))


@kernel
def _raise(cells: Indices, raised: Singles, size: int, cell: int, amount: float) -> int:
    at = _place(cells, size, cell)
    if at < size and cells[at] == cell:
        raised[at] += amount
        return size
    if size == len(cells):
        # The least raised cell gives way, and its share goes back to the generic row.
        weakest, size = int(np.argmin(raised)), size - 1
        for slot in range(weakest, size):
            cells[slot], raised[slot] = cells[slot + 1], raised[slot + 1]
        at -= weakest < at
    for slot in range(size, at, -1):
        cells[slot], raised[slot] = cells[slot - 1], raised[slot - 1]
    cells[at], raised[at] = cell, amount
    return size + 1
