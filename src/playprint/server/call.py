"""What a call is. Each is declared once, and then serves as a route and on the WebSocket."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from playprint.errors import collected_warnings
from playprint.server.refusal import RefusedError
from playprint.server.schemas import Answer, Arguments, Name, Result
from playprint.server.state.served import Served
from playprint.server.state.service import Service
from playprint.server.state.sessions import Kept
from playprint.server.tokens import Caller

_MOST_WARNINGS = 10  # in one answer, to keep it small
_NAME: TypeAdapter[str] = TypeAdapter(Name)
_PLAYER_FIELDS = ("player", "opponent")


@dataclass(slots=True)
class Context:
    """Who is calling, and on what.

    `owner` stands for the WebSocket, and is None over HTTP. There is a `caller` if the token is a
    player's. `subject` is the served model, the live object, or the player's name that the call's
    route names. `served` is the model of the first two.
    """

    service: Service
    owner: object = None
    caller: Caller | None = None
    subject: Any = None
    served: Any = None
    handle: str = ""

    @property
    def asker(self) -> str | None:
        return self.caller.player if self.caller else None

    def keep(self, thing: object, player: str | None) -> Answer:
        """Keep a live object until it is closed, its connection ends, or its player is erased."""
        kept = Kept(thing, self.served, player, self.owner, self.asker)
        return {"handle": self.service.live.keep(kept)}


@dataclass(frozen=True)
class Call:
    """`run` takes a `Context` and an `Arguments`, and its docstring describes the route.

    `on` is the class of the served model or of the live object that the call is made on, `str`
    for a player, or None. `route` is as in "POST /v1/models/{model}/paths", or None for a call
    that only the WebSocket has. `names` are what it is called there. A call that tells
    `of_others` than the caller is closed to players' tokens.
    """

    names: tuple[str, ...]
    route: str | None
    on: type | None
    run: Callable[[Context, Any], Awaitable[Answer]]
    result: type[Result] = Result
    of_others: bool = False
    arguments: type[Arguments] = field(init=False)

    def __post_init__(self) -> None:
        vars(self)["arguments"] = list(get_type_hints(self.run).values())[1]

    async def answer(self, context: Context, arguments: Arguments) -> Answer:
        began = perf_counter()
        if context.caller:
            self._check_reach(context, context.caller, arguments)
        with collected_warnings() as warnings:
            result = await self.run(context, arguments)
        context.service.metrics.answered(self.names[0], perf_counter() - began)
        return result | {"warnings": warnings[:_MOST_WARNINGS]} if warnings else result

    def _check_reach(self, context: Context, caller: Caller, arguments: Arguments) -> None:
        if self.of_others:
            raise RefusedError(403, f"Authorization: {self.names[0]} needs the server's own token")
        if self.on is str:
            caller.check_player("player", context.subject)
        for name in _PLAYER_FIELDS:
            caller.check_player(name, vars(arguments).get(name))


def resolve(calls: Sequence[Call], given: dict[str, Any], context: Context) -> Call:
    """Of the calls that share a name, the one for the `given` model, handle or player.

    The context is told its subject.
    """
    on, service = calls[0].on, context.service
    if on is None:
        return calls[0]
    if on is str:
        context.subject = _player(given.get("player"))
        return calls[0]
    if issubclass(on, Served):
        what, context.subject = "model", service.model(given.get("model"))
        context.served = context.subject
    else:
        what, kept = "handle", service.live.get(given.get("handle"), context.asker)
        context.subject, context.served, context.handle = kept.thing, kept.served, given[what]
    for call in calls:
        if call.on and isinstance(context.subject, call.on):
            return call
    kind = f"is of {context.served.model.kind}, and " if what == "model" else ""
    raise RefusedError(404, f"{what}: {given[what]!r} {kind}has no call {calls[0].names[0]}")


def _player(name: object) -> str:
    try:
        return _NAME.validate_python(name)
    except ValidationError as error:
        raise RefusedError(422, f"player: {error.errors()[0]['msg']}") from None
