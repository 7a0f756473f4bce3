"""Trajectories on the server: profiles that are learned stroke by stroke, and kept."""

import asyncio
from typing import Annotated, Literal

import numpy as np
import polars as pl
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.carrying import Body, for_columns
from playprint.server.schemas import (
    Answer,
    Arguments,
    Identity,
    Learned,
    Name,
    Number,
    RawName,
    Result,
    Row,
    Seed,
    TimeUnit,
)
from playprint.server.state import population
from playprint.server.state.gateway import Gateway
from playprint.server.state.model_files import Loaded
from playprint.server.state.profiles import Learning, ServedProfiles
from playprint.server.store.layouts import Unit
from playprint.server.time_units import likely_unit
from playprint.single_calls import under_our_names
from playprint.trajectories import interface
from playprint.trajectories.model import TrajectoryModel

_SNAPSHOT_EVERY = 50  # strokes, which take about 15 ms to learn again

Place = tuple[Number, Number]
Points = Annotated[
    list[tuple[Number, Number, Number]], Field(min_length=1, max_length=limits.POINTS)
]
Thing = Annotated[
    tuple[RawName, Number, Number] | tuple[RawName, Number, Number, Number | None],
    Field(union_mode="left_to_right"),
]
Objects = Annotated[list[Thing], Field(max_length=limits.OBJECTS)]
Kinds = Annotated[list[Name], Field(max_length=limits.OBJECTS)]
Margins = Annotated[dict[Name, Number], Field(max_length=limits.OBJECTS)]


class Stroke(Arguments):
    player: Name
    id: Name
    points: Points = Field(description="Rows of [t, x, y].")
    objects: Objects | None = Field(
        None, description="Rows of [kind, x, y] or [kind, x, y, radius]."
    )
    context: Row | None = None
    time_unit: TimeUnit = None


class Query(Arguments):
    player: Name | None = None
    start: Place
    goal: Place
    objects: Objects | None = Field(
        None, description="Rows of [kind, x, y] or [kind, x, y, radius]."
    )
    context: Row | None = None
    sample: bool = False
    seed: Seed | None = None
    never_touch: Margins | Kinds | Name | None = Field(
        None, description="Kinds of object, or for each the distance to keep from its edges."
    )
    bounds: tuple[Number, Number, Number, Number] | None = Field(
        None, description="The box to keep within: least x and y, then greatest x and y."
    )
    time_unit: TimeUnit = None


class Player(Arguments):
    player: Name


class StyleQuery(Player):
    context: Row | None = Field(None, description="For the reactions. By default the average.")


class Strokes(Arguments):
    strokes: Annotated[list[Points], Field(min_length=1, max_length=limits.STROKES)]
    time_unit: TimeUnit = None


