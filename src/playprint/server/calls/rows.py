"""The calls on rows of a table that several jobs share: to record them, and to answer them."""

from collections.abc import Callable
from typing import Any

import polars as pl

from playprint.names import standard_name
from playprint.server.call import Context
from playprint.server.frames import as_frame
from playprint.server.schemas import Answer, Arguments, Recording, Result, Rows, TimeUnit
from playprint.server.state.served import Served
from playprint.server.store import Record
from playprint.server.tokens import Caller
from playprint.tables import Table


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
            _keep_to_own(context.caller, table, body)
        kept = Record(arguments.player, served.name, served.records, arguments.id, body)
        return {"duplicate": await served.gateway.add(kept) is None}


async def answer_rows(
    context: Context, verb: Callable[[pl.DataFrame], pl.DataFrame], rows: list[Any]
) -> Answer:
    return {"rows": await context.service.in_turn(lambda: verb(as_frame(rows)).to_dicts())}


def _keep_to_own(caller: Caller, table: Table, body: dict[str, Any]) -> None:
    """A match has both sides' rows. Its id gets the caller's name, so that it is no other's."""
    others = table.frame
    if table.kind == "matches":
        others = others.filter(~(pl.col("player") == caller.player).any().over("game"))
        game, prefix = standard_name(body["columns"].get("game", "game")), f"{caller.player}/"
        for row in body["rows"]:
            for name in row:
                if standard_name(name) == game and row[name] is not None:
                    row[name] = prefix + str(row[name]).removeprefix(prefix)
    for name in others["player"].unique():
        caller.check_player("rows", name)
