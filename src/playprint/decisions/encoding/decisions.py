"""The decisions of a table as arrays, each player's together and in their order of play."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from playprint.core.library import lib, pointer
from playprint.decisions.live.choice import NONE, TRAIL, Batch, History, empty_trail
from playprint.errors import InputError
from playprint.kernels import Bools, Ints

BLOCK_OPTIONS = 20_000  # Longer stretches are answered block by block, to bound the memory.
Histories = Mapping[tuple[str, str], History]
"""By player and episode. A table without one of these columns has "" for it."""


@dataclass(frozen=True)
class Decisions:
    """`chosen` is the position of the option taken, or `NONE`. `keys` has each decision's player
    and episode, and `rows` its first row in the table. `names` has each action by its id.
    With `options`, each option has its own values.
    """

    batch: Batch
    chosen: Ints
    keys: pl.DataFrame
    rows: Ints
    names: Mapping[int, str]
    options: bool

    def __len__(self) -> int:
        return len(self.chosen)

    def usable(self, source: str) -> Bools:
        """Those in which a legal option was taken. A table without any is refused."""
        usable: Bools = self.chosen != NONE
        if not usable.any():
            raise InputError(f"{source} has no decision in which a legal option was taken")
        return usable

    def take(self, chosen: Bools | Ints) -> "Decisions":
        """Some of the decisions, each still with the history that it really had."""
        at = np.arange(len(self))[chosen]
        parts = self.batch.take(at), self.chosen[at], self.keys[at], self.rows[at]
        return Decisions(*parts, self.names, self.options)

    @property
    def taken(self) -> Ints:
        """For each decision, where the option taken lies among all options laid end to end."""
        return self.batch.bounds[:-1] + self.chosen

    def by_player(self) -> dict[str, slice]:
        runs = self.keys["player"].rle().struct.unnest()
        ends = runs["len"].cum_sum()
        return dict(zip(runs["value"], map(slice, ends - runs["len"], ends), strict=True))

    def blocks(self, part: slice = slice(None)) -> Iterator[slice]:
        """Cut a stretch of decisions into ones of a size that can be answered at once."""
        start, stop, _ = part.indices(len(self))
        size = 1 + BLOCK_OPTIONS // int(self.batch.counts[part].max(initial=1))
        return (slice(first, min(first + size, stop)) for first in range(start, stop, size))

    def histories(self) -> Histories:
        """Each episode's history after its last decision here, in the order in which they end."""
        known = self.keys.with_row_index().filter(pl.Series(self.chosen != NONE))
        lasts = known.unique(["player", "episode"], keep="last", maintain_order=True).sort("index")
        found, batch = {}, self.batch
        for at, player, episode in lasts.iter_rows():
            history = found[player, episode] = History.empty(batch.values.shape[1])
            history.trail[:], own = batch.trails[at], self.chosen[at] * self.options
            action = batch.actions[batch.starts[at] + self.chosen[at]]
            history.add(action, batch.values[batch.rows[at] + own])
        return found


def with_histories(decisions: Decisions, earlier: Histories) -> Decisions:
    """Give each decision its episode's history, which goes on from the `earlier` one, if any."""
    keys, batch = decisions.keys, decisions.batch
    episodes = keys.unique(maintain_order=True).with_row_index("number")
    numbers = keys.join(episodes, on=keys.columns, maintain_order="left")["number"].to_numpy()
    trails, previous = np.tile(empty_trail(), (len(episodes), 1)), np.full(len(episodes), NONE)
    values = [batch.values]
    for number, player, episode in episodes.iter_rows() if earlier else ():
        if history := earlier.get((player, episode)):
            trails[number], previous[number] = history.trail, len(batch.values) + len(values) - 1
            values.append(history.values[None])
    before, found = np.empty(len(keys), np.int64), np.empty((len(keys), TRAIL), np.int64)
    given = (pointer(np.ascontiguousarray(each, np.int64)) for each in (decisions.chosen, numbers))
    filled = map(pointer, (trails, previous, found, before))
    lib.pp_decisions_follow(batch.struct(), *given, decisions.options, *filled)
    joined = np.concatenate(values) if len(values) > 1 else batch.values
    return replace(decisions, batch=batch._replace(values=joined, previous=before, trails=found))
