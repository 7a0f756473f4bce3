"""The games of one map, as observations of both sides at once."""

import json
import math
from collections.abc import Sequence
from dataclasses import field, replace
from itertools import chain
from typing import Any, Self

import numpy as np

from playprint.kernels import Bools, Floats, Indices, Ints, Singles, chosen_runs
from playprint.storage.layout import Shape, expect, storable, stored

UNKNOWN = -1
# Numbers are clipped here, so that their squares still fit in single precision.
MAX_MAGNITUDE = 1e15
# In seconds. Sums of times are rounded, which must not decide whether a row has happened yet.
_SAME_TIME = 1e-6

_Coded = tuple[tuple[str, ...], Indices]
"""Names, and places among them."""


@storable
class Cases:
    """`t` counts from a game's first observation. A strategy holds from its observation on.

    An outcome, a strategy or a player that was not logged is `UNKNOWN`. A game with one side has
    an unknown second player. `game` is the game of each row.
    """

    games: tuple[str, ...] = stored("games", stacked=True)
    players: tuple[str, ...] = stored("players", stacked=True)
    strategies: tuple[str, ...] = stored("strategies", stacked=True)
    offsets: Ints = stored("offsets", Shape("bounds"))
    player: Indices = stored("player", Shape("games", 2))
    outcome: Floats = stored("outcome", Shape("games", 2))
    t: Floats = stored("t", Shape("rows"))
    states: Singles = stored("states", Shape("rows", 2, "features"))
    phase: Indices = stored("phase", Shape("rows", 2, into="phases"))
    strategy: Indices = stored("strategy", Shape("rows", 2))
    game: Ints = field(init=False)
    # Times that rise through all games, each of which has a span of them, for one binary search.
    _timeline: Floats = field(init=False)
    _span: float = field(init=False)

    def __post_init__(self) -> None:
        # A file's offsets are used here, before `check` runs.
        lengths = self.offsets[1:] - self.offsets[:-1]
        covered = self.offsets[0] == 0 and self.offsets[-1] == len(self.t)
        expect(covered and len(self) and lengths.min() > 0, "games that cover the rows")
        game, span = np.arange(len(self)).repeat(lengths), math.ceil(self.t.max()) + 2.0
        vars(self).update(game=game, _timeline=game * span + self.t, _span=span)

    def __len__(self) -> int:
        return len(self.games)

    @property
    def firsts(self) -> Ints:
        return self.offsets[:-1]

    @property
    def lasts(self) -> Ints:
        return self.offsets[1:] - 1

    @property
    def decided(self) -> Bools:
        """The games whose outcome is known."""
        return self.outcome[:, 0] >= 0

    @property
    def played(self) -> tuple[Ints, Ints]:
        """The game and the side of each case: a side whose strategies and outcome are known."""
        game, side = np.nonzero((self.strategy[self.firsts] != UNKNOWN) & self.decided[:, None])
        return game, side

    def rows_at(self, game: Any, t: Any) -> Ints:
        """The last row of each game at or before a time, or else its first."""
        keys = game * self._span + np.clip(t + _SAME_TIME, 0, self._span - 1)
        rows: Ints = np.searchsorted(self._timeline, keys, side="right") - 1
        return rows

    def subset(self, games: Ints) -> Self:
        rows, offsets = chosen_runs(self.offsets, games)
        names = (tuple(self.games[at] for at in games), self.players, self.strategies)
        by_game = (offsets, self.player[games], self.outcome[games])
        codes = (self.phase[rows], self.strategy[rows])
        return type(self)(*names, *by_game, self.t[rows], self.states[rows], *codes)

    def joined(self, *others: Self) -> Self:
        """These games, and then the others'. Our codes of players and strategies are kept."""
        parts = (self, *others)
        players, player = _merged([(each.players, each.player) for each in parts])
        strategies, strategy = _merged([(each.strategies, each.strategy) for each in parts])
        return type(self)(
            tuple(chain.from_iterable(each.games for each in parts)),
            players,
            strategies,
            np.concatenate([[0], *(np.diff(each.offsets) for each in parts)]).cumsum(),
            player,
            np.concatenate([each.outcome for each in parts]),
            np.concatenate([each.t for each in parts]),
            np.concatenate([each.states for each in parts]),
            np.concatenate([each.phase for each in parts]),
            strategy,
        )

    def alone(self, game: int) -> Self:
        """One game, without the names that only other games use."""
        own = self.subset(np.array([game]))
        players, player = _in_use(own.players, own.player)
        strategies, strategy = _in_use(own.strategies, own.strategy)
        return replace(
            own, players=players, player=player, strategies=strategies, strategy=strategy
        )

    def sizes(self) -> dict[str, int]:
        return {"games": len(self), "bounds": len(self) + 1}

    def check(self) -> None:
        expect(not self.t[self.firsts].any(), "games that begin at 0")
        expect((np.diff(self._timeline) >= 0).all(), "time in order")
        for codes, names in ((self.player, self.players), (self.strategy, self.strategies)):
            expect(((codes >= UNKNOWN) & (codes < len(names))).all(), "known names")
        known = self.strategy != UNKNOWN
        expect((known == known[self.firsts][self.game]).all(), "a strategy all through a game")
        expect(all(map(_is_json_list, self.strategies)), "strategies as lists in JSON")


def mostly_one_sided(sides: Ints | Indices) -> bool:
    """Whether most games, of which each has a row here, have an `UNKNOWN` second side."""
    return bool(np.mean(sides[:, 1] == UNKNOWN) > 0.5)


def _is_json_list(text: str) -> bool:
    try:
        return isinstance(json.loads(text), list)
    except ValueError:
        return False


def _merged(parts: Sequence[_Coded]) -> _Coded:
    (ours, codes), *others = parts
    names = dict.fromkeys(chain(ours, *(theirs for theirs, _ in others)))
    places = {name: at for at, name in enumerate(names)}
    recoded = (np.array([*map(places.get, each), UNKNOWN], np.int32)[own] for each, own in others)
    return tuple(places), np.concatenate([codes, *recoded])


def _in_use(names: tuple[str, ...], codes: Indices) -> _Coded:
    used, recoded = np.unique(np.append(codes, UNKNOWN), return_inverse=True)
    own = (recoded[:-1] - 1).reshape(codes.shape).astype(np.int32)
    return tuple(names[at] for at in used[1:]), own
