"""The calls that belong to no one job: the server's health, and players' profiles."""

import asyncio
from typing import Any

from pydantic import ConfigDict, Field

import playprint
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.refusal import RefusedError
from playprint.server.schemas import Answer, Arguments, Result
from playprint.server.served import Served


class Health(Result):
    status: str
    version: str
    models: dict[str, str] = Field(description="Each model's name, with its kind.")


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


class Export(Result):
    player: str
    records: list[dict[str, Any]] = Field(
        description="Each has model, kind, id, and what was sent."
    )


class Erased(Result):
    erased: int
    in_base_models: list[str] = Field(description="Model files that were fitted on this player.")


async def health(context: Context, arguments: Arguments) -> Answer:
    """The server answers only once it is ready."""
    models = {name: served.model.kind for name, served in context.service.models.items()}
    return {"status": "ok", "version": playprint.__version__, "models": models}


async def ping(context: Context, arguments: Arguments) -> Answer:
    return {}


async def summary(context: Context, arguments: Arguments) -> Answer:
    """What a model holds."""
    return dict(context.subject.model.summary())


async def player(context: Context, arguments: Arguments) -> Answer:
    """How much is kept of a player. One who was never seen has nothing."""
    counts = await asyncio.to_thread(context.service.store.counts, context.subject)
    return {"player": context.subject, **counts}


async def export(context: Context, arguments: Arguments) -> Answer:
    """All that is kept of a player."""

    def gather() -> list[dict[str, Any]]:
        if context.service.store.size(context.subject) > limits.EXPORT_BYTES:
            raise RefusedError(
                413,
                f"player: the profile is over the limit of {limits.EXPORT_BYTES:,} bytes a call; "
                "use the command playprint export --player",
            )
        records = context.service.store.records(context.subject)
        return [{"model": r.model, "kind": r.kind, "id": r.id, **r.body} for r in records]

    return {"player": context.subject, "records": await context.service.in_turn(gather)}


async def erase(context: Context, arguments: Arguments) -> Answer:
    """Erase all that is kept of a player, on disk and in memory. Model files are not changed."""
    service, name = context.service, context.subject
    in_base = [each.name for each in service.models.values() if each.base_knows(name)]
    service.live.erase(name)
    # What came before this call may still wait to be stored, and must not outlast it.
    for served in service.models.values():
        await served.settle(name)
    erased = await service.in_turn(lambda: service.store.erase(name, remember=bool(in_base)))
    for served in service.models.values():
        await served.erase(name)
    # A ghost that was waiting for the profile to load has a copy of it by now.
    service.live.erase(name)
    return {"erased": erased, "in_base_models": in_base}


async def close(context: Context, arguments: Arguments) -> Answer:
    """End a ghost, a bot, a watch, or a game that is not to be learned."""
    context.service.live.close(context.handle)
    return {}


CALLS = (
    Call(("health",), "GET /v1/health", None, health, Health),
    Call(("ping",), None, None, ping),
    Call(("summary",), "GET /v1/models/{model}", Served, summary, Summary),
    Call(("player",), "GET /v1/players/{player:path}", str, player, Profile),
    Call(("export",), "GET /v1/exports/{player:path}", str, export, Export),
    Call(("erase",), "DELETE /v1/players/{player:path}", str, erase, Erased),
    Call(("close",), "DELETE /v1/live/{handle}", object, close),
)
