"""A strategy model's case base, with the latest games that any server has played."""

from contextlib import suppress
from typing import Self

from playprint.errors import collected_warnings
from playprint.server import limits
from playprint.server.state.game_reader import GameReader
from playprint.server.state.served import Served
from playprint.server.store import StoreError, games, snapshots
from playprint.server.store.games import StoredGame
from playprint.storage.layout import LayoutError
from playprint.storage.record_bytes import from_bytes, to_bytes
from playprint.strategy import interface
from playprint.strategy.interface import PlayedGame
from playprint.strategy.model import StrategyModel

_AT_ONCE = 100  # games that are read as one table
_Games = dict[int, PlayedGame]
"""By their turn."""


class CaseBase:
    """`model` has the stored games up to the turn `last`, as far as they could be learned.

    What a game adds depends on the games before it. That is stored once, so that a case base can be
    put together again in one step, and comes out the same on every server.
    """

    def __init__(
        self, served: Served[StrategyModel], reader: GameReader, learned: _Games, last: int
    ) -> None:
        self._served, self._reader, self._learned, self.last = served, reader, learned, last
        self._first = _first_turn(last)
        self.model = interface.with_games(reader.model, list(learned.values()))

    @classmethod
    def load(cls, served: Served[StrategyModel], reader: GameReader, latest: int) -> Self:
        last, learned = _first_turn(latest), _Games()
        while last < latest:
            page, end = _page(served, last, latest)
            if any(game.learned is None for game in page):
                break
            learned, last = learned | _restored(page), end
        (loaded := cls(served, reader, learned, last)).learn_up_to(latest)
        loaded._first = _first_turn(latest)
        return loaded

    @property
    def is_due(self) -> bool:
        """Whether its oldest games are to be dropped."""
        return self._first < _first_turn(self.last)

    def learn_up_to(self, latest: int) -> None:
        while self.last < latest:
            page, end = _page(self._served, self.last, latest)
            self._learn(page)
            self.last = end

    def renewed(self) -> Self | None:
        """One without the games that have been erased or are too old, if there are any.

        This one may go on learning meanwhile.
        """
        served, last = self._served, self.last
        learned = {turn: game for turn, game in self._learned.copy().items() if turn <= last}
        stored = games.turns(served.store, served.name, _first_turn(last), last)
        kept = {turn: game for turn, game in learned.items() if turn in stored}
        if len(kept) == len(learned) and not self.is_due:
            return None
        return type(self)(served, self._reader, kept, last)

    def _learn(self, page: list[StoredGame]) -> None:
        served, new = self._served, [game for game in page if game.learned is None]
        with collected_warnings():
            read, faults = self._reader.read(new)
        read = dict(sorted((read | _restored(page)).items()))
        with_targets = interface.learn_games(self.model, list(read.values()))
        self._learned.update(zip(read, with_targets, strict=True))
        saved = {
            game.turn: to_bytes(self._learned[game.turn]) if game.turn in read else b""
            for game in new
        }
        # The model has these games now, whether or not the next server can be spared the work.
        with suppress(StoreError):
            if faults:
                snapshots.note_faults(served.store, served.fit, faults)
            if saved:
                games.keep(served.store, served.name, served.fit, saved)


def _first_turn(latest: int) -> int:
    """That after which games are kept. It moves in steps, and so alike on all servers."""
    step = limits.GAMES_DROPPED_AT_ONCE
    return max(latest - limits.KEPT_GAMES, 0) // step * step


def _page(served: Served[StrategyModel], after: int, latest: int) -> tuple[list[StoredGame], int]:
    end = min(after + _AT_ONCE, latest)
    return games.between(served.store, served.name, served.fit, after, end), end


def _restored(page: list[StoredGame]) -> _Games:
    """Those that this fit has learned before. One whose stored coding is damaged is left out."""
    found = {}
    for game in page:
        with suppress(LayoutError):
            found[game.turn] = from_bytes(PlayedGame, game.learned or b"")
    return found