class ServedTrajectories(ServedProfiles[TrajectoryModel]):
    learns, profile_layout = "stroke", interface.Profile
    snapshot_every, replayed = _SNAPSHOT_EVERY, limits.REPLAYED_STROKES

    def __init__(self, loaded: Loaded[TrajectoryModel], gateway: Gateway) -> None:
        super().__init__(loaded, gateway)
        self._as_fitted, self._pace = self.model.summary(), interface.usual_pace(self.model)
        self._context = interface.context_columns(self.model)
        # Of the model file's players, so that no style depends on who happens to be in memory.
        self._median_player = interface.median_player_of(self.model)

    def warm(self) -> None:
        interface.warm_up(self.model)

    async def summary(self) -> Answer:
        players, strokes = await population.count(self, lambda profile: profile.embedding.strokes)
        return self._as_fitted | {"players": players, "strokes": strokes}

    def brief_of(self, profile: interface.Profile) -> interface.PlayerEmbedding:
        return profile.embedding

    async def learn(self, stroke: Stroke) -> Answer:
        if (unit := self._unit_of(stroke.points, stroke.time_unit)) is None:
            warn("the stroke was not learned")
            return {"learned": False, "duplicate": False}
        sent = {"points": stroke.points, "objects": stroke.objects, "context": stroke.context}
        body = {name: value for name, value in sent.items() if value is not None}
        return await self.learn_record(stroke.player, stroke.id, body | {"time_unit": unit})

    async def predict(self, query: Query) -> Floats:
        await self.ready(query.player)
        asked = dict(vars(query))
        unit = asked.pop("time_unit")
        if not query.never_touch and query.bounds is None:
            points = self.model.predict_one(**asked)
        else:
            # The search for a way can be long. It holds neither the event loop nor the model's
            # lock, and Starlette's threads are not those that read the store.
            apart = interface.detached(self.model, query.player)
            points = await run_in_threadpool(apart.predict_one, **asked)
        if unit not in (None, self.unit):
            points[:, 0] /= self.in_own_unit(1, unit)
        return points

    def identify(self, asked: Strokes) -> Answer:
        rows = []
        for number, points in enumerate(asked.strokes):
            factor = self.in_own_unit(1, self._unit_of(points, asked.time_unit) or asked.time_unit)
            first = points[0][0]
            rows += [(number, (t - first) * factor, x, y) for t, x, y in points]
        frame = pl.DataFrame(rows, ["stroke", "t", "x", "y"], orient="row")
        scores = interface.identity_scores(self.model, frame)
        return population.best_match(self, interface.PlayerEmbedding, scores)

    async def style(self, player: str, context: Row | None = None) -> Answer:
        async with self.gateway.turn(player):
            await self.load(player)
            if not interface.has_profile(self.model, player):
                return {
                    "strokes": 0,
                    "description": "too few strokes",
                    "traits": {},
                    "reactions": [],
                }
            reactions = interface.reactions_of(self.model, [player], context).drop("player")
            probed = {player: await self._sidesteps(player)}
            table = interface.styles_of(self.model, [player], probed, self._median_player)
        traits = table.drop("player").row(0, named=True)
        summary = {name: traits.pop(name) for name in ("strokes", "description")}
        return summary | {"traits": traits, "reactions": reactions.to_dicts()}

    async def _sidesteps(self, player: str) -> list[float]:
        """Each kind of object takes dozens of predictions, so other calls get in between."""
        found = []
        for sidestep in interface.sidesteps(self.model, player):
            found.append(sidestep)
            await asyncio.sleep(0)
        return found

    def _unit_of(
        self, points: Points, stated: Unit | None, unit: Unit | None = None
    ) -> Unit | None:
        duration = points[-1][0] - points[0][0]
        times, unit = (duration, duration / max(len(points) - 1, 1)), stated or unit or self.unit
        return likely_unit(unit, times, self._pace, stated=bool(stated), what="a stroke takes")

    def _prepare(self, player: str, body: Body) -> Learning:
        points = body["points"]
        if body["time_unit"] != self.unit:
            points = np.array(points, dtype=np.float64)
            points[:, 0] = (points[:, 0] - points[0, 0]) * self.in_own_unit(1, body["time_unit"])
        return interface.prepare_learning(
            self.model, player, points, body.get("objects"), body.get("context")
        )

    def _carried_over(self, body: Body) -> tuple[Body, list[str]]:
        unit = body.get("time_unit") or self._unit_of(body["points"], None, self.layout.first_unit)
        if unit is None:
            raise InputError("a stroke's times fit no unit of time")
        sent = under_our_names(body.get("context", {}), self.layout.roles.columns)
        context, left_out = for_columns(sent, self._context)
        return body | {"context": context, "time_unit": unit}, left_out


class Prediction(Result):
    points: list[list[float]] = Field(description="50 rows of [t, x, y].")


class Reaction(BaseModel):
    kind: str
    reaction: Literal["avoids", "seeks", "follows", "ignores"]
    distance: float | None = Field(description="From an object's edge. Null if it is ignored.")


class Style(Result):
    strokes: int
    description: str
    traits: dict[str, float | None]
    reactions: list[Reaction]


async def learn(context: Context, arguments: Stroke) -> Answer:
    """Keep one stroke, and learn it. An id counts once."""
    served: ServedTrajectories = context.subject
    return await served.learn(arguments)


async def predict(context: Context, arguments: Query) -> Answer:
    """The path that a player would take. An unknown player gets the population's.

    If no path meets `never_touch` and `bounds`, the answer is 422, "there is no path ...".
    """
    return {"points": (await context.subject.predict(arguments)).tolist()}


async def style(context: Context, arguments: StyleQuery) -> Answer:
    """A player's typical stroke, what sets it apart, and what they avoid, seek and follow."""
    served: ServedTrajectories = context.subject
    return await served.style(arguments.player, arguments.context)


async def identify(context: Context, arguments: Strokes) -> Answer:
    """Who drew these strokes, among the model file's players and all stored ones."""
    served: ServedTrajectories = context.subject
    await population.bring_up_to_date(served)
    return await context.service.in_turn(lambda: served.identify(arguments))


_ON = ServedTrajectories
CALLS = (
    Call(("learn", "strokes"), "POST /v1/models/{model}/strokes", _ON, learn, Learned),
    Call(("predict", "paths"), "POST /v1/models/{model}/paths", _ON, predict, Prediction),
    Call(("style",), "POST /v1/models/{model}/styles", _ON, style, Style),
    Call(
        ("identify",), "POST /v1/models/{model}/identities", _ON, identify, Identity, of_others=True
    ),
)
