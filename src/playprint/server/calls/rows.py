"""The calls on rows of a table that several jobs share: to record them, and to answer them."""

from collections.abc import Callable
from typing import Any

import polars as pl

from playprint.server.call import Context
from playprint.server.frames import as_frame
from playprint.server.schemas import Answer, Arguments, Recording, Result, Rows, TimeUnit
from playprint.server.served import Served
from playprint.server.store import Record


class Recorded(Result):
    duplicate: bool


class Asking(Arguments):
    rows: Rows
    time_unit: TimeUnit = None


async def record(context: Context, arguments: Recording) -> Answer:
    """Keep rows of telemetry in a player's profile, for a later fit. An id counts once."""
    served: Served[Any] = context.subject
    async with served.gateway.turn(arguments.player):
        body, table = await context.service.in_turn(lambda: served.checked(arguments))
        if context.caller:
            names = table.frame["player"].unique().to_list()
            # A match has both sides' rows.
            own = table.kind == "matches" and arguments.player in names
            for name in () if own else names:
                context.caller.check_player("rows", name)
        kept = Record(arguments.player, served.name, served.records, arguments.id, body)
        return {"duplicate": await served.gateway.add(kept) is None}


async def answer_rows(
    context: Context, verb: Callable[[pl.DataFrame], pl.DataFrame], rows: list[Any]
) -> Answer:
    return {"rows": await context.service.in_turn(lambda: verb(as_frame(rows)).to_dicts())}
