"""Bots on the server."""

from pathlib import Path
from typing import Any

from pydantic import Field

from playprint.bots.interface import has_style, warm_up
from playprint.bots.model import BotModel
from playprint.bots.session import Bot
from playprint.errors import warn
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.rows import Recorded, record
from playprint.server.schemas import Answer, Arguments, Handle, Name, Result, Row, Seed
from playprint.server.served import Served
from playprint.server.store import Store
from playprint.tables import read_tracks


class ServedBots(Served[BotModel]):
    records, id_column, reader = "track", "episode", read_tracks

    def __init__(self, path: Path, model: BotModel, store: Store) -> None:
        super().__init__(path, model, store)
        self.erased = set(store.erased_among(model.players))

    def warm(self) -> None:
        warm_up(self.model)

    def base_knows(self, player: str) -> bool:
        return player in self.model.players

    async def erase(self, player: str) -> None:
        if self.base_knows(player):
            self.erased.add(player)


class Spawning(Arguments):
    player: Name | None = Field(None, description="Whose style to keep to.")
    goal: Row | None = None
    map: Name | None = None
    skill: float | None = Field(None, ge=0, le=1, description="By default, as the recorded people.")
    seed: Seed | None = None


class Acting(Arguments):
    state: Row
    others: list[Row] | None = Field(
        None, max_length=limits.OBJECTS, description="The opponents in sight: id, x, y and z."
    )


class Going(Arguments):
    goal: Row | None


class Acted(Result):
    action: dict[str, Any]
    arrived: bool


async def spawn(context: Context, arguments: Spawning) -> Answer:
    """Make a bot for one life."""
    served: ServedBots = context.subject
    style = arguments.player
    if style is not None and (
        style in served.erased or not has_style(served.model, style, arguments.map)
    ):
        # The model's own warning names other players. This one is the same for an erased player
        # as for one who was never seen.
        warn(f"there is no style of player {style!r} here, so the bot plays in everyone's style")
        style = None
    bot = served.model.spawn(
        player=style,
        goal=arguments.goal,
        map=arguments.map,
        skill=arguments.skill,
        seed=arguments.seed,
    )
    return context.keep(bot, arguments.player)


async def act(context: Context, arguments: Acting) -> Answer:
    """What a bot does in a state, which is a row of tracks."""
    bot: Bot = context.subject
    return {"action": bot.act(arguments.state, arguments.others), "arrived": bot.arrived}


async def go_to(context: Context, arguments: Going) -> Answer:
    """Give a bot a new goal, or none."""
    context.subject.go_to(arguments.goal)
    return {}


CALLS = (
    Call(("record",), "POST /v1/models/{model}/tracks", ServedBots, record, Recorded),
    Call(("spawn",), "POST /v1/models/{model}/bots", ServedBots, spawn, Handle),
    Call(("act",), "POST /v1/live/{handle}/actions", Bot, act, Acted),
    Call(("go_to",), "POST /v1/live/{handle}/goals", Bot, go_to),
)
