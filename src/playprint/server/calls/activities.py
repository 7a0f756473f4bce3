"""Activities on the server."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import polars as pl
from pydantic import Field

from playprint.activities.interface import inputs_of, numeric_channels
from playprint.activities.model import ActivityModel
from playprint.activities.session import Watch
from playprint.errors import InputError
from playprint.model import clock_of, roles_of
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.rows import Asking, Recorded, answer_rows, record
from playprint.server.frames import as_frame
from playprint.server.schemas import (
    Answer,
    Arguments,
    Handle,
    Name,
    Number,
    Result,
    Row,
    Table,
    TimeUnit,
)
from playprint.server.state.served import Served
from playprint.server.store.layouts import Unit
from playprint.tables import Source, read_episodes
from playprint.tables import Table as CheckedTable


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

    def episodes(self, rows: pl.DataFrame, unit: Unit | None = None) -> Source:
        """Rows as a checked table, unless they span so long that other calls would have to wait."""
        table = read_episodes(rows, roles=roles_of(self.model), time_unit=unit)
        first, last = ("t", "t") if table.kind == "series" else ("start", "end")
        spans = table.frame.group_by(table.keys).agg(end=pl.max(last) - pl.min(first))
        seconds, most = float(spans["end"].sum()), limits.STEPS * inputs_of(self.model).step
        if seconds > most:
            raise InputError(
                f"rows: the episodes span {seconds:,.0f} s, beyond this model's limit of "
                f"{most:,.0f} s a call; check the unit of time, or send fewer at once"
            )
        return table

    def _numeric(self) -> list[str]:
        return numeric_channels(self.model)

    def _usual_step(self) -> float | None:
        inputs = inputs_of(self.model)
        return None if inputs.channels is None else inputs.tick

    def _check(self, table: CheckedTable) -> None:
        kind = "intervals" if inputs_of(self.model).channels is None else "series"
        if table.kind != kind:
            raise InputError(f"rows: they are {table.kind}, but the model takes {kind}")
        super()._check(table)


class Watching(Arguments):
    player: Name | None = Field(None, description="The watch ends if this player is erased.")


class Sample(Arguments):
    t: Number
    channels: Row | Annotated[list[Name], Field(max_length=limits.FIELDS)]
    time_unit: TimeUnit = None


class Recognition(Result):
    label: str
    probability: float
    probabilities: dict[str, float]


async def _answer(
    context: Context, verb: Callable[[Source], pl.DataFrame], asking: Asking
) -> Answer:
    read = partial(context.subject.episodes, unit=asking.time_unit)
    return await answer_rows(context, lambda frame: verb(read(frame)), asking.rows)


async def predict(context: Context, arguments: Asking) -> Answer:
    """The likeliest activity of each episode."""
    return await _answer(context, context.subject.model.predict, arguments)


async def infer(context: Context, arguments: Asking) -> Answer:
    """When each hidden fluent held."""
    return await _answer(context, context.subject.model.infer, arguments)


async def segment(context: Context, arguments: Asking) -> Answer:
    """Long recordings, cut into activities."""
    return await _answer(context, context.subject.model.segment, arguments)


async def watch(context: Context, arguments: Watching) -> Answer:
    """Begin to follow one player."""
    await context.service.gateway.refresh()
    return context.keep(context.subject.model.watch(), arguments.player)


async def observe(context: Context, arguments: Sample) -> Answer:
    """Give a watch one sample, and learn what is going on now."""
    t = context.served.in_own_unit(arguments.t, arguments.time_unit)
    return dict(vars(context.subject.observe(t, arguments.channels)))


_ON = ServedActivities
CALLS = (
    Call(("record",), "POST /v1/models/{model}/episodes", _ON, record, Recorded),
    Call(("predict",), "POST /v1/models/{model}/labels", _ON, predict, Table),
    Call(("infer",), "POST /v1/models/{model}/fluents", _ON, infer, Table),
    Call(("segment",), "POST /v1/models/{model}/segments", _ON, segment, Table),
    Call(("watch",), "POST /v1/models/{model}/watches", _ON, watch, Handle),
    Call(("observe",), "POST /v1/live/{handle}/samples", Watch, observe, Recognition),
)
