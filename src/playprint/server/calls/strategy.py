"""Strategy on the server: the games that it plays are kept, and learned again at the next start."""

import asyncio
import logging
import secrets
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from playprint.errors import InputError
from playprint.model import roles_of
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.rows import Asking, Recorded, answer_rows, record
from playprint.server.exporting import as_frame
from playprint.server.schemas import (
    Answer,
    Arguments,
    Handle,
    Name,
    Number,
    Recording,
    Result,
    Row,
    Seed,
    Table,
)
from playprint.server.served import Served
from playprint.server.store import Record, Store
from playprint.single_calls import under_our_names
from playprint.strategy import interface
from playprint.strategy.model import StrategyModel
from playprint.strategy.session import Match
from playprint.tables import read_matches


class Starting(Arguments):
    map: Name | None = None
    opponent: Name | None = Field(None, description="The player, under whom the game is kept.")
    win_rate: Annotated[float, Field(ge=0, le=1)] | None = None
    fitness: Annotated[float, Field(ge=-100, le=100)] | None = None
    mode: Literal["auto", "om", "basic", "fixed", "blind", "disabled", "explore"] | None = None
    seed: Seed | None = None


@dataclass(frozen=True)
class Game:
    match: Match
    served: "ServedStrategy"
    start: Starting
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class ServedStrategy(Served[StrategyModel]):
    records, id_column, reader = "match", "game", read_matches

    def __init__(self, path: Path, model: StrategyModel, store: Store) -> None:
        super().__init__(path, model, store)
        self._in_base = interface.players_of(model)
        # By the time of an erasure, the file may hold the next fit, or be gone.
        self._as_fitted = deepcopy(model)
        self._opponents: set[str] = set()
        self._changing = asyncio.Lock()

    def warm(self) -> None:
        self._replay(self.model)
        interface.warm_up(self.model)

    def base_knows(self, player: str) -> bool:
        return player in self._in_base

    def id_of(self, recording: Recording) -> str:
        """An id is a player's own, but a game's must be unique among all players."""
        return f"{recording.player}/{recording.id}"

    async def finish(self, game: Game, outcome: float) -> None:
        """The game is stored before the model hears of it, and a failed call can be repeated."""
        name, start = game.id, game.start
        frame = interface.match_table(self.model, game.match, start.map, name, outcome)
        # With the names and the unit of recorded games, as both are exported in one table.
        rows = frame.rename(self.their_names, strict=False).to_dicts()
        body = {"rows": rows, "outcome": outcome, "win_rate": start.win_rate}
        record = Record(start.opponent or "", self.name, "game", name, body)
        async with self._changing:
            if await asyncio.to_thread(self.store.add, record):
                await asyncio.to_thread(self._learn, self.model, [record])

    async def settle(self, player: str) -> None:
        async with self._changing:
            pass

    async def erase(self, player: str) -> None:
        """A case base cannot unlearn, so it is made again without the player's games."""
        async with self._changing:
            if player in self._opponents:
                self._opponents.remove(player)
                self.model = await asyncio.to_thread(
                    lambda: self._replay(deepcopy(self._as_fitted))
                )
            else:
                self.model.forget(player)

    def _replay(self, model: StrategyModel) -> StrategyModel:
        for player in self.store.erased_among(list(self._in_base)):
            model.forget(player)
        try:
            self._learn(model, self.store.latest(self.name, "game", limits.REPLAYED_GAMES))
        except InputError as error:
            logging.getLogger("playprint").warning(
                "%s cannot learn its stored games: %s", self.name, error
            )
        return model

    def _learn(self, model: StrategyModel, records: list[Record]) -> None:
        self._opponents.update(record.player for record in records)
        results = ((each.player, each.body["win_rate"], each.body["outcome"]) for each in records)
        interface.learn_outcomes(model, results)
        stored = (row for record in records for row in record.body["rows"])
        if rows := [under_our_names(row, roles_of(model).columns) for row in stored]:
            interface.learn_games(model, as_frame(rows))


class Observation(Arguments):
    t: Number
    own: Row
    theirs: Row


class Outcome(Arguments):
    outcome: Annotated[
        float, Field(ge=0, le=1, multiple_of=0.5, description="The AI's: 1, 0 or 0.5.")
    ]


class Chosen(Result):
    strategy: str | dict[str, Any]


class Assessment(Result):
    win_probability: float | None
    style: str | None
    reasons: list[dict[str, Any]] = Field(description="The past games behind the last choice.")


async def predict(context: Context, arguments: Asking) -> Answer:
    """Each side's win probability and style at every moment of some matches."""
    return await answer_rows(context, context.subject.model.predict, arguments.rows)


async def start(context: Context, arguments: Starting) -> Answer:
    """Begin a game: to win, to hold a win rate against an opponent, or to aim at a fitness."""
    match = context.subject.model.start(**vars(arguments))
    return context.keep(Game(match, context.subject, arguments), arguments.opponent)


async def observe(context: Context, arguments: Observation) -> Answer:
    """Give a game both sides' features, and learn which strategy to play from now on."""
    return {"strategy": context.subject.match.observe(**vars(arguments))}


async def assess(context: Context, arguments: Arguments) -> Answer:
    """How a game stands."""
    match: Match = context.subject.match
    return {
        "win_probability": match.win_probability,
        "style": match.style,
        "reasons": match.reasons().to_dicts(),
    }


async def finish(context: Context, arguments: Outcome) -> Answer:
    """End a game. It is kept and learned, and its handle is closed."""
    await context.subject.served.finish(context.subject, arguments.outcome)
    context.service.live.close(context.handle)
    return {}


CALLS = (
    Call(("record",), "POST /v1/models/{model}/matches", ServedStrategy, record, Recorded),
    Call(("predict",), "POST /v1/models/{model}/chances", ServedStrategy, predict, Table),
    Call(("start",), "POST /v1/models/{model}/games", ServedStrategy, start, Handle),
    Call(("observe",), "POST /v1/live/{handle}/observations", Game, observe, Chosen),
    Call(("assess",), "POST /v1/live/{handle}/assessments", Game, assess, Assessment),
    Call(("finish",), "POST /v1/live/{handle}/outcomes", Game, finish),
)
