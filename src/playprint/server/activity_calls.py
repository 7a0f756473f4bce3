"""Activities on the server."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from playprint.activities.model import ActivityModel
from playprint.activities.watch import Watch
from playprint.server import limits
from playprint.server.calls import (
    Answer,
    Arguments,
    Call,
    Context,
    Handle,
    Name,
    Number,
    Result,
    Row,
    Table,
)
from playprint.server.exporting import as_frame
from playprint.server.served import Asking, Recorded, Served, answer_rows, record
from playprint.tables import read_episodes


class ServedActivities(Served[ActivityModel]):
    records, id_column, reader = "episode", "episode", read_episodes

    def warm(self) -> None:
        model, intake = self.model, self.model._fitted.intake
        ticks = [step * intake.tick * model._clock.per_second for step in range(12)]
        if intake.sensor:
            sample = dict.fromkeys(intake.sensor.channels.names)
            rows = [{"episode": "0", "t": t, **sample} for t in ticks]
        else:
            sample = dict.fromkeys(intake.seen[:2], True)
            rows = [{"episode": "0", "fluent": f, "start": 0, "end": ticks[-1]} for f in sample]
        watch = model.watch()
        for t in ticks:
            watch.observe(t, sample)
        for verb in (model.predict, model.segment, *[model.infer] * bool(intake.hidden)):
            verb(as_frame(rows))


class Watching(Arguments):
    player: Name | None = Field(None, description="The watch ends if this player is erased.")


class Sample(Arguments):
    t: Number
    channels: Row | Annotated[list[Name], Field(max_length=limits.FIELDS)]


class Recognition(Result):
    label: str
    probability: float
    probabilities: dict[str, float]


async def predict(context: Context, arguments: Asking) -> Answer:
    """The likeliest activity of each episode."""
    return await answer_rows(context, context.subject.model.predict, arguments.rows)


async def infer(context: Context, arguments: Asking) -> Answer:
    """When each hidden fluent held."""
    return await answer_rows(context, context.subject.model.infer, arguments.rows)


async def segment(context: Context, arguments: Asking) -> Answer:
    """Long recordings, cut into activities."""
    return await answer_rows(context, context.subject.model.segment, arguments.rows)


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
