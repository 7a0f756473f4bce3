"""The games of one map, as observations of both sides at once."""

import json
import math
from dataclasses import field
from typing import Any, Self

import numpy as np

from playprint.kernels import Bools, Floats, Indices, Ints, Singles, chosen_runs
from playprint.storage.layout import Shape, expect, storable, stored

UNKNOWN = -1
# Numbers are clipped here, so that their squares still fit in single precision.
MAX_MAGNITUDE = 1e15
# In seconds. Sums of times are rounded, which must not decide whether a row has happened yet.
_SAME_TIME = 1e-6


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

    def joined(self, other: Self) -> Self:
        """These games, and then the other's. Our codes of players and strategies are kept."""
        players, player = _merged(self.players, other.players, other.player)
        strategies, strategy = _merged(self.strategies, other.strategies, other.strategy)
        return type(self)(
            self.games + other.games,
            players,
            strategies,
            np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]]),
            np.concatenate([self.player, player]),
            np.concatenate([self.outcome, other.outcome]),
            np.concatenate([self.t, other.t]),
            np.concatenate([self.states, other.states]),
            np.concatenate([self.phase, other.phase]),
            np.concatenate([self.strategy, strategy]),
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


def _merged(
    ours: tuple[str, ...], theirs: tuple[str, ...], codes: Indices
) -> tuple[tuple[str, ...], Indices]:
    places = {name: at for at, name in enumerate(dict.fromkeys(ours + theirs))}
    return tuple(places), np.array([*map(places.get, theirs), UNKNOWN], dtype=np.int32)[codes]
