"""Strategy on the server: the games that it plays are kept, and learned by every server."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.rows import Asking, Recorded, answer_rows, record
from playprint.server.carrying import Body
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
    TimeUnit,
)
from playprint.server.state.case_base import CaseBase
from playprint.server.state.game_reader import GameReader
from playprint.server.state.gateway import Gateway
from playprint.server.state.model_files import Loaded
from playprint.server.state.profiles import Learning, ServedProfiles
from playprint.server.store import StoreError, records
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
    start: Starting
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class ServedStrategy(ServedProfiles[StrategyModel]):
    """A profile is an opponent's score towards a win rate, which holds for any fit.

    `model` is as it was fitted. Games are played by the one in `case_base`.
    """

    records, id_column, reader = "match", "game", read_matches
    learns, profile_layout = "game", interface.Profile
    snapshot_every, replayed = 1, limits.KEPT_GAMES

    def __init__(self, loaded: Loaded[StrategyModel], gateway: Gateway) -> None:
        super().__init__(loaded, gateway)
        self.in_base, self.profile_fit = interface.players_of(self.model) | self.base.keys(), ""
        self._games, self._learning, self._renewing = (
            GameReader(self),
            asyncio.Lock(),
            asyncio.Lock(),
        )
        self._may_be_outdated = False

    def start(self) -> None:
        super().start()
        latest = records.heads(self.store, [])[1].get(self.name, 0)
        self.case_base = CaseBase.load(self, self._games, latest)

    def warm(self) -> None:
        interface.warm_up(self.case_base.model)

    async def summary(self) -> Answer:
        await self.gateway.look()
        await self.unlearn()
        return self.case_base.model.summary()

    async def tend(self) -> None:
        await super().tend()
        await self.unlearn()

    def forget(self, player: str) -> None:
        super().forget(player)
        self._may_be_outdated = True

    def hear_of(self, digests: set[bytes]) -> None:
        super().hear_of(digests)
        self._may_be_outdated = True

    def hand_over(self, successor: Self) -> None:
        super().hand_over(successor)
        successor._may_be_outdated = True

    async def unlearn(self) -> None:
        """A case base cannot unlearn, so another is made, while this one goes on answering."""
        await self._learn_new_games()
        async with self._renewing:
            if self._may_be_outdated or self.case_base.is_due:
                self._may_be_outdated = False
                try:
                    if renewed := await asyncio.to_thread(self.case_base.renewed):
                        async with self._learning:
                            await asyncio.to_thread(renewed.learn_up_to, self.case_base.last)
                            self.case_base = renewed
                except BaseException:
                    self._may_be_outdated = True
                    raise

    def id_of(self, recording: Recording) -> str:
        """An id is a player's own, but a game's must be unique among all players."""
        return f"{recording.player}/{recording.id}"

    async def begin(self, start: Starting) -> Game:
        await self.hear_of_games()
        await self.ready(start.opponent or "")
        return Game(self.case_base.model.start(**vars(start)), start)

    def checked_game(self, game: Game, outcome: float) -> Body:
        """With the names and the unit of recorded games, as both are exported in one table."""
        frame = interface.match_table(self.model, game.match, game.start.map, game.id, outcome)
        body = {
            "rows": frame.rename(self.layout.their_names, strict=False).to_dicts(),
            "outcome": outcome,
            "win_rate": game.start.win_rate,
            "time_unit": self.unit,
            "columns": self.layout.their_names,
            "map_marks": self._games.marks(frame["map"][0] if "map" in frame else None),
        }
        self._games.check(body)
        return body

    async def hear_of_games(self) -> None:
        """If the store is away, the next call does it."""
        with suppress(StoreError):
            await self.gateway.look()
            await self._learn_new_games()

    async def _learn_new_games(self) -> None:
        if (latest := self.gateway.counters.get(self.name, 0)) > self.case_base.last:
            async with self._learning:
                await asyncio.to_thread(self.case_base.learn_up_to, latest)

    def _numeric(self) -> list[str]:
        return [name for name, numeric in self._games.numeric.items() if numeric]

    def _prepare(self, player: str, body: Body) -> Learning:
        return partial(
            interface.learn_outcome, self.model, player, body["win_rate"], body["outcome"]
        )


class Observation(Arguments):
    t: Number
    own: Row
    theirs: Row
    time_unit: TimeUnit = None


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
    verb = partial(context.subject.model.predict, time_unit=arguments.time_unit)
    return await answer_rows(context, verb, arguments.rows)


async def start(context: Context, arguments: Starting) -> Answer:
    """Begin a game: to win, to hold a win rate against an opponent, or to aim at a fitness."""
    arguments.opponent = arguments.opponent or context.asker
    return context.keep(await context.subject.begin(arguments), arguments.opponent)


async def observe(context: Context, arguments: Observation) -> Answer:
    """Give a game both sides' features, and learn which strategy to play from now on."""
    t = context.served.in_own_unit(arguments.t, arguments.time_unit)
    return {"strategy": context.subject.match.observe(t, arguments.own, arguments.theirs)}


async def assess(context: Context, arguments: Arguments) -> Answer:
    """How a game stands."""
    match: Match = context.subject.match
    reasons = match.reasons().to_dicts()
    if context.caller:
        reasons = [each | {"game": None, "opponent": None} for each in reasons]
    return {"win_probability": match.win_probability, "style": match.style, "reasons": reasons}


async def finish(context: Context, arguments: Outcome) -> Answer:
    """End a game. It is kept and learned, and its handle closed. A failed call can be repeated."""
    game: Game = context.subject
    served: ServedStrategy = context.served
    opponent = game.start.opponent or ""
    async with served.gateway.turn(opponent):
        body = await asyncio.to_thread(served.checked_game, game, arguments.outcome)
        await served.gateway.refresh()
        # The opponent may have been erased meanwhile, which has ended the game.
        context.service.live.get(context.handle)
        await served.latest.learn_in_turn(opponent, game.id, body)
        context.service.live.close(context.handle)
    await served.latest.hear_of_games()
    return {}


CALLS = (
    Call(("record",), "POST /v1/models/{model}/matches", ServedStrategy, record, Recorded),
    Call(("predict",), "POST /v1/models/{model}/chances", ServedStrategy, predict, Table),
    Call(("start",), "POST /v1/models/{model}/games", ServedStrategy, start, Handle),
    Call(("observe",), "POST /v1/live/{handle}/observations", Game, observe, Chosen),
    Call(("assess",), "POST /v1/live/{handle}/assessments", Game, assess, Assessment),
    Call(("finish",), "POST /v1/live/{handle}/outcomes", Game, finish),
)
