"""Bots on the server."""

import asyncio
from typing import Any

from pydantic import Field

from playprint.bots.interface import has_style, numeric_columns, recorded_play, warm_up
from playprint.bots.model import BotModel
from playprint.bots.session import Bot
from playprint.errors import PlayprintError, warn
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.rows import Recorded, record
from playprint.server.refusal import RefusedError, status_and_message
from playprint.server.schemas import (
    Answer,
    Arguments,
    Handle,
    Name,
    Result,
    Row,
    Seed,
    Text,
    TimeUnit,
)
from playprint.server.state.gateway import Gateway
from playprint.server.state.model_files import Loaded
from playprint.server.state.served import Served
from playprint.single_calls import under_our_names
from playprint.tables import read_tracks

_BOTS_A_TURN = 100  # About a millisecond's work, after which other calls get in.


class ServedBots(Served[BotModel]):
    records, id_column, reader = "track", "episode", read_tracks

    def __init__(self, loaded: Loaded[BotModel], gateway: Gateway) -> None:
        super().__init__(loaded, gateway)
        self.in_base = frozenset(self.model.players)

    def warm(self) -> None:
        warm_up(self.model)

    def act(self, bot: Bot, acting: "Acting") -> Answer:
        state = acting.state
        if acting.time_unit not in (None, self.unit):
            state = dict(state)
            keys = under_our_names({name: name for name in state}, self.layout.roles.columns)
            if isinstance(t := state.get(keys.get("t", "")), int | float):
                state[keys["t"]] = self.in_own_unit(t, acting.time_unit)
        return {"action": bot.act(state, acting.others), "arrived": bot.arrived}

    def _numeric(self) -> list[str]:
        return numeric_columns(self.model)

    def _usual_step(self) -> float:
        return recorded_play(self.model, (self.model.maps or [""])[0]).tick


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
    time_unit: TimeUnit = None


class OneActing(Acting):
    handle: Text


class ManyActing(Arguments):
    bots: list[OneActing] = Field(max_length=limits.LIVE_OBJECTS_A_CONNECTION)


class Going(Arguments):
    goal: Row | None


class Acted(Result):
    action: dict[str, Any]
    arrived: bool


class ManyActed(Result):
    actions: list[dict[str, Any]] = Field(
        description="For each bot in turn: action and arrived, or else error and status."
    )


async def spawn(context: Context, arguments: Spawning) -> Answer:
    """Make a bot for one life."""
    served: ServedBots = context.subject
    await served.gateway.refresh()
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
    served: ServedBots = context.served
    return served.act(context.subject, arguments)


async def act_many(context: Context, arguments: ManyActing) -> Answer:
    """`act` for many bots in one message. One that fails does not stop the others."""
    actions = []
    for count, acting in enumerate(arguments.bots, 1):
        try:
            kept = context.service.live.get(acting.handle, context.asker)
            if not isinstance(kept.thing, Bot):
                raise RefusedError(404, f"handle: {acting.handle!r} is not a bot's")
            actions.append(kept.served.act(kept.thing, acting))
        except PlayprintError as error:
            status, words = status_and_message(error)
            context.service.metrics.refused("act_many", status, words)
            actions.append({"error": words, "status": status})
        if not count % _BOTS_A_TURN:
            await asyncio.sleep(0)
    return {"actions": actions}


async def go_to(context: Context, arguments: Going) -> Answer:
    """Give a bot a new goal, or none."""
    context.subject.go_to(arguments.goal)
    return {}


CALLS = (
    Call(("record",), "POST /v1/models/{model}/tracks", ServedBots, record, Recorded),
    Call(("spawn",), "POST /v1/models/{model}/bots", ServedBots, spawn, Handle),
    Call(("act",), "POST /v1/live/{handle}/actions", Bot, act, Acted),
    Call(("act_many",), "POST /v1/actions", None, act_many, ManyActed),
    Call(("go_to",), "POST /v1/live/{handle}/goals", Bot, go_to),
)
