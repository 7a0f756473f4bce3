"""A stored game in one fit's coding, whichever fit it was played with."""

from typing import Any

from pydantic_core import from_json

from playprint.errors import InputError
from playprint.messages import using_wording
from playprint.server.carrying import UNREADABLE, Body, for_columns, left_out_fault, lost_fault
from playprint.server.frames import as_frame
from playprint.server.refusal import CALLERS_WORDING
from playprint.server.state.served import Served
from playprint.server.store.games import StoredGame
from playprint.server.store.snapshots import Fault
from playprint.server.time_units import per_second
from playprint.single_calls import under_our_names
from playprint.strategy import interface
from playprint.strategy.interface import PlayedGame
from playprint.strategy.model import StrategyModel

_MARKS = 3  # of its map that a game is stored with. A later fit needs to have kept only one.
_Rows = list[dict[str, Any]]


class GameReader:
    def __init__(self, served: Served[StrategyModel]) -> None:
        self._served, self.model = served, served.model
        self._usual = interface.usual_features(self.model)
        self.numeric = {name: value is not None for name, value in self._usual.items()}
        self._marks = interface.map_marks(self.model)
        self._known = interface.game_ids(self.model)

    def marks(self, map: str | None) -> list[int]:
        return self._marks.get(map or "", [])[:_MARKS]

    def check(self, body: Body) -> None:
        if rows := self._rows(body)[0]:
            with using_wording(CALLERS_WORDING):
                interface.encoded_games(self.model, as_frame(rows))

    def read(self, stored: list[StoredGame]) -> tuple[dict[int, PlayedGame], list[Fault]]:
        """By turn. One that fails is set aside alone. One that the fit has already is left out."""
        rows: dict[StoredGame, _Rows] = {}
        faults = []
        for game in stored:
            try:
                own, left_out = self._rows(from_json(game.record or ""))
                if own and own[0]["game"] not in self._known:
                    rows[game] = own
                if left_out:
                    faults.append(left_out_fault(game.number, left_out))
            except UNREADABLE as error:
                faults.append(lost_fault(game.number, error))
        return self._encoded(rows, faults) if rows else {}, faults

    def _encoded(self, rows: dict[StoredGame, _Rows], faults: list[Fault]) -> dict[int, PlayedGame]:
        """If they cannot be read together, the halves are tried."""
        try:
            frame = as_frame([row for own in rows.values() for row in own])
            by_id = interface.encoded_games(self.model, frame)
            return {game.turn: by_id[own[0]["game"]] for game, own in rows.items()}
        except UNREADABLE as error:
            if len(pairs := list(rows.items())) == 1:
                faults.append(lost_fault(pairs[0][0].number, error))
                return {}
        first, second = dict(pairs[: len(pairs) // 2]), dict(pairs[len(pairs) // 2 :])
        return self._encoded(first, faults) | self._encoded(second, faults)

    def _rows(self, body: Body) -> tuple[_Rows, list[str]]:
        """With our names and in seconds. A feature that the game lacks gets its usual value."""
        layout = self._served.layout
        columns = body.get("columns", layout.roles.columns)
        if not (rows := [under_our_names(row, columns) for row in body["rows"]]):
            return [], []
        _, left_out = for_columns(rows[-1], self.numeric)
        lacking = [name for name in self._usual if name not in rows[0] or name in left_out]
        same = {name: self._usual[name] for name in lacking}
        same["map"] = self._map(rows[0].get("map") or "", body.get("map_marks", ())) or None
        rate = per_second(body.get("time_unit", layout.first_unit))
        return [row | same | {"t": row["t"] / rate} for row in rows], left_out

    def _map(self, name: str, marks: list[int]) -> Any:
        """A map that was renamed is known by the games that both fits learned on it."""
        if name in self._marks:
            return name
        if len(self._marks) == 1 and (not name or "" in self._marks):
            return next(iter(self._marks))
        for renamed, own in self._marks.items():
            if not set(marks).isdisjoint(own):
                return renamed
        raise InputError(f"the model has no map {name!r}, and none with any of its games")
