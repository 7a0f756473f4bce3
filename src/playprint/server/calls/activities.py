"""Activities on the server."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

import polars as pl
from pydantic import Field

from playprint.activities.interface import inputs_of
from playprint.activities.model import ActivityModel
from playprint.activities.session import Watch
from playprint.errors import InputError
from playprint.model import clock_of, roles_of
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.rows import Asking, Recorded, answer_rows, record
from playprint.server.exporting import as_frame
from playprint.server.schemas import Answer, Arguments, Handle, Name, Number, Result, Row, Table
from playprint.server.served import Served
from playprint.tables import Source, read_episodes


class ServedActivities(Served[ActivityModel]):
    records, id_column, reader = "episode", "episode", read_episodes

    def warm(self) -> None:
        model, inputs = self.model, inputs_of(self.model)
        ticks = [step * inputs.tick * clock_of(model).per_second for step in range(12)]
        if inputs.channels is not None:
            sample = dict.fromkeys(inputs.channels)
            rows = [{"episode": "0", "t": t, **sample} for t in ticks]
        else:
            sample = dict.fromkeys(inputs.fluents[:2], True)
            rows = [{"episode": "0", "fluent": f, "start": 0, "end": ticks[-1]} for f in sample]
        table = self.episodes(as_frame(rows))
        model.predict(table)
        if inputs.can_watch:
            watch = model.watch()
            for t in ticks:
                watch.observe(t, sample)
            model.segment(table)
        if inputs.can_infer:
            model.infer(table)

    def episodes(self, rows: pl.DataFrame) -> Source:
        """Rows as a checked table, unless they span so long that other calls would have to wait."""
        table = read_episodes(rows, roles=roles_of(self.model))
        first, last = ("t", "t") if table.kind == "series" else ("start", "end")
        spans = table.frame.group_by(table.keys).agg(end=pl.max(last) - pl.min(first))
        seconds, most = float(spans["end"].sum()), limits.STEPS * inputs_of(self.model).step
        if seconds > most:
            raise InputError(
                f"rows: the episodes span {seconds:,.0f} s, beyond this model's limit of "
                f"{most:,.0f} s a call; check the unit of time, or send fewer at once"
            )
        return table


class Watching(Arguments):
    player: Name | None = Field(None, description="The watch ends if this player is erased.")


class Sample(Arguments):
    t: Number
    channels: Row | Annotated[list[Name], Field(max_length=limits.FIELDS)]


class Recognition(Result):
    label: str
    probability: float
    probabilities: dict[str, float]


async def _answer(
    context: Context, verb: Callable[[Source], pl.DataFrame], rows: list[Any]
) -> Answer:
    return await answer_rows(context, lambda frame: verb(context.subject.episodes(frame)), rows)


async def predict(context: Context, arguments: Asking) -> Answer:
    """The likeliest activity of each episode."""
    return await _answer(context, context.subject.model.predict, arguments.rows)


async def infer(context: Context, arguments: Asking) -> Answer:
    """When each hidden fluent held."""
    return await _answer(context, context.subject.model.infer, arguments.rows)


async def segment(context: Context, arguments: Asking) -> Answer:
    """Long recordings, cut into activities."""
    return await _answer(context, context.subject.model.segment, arguments.rows)


async def watch(context: Context, arguments: Watching) -> Answer:
    """Begin to follow one player."""
    return context.keep(context.subject.model.watch(), arguments.player)


async def observe(context: Context, arguments: Sample) -> Answer:
    """Give a watch one sample, and learn what is going on now."""
    return asdict(context.subject.observe(arguments.t, arguments.channels))


_ON = ServedActivities
CALLS = (
    Call(("record",), "POST /v1/models/{model}/episodes", _ON, record, Recorded),
    Call(("predict",), "POST /v1/models/{model}/labels", _ON, predict, Table),
    Call(("infer",), "POST /v1/models/{model}/fluents", _ON, infer, Table),
    Call(("segment",), "POST /v1/models/{model}/segments", _ON, segment, Table),
    Call(("watch",), "POST /v1/models/{model}/watches", _ON, watch, Handle),
    Call(("observe",), "POST /v1/live/{handle}/samples", Watch, observe, Recognition),
)
