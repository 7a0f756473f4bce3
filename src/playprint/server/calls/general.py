"""The calls that belong to no one job: the server's health, and players' profiles."""

import asyncio
from typing import Any, Literal

from pydantic import ConfigDict, Field

import playprint
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.refusal import RefusedError
from playprint.server.schemas import Answer, Arguments, Result, Text
from playprint.server.state.served import Served
from playprint.server.store import players, records


class Health(Result):
    status: str
    version: str
    models: dict[str, str] = Field(description="Each model's name, with its kind.")
    store: Literal["ok", "unreachable"]


class Summary(Result):
    model_config = ConfigDict(extra="allow")
    kind: str


class Profile(Result):
    player: str
    strokes: int
    decisions: int
    episodes: int
    tracks: int
    matches: int


class Paging(Arguments):
    search: Text = Field("", description="A part of the name.")
    after: Text = Field("", description="The `next` of the page before.")
    limit: int = Field(100, ge=1, le=limits.PLAYERS_A_PAGE)


class ListedPlayer(Profile):
    models: list[str]


class Players(Result):
    players: list[ListedPlayer]
    next: str | None = Field(description="Null on the last page.")


class Export(Result):
    player: str
    records: list[dict[str, Any]] = Field(
        description="Each has model, kind, id, and what was sent."
    )


class Erased(Result):
    erased: int
    in_base_models: list[str] = Field(description="Model files that were fitted on this player.")


async def health(context: Context, arguments: Arguments) -> Answer:
    """The server answers once it is ready, also while it is full or its store is away."""
    service = context.service
    models = {name: served.model.kind for name, served in service.models.items()}
    store = "unreachable" if service.gateway.fault else "ok"
    return {"status": "ok", "version": playprint.__version__, "models": models, "store": store}


async def ping(context: Context, arguments: Arguments) -> Answer:
    return {}


async def summary(context: Context, arguments: Arguments) -> Answer:
    """What a model holds, with all that players have taught it."""
    served: Served[Any] = context.subject
    return await served.summary()


async def list_players(context: Context, arguments: Paging) -> Answer:
    """The players of whom anything is kept, in the order of their names' code points."""
    asked = arguments.search, arguments.after, arguments.limit + 1
    found = await asyncio.to_thread(players.page, context.service.store, *asked)
    page = found[: arguments.limit]
    return {"players": page, "next": page[-1]["player"] if len(found) > len(page) else None}


async def player(context: Context, arguments: Arguments) -> Answer:
    """How much is kept of a player. One who was never seen has nothing."""
    counts = await asyncio.to_thread(players.counts, context.service.store, context.subject)
    return {"player": context.subject, **counts}


async def export(context: Context, arguments: Arguments) -> Answer:
    """All that is kept of a player."""
    store, name = context.service.store, context.subject

    def gather() -> list[dict[str, Any]]:
        if records.size(store, name) > limits.EXPORT_BYTES:
            raise RefusedError(
                413,
                f"player: the profile is over the limit of {limits.EXPORT_BYTES:,} bytes a call; "
                "use the command playprint export --player",
            )
        own = records.every(store, name)
        return [{"model": r.model, "kind": r.kind, "id": r.id, **r.body} for r in own]

    return {"player": name, "records": await context.service.in_turn(gather)}


async def erase(context: Context, arguments: Arguments) -> Answer:
    """Erase all that is kept of a player, on disk and in memory. Model files are not changed."""
    erased, in_base = await context.service.erase(context.subject)
    return {"erased": erased, "in_base_models": in_base}


async def close(context: Context, arguments: Arguments) -> Answer:
    """End a ghost, a bot, a watch, or a game that is not to be learned."""
    context.service.live.close(context.handle)
    return {}


CALLS = (
    Call(("health",), "GET /v1/health", None, health, Health),
    Call(("ping",), None, None, ping),
    Call(("summary",), "GET /v1/models/{model}", Served, summary, Summary),
    Call(("players",), "GET /v1/players", None, list_players, Players, of_others=True),
    Call(("player",), "GET /v1/players/{player:path}", str, player, Profile),
    Call(("export",), "GET /v1/exports/{player:path}", str, export, Export),
    Call(("erase",), "DELETE /v1/players/{player:path}", str, erase, Erased),
    Call(("close",), "DELETE /v1/live/{handle}", object, close),
)
