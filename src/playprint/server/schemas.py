"""The types of the calls' arguments and results, with their limits."""

import unicodedata
from typing import Annotated, Any, Literal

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

from playprint.server import limits

RawName = Annotated[str, Field(strict=True, min_length=1, max_length=limits.NAME_LENGTH)]
"""For names that the model composes itself, and that come by the dozen."""
Name = Annotated[RawName, AfterValidator(lambda name: unicodedata.normalize("NFC", name))]
Number = Annotated[float, Field(strict=True, ge=-1e15, le=1e15)]
Seed = Annotated[int, Field(ge=0, le=2**63)]
Text = Annotated[StrictStr, Field(max_length=limits.NAME_LENGTH)]
Value = StrictBool | Annotated[StrictInt, Field(ge=-(2**64), le=2**64)] | StrictFloat | Text | None
Row = Annotated[dict[Name, Value], Field(max_length=limits.FIELDS)]
Rows = Annotated[list[Row], Field(min_length=1, max_length=limits.ROWS)]
TimeUnit = Annotated[
    Literal["s", "ms", "us", "100ns", "ns", "days"] | Annotated[Number, Field(ge=1e-6)] | None,
    Field(description="Of this call's times: a unit, or a tick rate. By default the model's."),
]
Answer = dict[str, Any]


class Arguments(BaseModel):
    """The base of all arguments. A field that is not known is refused, as it is likely a slip."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Recording(Arguments):
    player: Name
    id: Name
    rows: Rows
    time_unit: TimeUnit = None


class Result(BaseModel):
    """The base of all results. They describe the routes; the calls themselves return dicts."""

    warnings: list[str] = Field([], description="What was left out or repaired, if anything.")


class Table(Result):
    rows: list[dict[str, Any]]


class Learned(Result):
    learned: bool = Field(
        description="False for a duplicate, and for a stroke that goes nowhere or is wrongly timed."
    )
    duplicate: bool


class Identity(Result):
    player: str | None
    probability: float | None


class Handle(Result):
    handle: str
