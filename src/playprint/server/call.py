"""What a call is. Each is declared once, and then serves as a route and on the WebSocket."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from playprint.errors import collected_warnings
from playprint.messages import Wording, using_wording
from playprint.server.refusal import RefusedError
from playprint.server.schemas import Answer, Arguments, Name, Result
from playprint.server.served import Served
from playprint.server.service import Service

_MOST_WARNINGS = 10  # in one answer, to keep it small
# A game sends `rows`, and has no use for the options of a command.
_CALLERS_WORDING = Wording(frame_name="rows", suggests_mapping=False)
_NAME: TypeAdapter[str] = TypeAdapter(Name)


@dataclass(frozen=True)
class Context:
    """Who is calling, and on what.

    `subject` is the served model, the live object, or the player's name that the call's route
    names. `owner` stands for the WebSocket, and is None over HTTP.
    """

    service: Service
    subject: Any = None
    owner: object = None
    handle: str = ""

    def keep(self, thing: object, player: str | None) -> Answer:
        """Keep a live object until it is closed, its connection ends, or its player is erased."""
        return {"handle": self.service.live.keep(thing, player, self.owner)}


@dataclass(frozen=True)
class Call:
    """`run` takes a `Context` and an `Arguments`, and its docstring describes the route.

    `on` is the class of the served model or of the live object that the call is made on, `str`
    for a player, or None. `route` is as in "POST /v1/models/{model}/paths", or None for a call
    that only the WebSocket has. `names` are what it is called there.
    """

    names: tuple[str, ...]
    route: str | None
    on: type | None
    run: Callable[[Context, Any], Awaitable[Answer]]
    result: type[Result] = Result

    def __post_init__(self) -> None:
        object.__setattr__(self, "_arguments", list(get_type_hints(self.run).values())[1])

    @property
    def arguments(self) -> type[Arguments]:
        arguments: type[Arguments] = vars(self)["_arguments"]
        return arguments

    async def answer(self, context: Context, arguments: Arguments) -> Answer:
        with collected_warnings() as warnings, using_wording(_CALLERS_WORDING):
            result = await self.run(context, arguments)
        return result | {"warnings": warnings[:_MOST_WARNINGS]} if warnings else result


def resolve(
    service: Service, calls: Sequence[Call], given: dict[str, Any], owner: object
) -> tuple[Call, Context]:
    """Of the calls that share a name, the one for the `given` model, handle or player."""
    if calls[0].on is None:
        return calls[0], Context(service, None, owner)
    if calls[0].on is str:
        return calls[0], Context(service, _player(given.get("player")), owner)
    if issubclass(calls[0].on, Served):
        subject, handle, what = service.model(given.get("model")), "", "model"
    else:
        subject, handle, what = service.live.get(given.get("handle")), given["handle"], "handle"
    for call in calls:
        if call.on and isinstance(subject, call.on):
            return call, Context(service, subject, owner, handle)
    kind = f"is of {subject.model.kind}, and " if what == "model" else ""
    raise RefusedError(404, f"{what}: {given[what]!r} {kind}has no call {calls[0].names[0]}")


def _player(name: object) -> str:
    try:
        return _NAME.validate_python(name)
    except ValidationError as error:
        raise RefusedError(422, f"player: {error.errors()[0]['msg']}") from None
