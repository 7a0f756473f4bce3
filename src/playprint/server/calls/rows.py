"""The calls on rows of a table that several jobs share: to record them, and to answer them."""

from collections.abc import Callable
from typing import Any

import polars as pl

from playprint.server.call import Context
from playprint.server.exporting import as_frame
from playprint.server.schemas import Answer, Arguments, Recording, Result, Rows
from playprint.server.served import Served
from playprint.server.store import Record


class Recorded(Result):
    duplicate: bool


class Asking(Arguments):
    rows: Rows


async def record(context: Context, arguments: Recording) -> Answer:
    """Keep rows of telemetry in a player's profile, for a later fit. An id counts once."""
    served: Served[Any] = context.subject

    def keep() -> bool:
        body = {"rows": served.checked(arguments)}
        return served.store.add(
            Record(arguments.player, served.name, served.records, arguments.id, body)
        )

    return {"duplicate": not await context.service.in_turn(keep)}


async def answer_rows(
    context: Context, verb: Callable[[pl.DataFrame], pl.DataFrame], rows: list[Any]
) -> Answer:
    return {"rows": await context.service.in_turn(lambda: verb(as_frame(rows)).to_dicts())}
