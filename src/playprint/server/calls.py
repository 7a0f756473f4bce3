"""What a call is. Each is declared once, and then serves as a route and on the WebSocket."""

import unicodedata
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
)

from playprint.errors import collected_warnings
from playprint.server import limits
from playprint.server.refusal import in_callers_words

if TYPE_CHECKING:
    from playprint.server.service import Service

_MOST_WARNINGS = 10

Name = Annotated[
    str,
    Field(strict=True, min_length=1, max_length=limits.NAME_LENGTH),
    AfterValidator(lambda name: unicodedata.normalize("NFC", name)),
]
Number = Annotated[float, Field(strict=True, ge=-1e15, le=1e15)]
Seed = Annotated[int, Field(ge=0, le=2**63)]
Text = Annotated[StrictStr, Field(max_length=limits.NAME_LENGTH)]
Value = StrictBool | Annotated[StrictInt, Field(ge=-(2**64), le=2**64)] | StrictFloat | Text | None
Row = Annotated[dict[Name, Value], Field(max_length=limits.FIELDS)]
Rows = Annotated[list[Row], Field(min_length=1, max_length=limits.ROWS)]
Answer = dict[str, Any]


class Arguments(BaseModel):
    """The base of all arguments. A field that is not known is refused, as it is likely a slip."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Result(BaseModel):
    """The base of all results. They describe the routes; the calls themselves return dicts."""

    warnings: list[str] = Field([], description="What was left out or repaired, if anything.")


class Table(Result):
    rows: list[dict[str, Any]]


class Handle(Result):
    handle: str


@dataclass(frozen=True)
class Context:
    """Who is calling, and on what.

    `subject` is the served model, the live object, or the player's name that the call's route
    names. `owner` stands for the WebSocket, and is None over HTTP.
    """

    service: "Service"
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
        with collected_warnings() as warnings:
            result = await self.run(context, arguments)
        told = [in_callers_words(each) for each in warnings[:_MOST_WARNINGS]]
        return result | {"warnings": told} if told else result
