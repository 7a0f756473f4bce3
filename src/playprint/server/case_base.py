"""A strategy model's case base, with the latest games that any server has played."""

from contextlib import suppress

from playprint.errors import collected_warnings
from playprint.server import limits
from playprint.server.game_reader import GameReader
from playprint.server.served import Served
from playprint.server.store import StoreError, games, snapshots
from playprint.server.store.games import StoredGame
from playprint.storage.layout import LayoutError
from playprint.storage.record_bytes import from_bytes, to_bytes
from playprint.strategy import interface
from playprint.strategy.interface import PlayedGame
from playprint.strategy.model import StrategyModel

_AT_ONCE = 100  # games that are read as one table


class CaseBase:
    """`model` has the stored games after the turn `first` and up to `last`, which were `count`.

    What a game adds depends on the games before it. That is stored once, so that a case base can be
    put together again in one step, and comes out the same on every server.
    """

    def __init__(self, served: Served[StrategyModel], reader: GameReader, latest: int) -> None:
        self._served, self._reader = served, reader
        self.first = self.last = first_turn(latest)
        self.count, learned = 0, list[PlayedGame]()
        while self.last < latest:
            page = self._page(latest)
            if any(game.learned is None for game in page):
                break
            learned += self._restored(page).values()
            self._pass(page, latest)
        self.model = interface.with_games(reader.model, learned)
        self.learn_up_to(latest)

    def learn_up_to(self, latest: int) -> None:
        while self.last < latest:
            page = self._page(latest)
            self._learn(page)
            self._pass(page, latest)

    @property
    def is_due(self) -> bool:
        """Whether its oldest games are to be dropped."""
        return self.first < first_turn(self.last)

    def has_erased_games(self) -> bool:
        served, (last, count) = self._served, (self.last, self.count)
        return games.count(served.store, served.name, self.first, last) < count

    def _page(self, latest: int) -> list[StoredGame]:
        served, end = self._served, min(self.last + _AT_ONCE, latest)
        return games.between(served.store, served.name, served.fit, self.last, end)

    def _pass(self, page: list[StoredGame], latest: int) -> None:
        self.count, self.last = self.count + len(page), min(self.last + _AT_ONCE, latest)

    def _restored(self, page: list[StoredGame]) -> dict[int, PlayedGame]:
        """By turn. A game whose stored coding is damaged is left out."""
        found = {}
        for game in page:
            with suppress(LayoutError):
                found[game.turn] = from_bytes(PlayedGame, game.learned or b"")
        return found

    def _learn(self, page: list[StoredGame]) -> None:
        served, new = self._served, [game for game in page if game.learned is None]
        with collected_warnings():
            read, faults = self._reader.read(new)
        read |= self._restored(page)
        turns = sorted(read)
        learned = interface.learn_games(self.model, [read[turn] for turn in turns])
        saved = {turn: to_bytes(own) for turn, own in zip(turns, learned, strict=True)}
        # The model has these games now, whether or not the next server can be spared the work.
        with suppress(StoreError):
            if faults:
                snapshots.note_faults(served.store, served.fit, faults)
            if new:
                own = {game.turn: saved.get(game.turn, b"") for game in new}
                games.keep(served.store, served.name, served.fit, own)


def first_turn(latest: int) -> int:
    step = limits.GAMES_DROPPED_AT_ONCE
    return max(latest - limits.KEPT_GAMES, 0) // step * step
