"""Trajectories on the server: profiles that are learned stroke by stroke, and kept."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from playprint.kernels import Floats
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.profiles import Identity, Learned, ServedProfiles
from playprint.server.calls.rows import answer_rows
from playprint.server.schemas import Answer, Arguments, Name, Number, Result, Row, Seed
from playprint.trajectories import interface
from playprint.trajectories.model import TrajectoryModel

Place = tuple[Number, Number]
Points = Annotated[
    list[tuple[Number, Number, Number]], Field(min_length=1, max_length=limits.POINTS)
]
Objects = Annotated[
    list[tuple[Name, Number, Number] | tuple[Name, Number, Number, Number | None]],
    Field(max_length=limits.OBJECTS),
]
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


class Player(Arguments):
    player: Name


class StyleQuery(Player):
    context: Row | None = Field(None, description="For the reactions. By default the average.")


class Strokes(Arguments):
    strokes: Annotated[list[Points], Field(min_length=1, max_length=limits.STROKES)]


class ServedTrajectories(ServedProfiles[TrajectoryModel]):
    records, replayed = "stroke", limits.REPLAYED_STROKES

    def warm(self) -> None:
        interface.warm_up(self.model)

    async def learn(self, stroke: Stroke) -> Answer:
        player, body = stroke.player, stroke.model_dump(exclude={"player", "id"}, exclude_none=True)

        def prepare() -> Callable[[], None] | None:
            return interface.prepare_learning(
                self.model, player, stroke.points, stroke.objects, stroke.context
            )

        return await self._learn(player, stroke.id, body, prepare)

    async def predict(self, query: Query) -> Floats:
        await self._load(query.player)
        if not query.never_touch and query.bounds is None:
            return self.model.predict_one(**vars(query))
        # The search for a way can be long. It holds neither the event loop nor the model's lock,
        # and Starlette's threads are not those that store strokes.
        apart = interface.detached(self.model, query.player)
        return await run_in_threadpool(apart.predict_one, **vars(query))

    async def style(self, player: str, context: Row | None = None) -> Answer:
        async with self._profile(player):
            if not interface.has_profile(self.model, player):
                return {
                    "strokes": 0,
                    "description": "too few strokes",
                    "traits": {},
                    "reactions": [],
                }
            reactions = interface.reactions_of(self.model, [player], context).drop("player")
            probed = {whose: await self._sidesteps(whose) for whose in (None, player)}
            table = interface.styles_of(self.model, [player], probed)
        traits = table.drop("player").row(0, named=True)
        summary = {name: traits.pop(name) for name in ("strokes", "description")}
        return summary | {"traits": traits, "reactions": reactions.to_dicts()}

    async def _sidesteps(self, player: str | None) -> list[float]:
        """Each kind of object takes dozens of predictions, so other calls get in between."""
        found = []
        for sidestep in interface.sidesteps(self.model, player):
            found.append(sidestep)
            await asyncio.sleep(0)
        return found

    def _relearn(self, player: str, body: dict[str, Any]) -> None:
        # A refitted model may know more context than was sent.
        context = dict.fromkeys(interface.context_names(self.model)) | body.get("context", {})
        self.model.learn_one(player=player, **body | {"context": context})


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
    """Who drew these strokes, among the base model's players and those who have been active."""
    rows = [
        {"stroke": number, **dict(zip("txy", point, strict=True))}
        for number, points in enumerate(arguments.strokes)
        for point in points
    ]
    found = await answer_rows(context, context.subject.model.identify, rows)
    return {name: found["rows"][0][name] for name in ("player", "probability")}


_ON = ServedTrajectories
CALLS = (
    Call(("learn", "strokes"), "POST /v1/models/{model}/strokes", _ON, learn, Learned),
    Call(("predict", "paths"), "POST /v1/models/{model}/paths", _ON, predict, Prediction),
    Call(("style",), "POST /v1/models/{model}/styles", _ON, style, Style),
    Call(("identify",), "POST /v1/models/{model}/identities", _ON, identify, Identity),
)
