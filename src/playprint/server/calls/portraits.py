"""One player's style in one model, as the figures from which the console draws its pictures."""

import math
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field
from pydantic_core import from_json

from playprint.decisions import interface as decisions
from playprint.server.call import Call, Context
from playprint.server.calls.decisions import ServedDecisions
from playprint.server.calls.strategy import ServedStrategy
from playprint.server.calls.trajectories import Player, ServedTrajectories, Style
from playprint.server.carrying import Body
from playprint.server.schemas import Answer, Result
from playprint.server.state.served import Served
from playprint.server.store import Key, records
from playprint.single_calls import under_our_names
from playprint.trajectories import interface as trajectories
from playprint.trajectories.model import TrajectoryModel

_STROKES = 12  # More would hide each other in one picture.
_GAMES = 30  # that fit side by side on a phone
_RECORDINGS = 10  # of activities, which are only summed up
_SAMPLES = 8  # paths, which show how much a player varies
_BARS = 12  # actions, labels or fluents in one picture
_OBJECTS = 50  # in the scene of the sampled paths
_STROKE_POINTS = 100  # twice those of a predicted path
_TRACK_POINTS = 500  # about one for each pixel across the picture
_DIGITS = 5  # of a picture's width, to which places are rounded
_PARSED_BYTES = 3_000_000  # of records for one portrait: three of the largest

_Part = TypeVar("_Part")
_Row = dict[str, Any]
Line = list[tuple[float, float]]


class Compared(BaseModel):
    own: list[Line]
    population: list[Line]


class Paths(BaseModel):
    style: Style
    outward: Compared = Field(description="In eight directions from (0, 0), in typical lengths.")
    sampled: Compared = Field(description="For one stroke from training.")
    objects: list[tuple[float, float, float]] = Field(description="Its x, y and radius.")
    latest: list[Line] = Field(description="Recorded strokes, oldest first.")


class Share(BaseModel):
    action: str
    own: float
    population: float


class Habits(BaseModel):
    decisions: int
    description: str
    shares: list[Share] = Field(description="Of the commonest actions, in the same situations.")


class Games(BaseModel):
    outcomes: list[float] = Field(description="The player's own, oldest first: 1, 0 or 0.5.")
    win_rate: float | None = Field(description="That the AI was last asked to hold.")
    deficit: float | None = Field(description="The wins that the AI is short of it.")


class Track(BaseModel):
    episode: str | None
    map: str | None
    rows: int
    points: Line


class Recordings(BaseModel):
    recordings: int = Field(description="The latest, which are summed up here.")
    rows: int
    labels: list[tuple[str, int]] = Field(description="The commonest, each with its episodes.")
    fluents: list[tuple[str, int]] = Field(description="The commonest, each with its intervals.")
    channels: list[str]


class Portrait(Result):
    """It has the part that is named by `kind`. That is null if there is nothing to show."""

    player: str
    kind: str
    in_base_model: bool = Field(
        description="The file was fitted on this player, who is not erased."
    )
    trajectories: Paths | None = None
    decisions: Habits | None = None
    strategy: Games | None = None
    bots: Track | None = None
    activities: Recordings | None = None


async def portrait(context: Context, arguments: Player) -> Answer:
    """A player's style and latest records in one model, as figures to draw."""
    served: Served[Any] = context.subject
    player, kind = arguments.player, served.model.kind
    await served.gateway.refresh()
    part = await _PARTS[kind](context, served, player)
    in_base = player in served.in_base and player not in served.erased
    return {"player": player, "kind": kind, "in_base_model": in_base, kind: part}


async def _paths(context: Context, served: ServedTrajectories, player: str) -> Answer | None:
    style = await served.style(player)
    async with served.gateway.turn(player):
        await served.load(player)
        if not trajectories.has_profile(served.model, player):
            return None
        apart = trajectories.detached(served.model, player)

    def draw() -> Answer:
        strokes = _latest(served, player, ["stroke"], _STROKES, _stroke)
        return {"style": style, **_predicted(apart, player), "latest": strokes}

    return await context.service.in_turn(draw)


def _predicted(model: TrajectoryModel, player: str) -> Answer:
    outward, sampled = {}, {}
    # No caller can have the empty name, so it gets the population's paths.
    for whose, name in (("own", player), ("population", "")):
        paths = trajectories.sample_paths(model, name, _SAMPLES, np.random.default_rng(0))
        sampled[whose] = [_line(each[:, 1:]) for each in paths.samples]
        outward[whose] = [_line(each) for each in trajectories.outward_paths(model, name)]
    objects = np.nan_to_num(paths.situation.objects[:_OBJECTS, 1:]).tolist()
    return {"outward": outward, "sampled": sampled, "objects": objects}


def _stroke(body: Body) -> Line:
    return _line([point[1:] for point in _thinned(body["points"], _STROKE_POINTS)])


async def _habits(context: Context, served: ServedDecisions, player: str) -> Answer | None:
    async with served.gateway.turn(player):
        await served.load(player)
        compare = decisions.prepare_shares(served.model, player)
    if compare is None:
        return None
    found = await context.service.in_turn(compare)
    commonest = np.argsort(-np.maximum(found.own, found.usual), kind="stable")[:_BARS].tolist()
    own, usual = found.own.tolist(), found.usual.tolist()
    shares = [
        {"action": found.actions[at], "own": own[at], "population": usual[at]} for at in commonest
    ]
    return {"decisions": found.decisions, "description": found.description, "shares": shares}


async def _games(context: Context, served: ServedStrategy, player: str) -> Answer | None:
    async with served.gateway.turn(player):
        await served.load(player)
        profile = served.profiles.get(player)

    def read(body: Body) -> tuple[list[float], float | None]:
        if "outcome" in body:  # The server played this one, and the outcome is the AI's.
            return [1 - body["outcome"]], body["win_rate"]
        return _outcomes(_rows(served, body), player), None

    kinds = [served.learns, served.records]
    games = await context.service.in_turn(partial(_latest, served, player, kinds, _GAMES, read))
    if not games and profile is None:
        return None
    return {
        "outcomes": [outcome for outcomes, _ in games for outcome in outcomes][-_GAMES:],
        "win_rate": next((rate for _, rate in reversed(games) if rate is not None), None),
        "deficit": profile.deficit if profile else None,
    }


def _outcomes(rows: list[_Row], player: str) -> list[float]:
    """Of each recorded game that has the player and an outcome, which either side may state."""
    played = {row.get("game") for row in rows if _text(row.get("player")) == player}
    found = {}
    for row in rows:
        if row.get("game") in played and (outcome := _number(row.get("outcome"))) is not None:
            found[row.get("game")] = outcome if _text(row.get("player")) == player else 1 - outcome
    return list(found.values())


async def _track(context: Context, served: Served[Any], player: str) -> Answer | None:
    def read(body: Body) -> Answer:
        rows = _rows(served, body)
        rows = [row for row in rows if _text(row.get("player")) == player] or rows
        last = rows[-1]
        life = [
            r for r in rows if all(r.get(key) == last.get(key) for key in ("player", "episode"))
        ]
        life.sort(key=lambda row: _number(row.get("t")) or 0.0)
        places = [(_number(r.get("x")), _number(r.get("y"))) for r in _thinned(life, _TRACK_POINTS)]
        return {
            "episode": _text(last.get("episode")),
            "map": _text(last.get("map")),
            "rows": len(life),
            "points": _line([(x, y) for x, y in places if x is not None and y is not None]),
        }

    tracks = await context.service.in_turn(partial(_latest, served, player, ["track"], 1, read))
    return tracks[0] if tracks else None


async def _recordings(context: Context, served: Served[Any], player: str) -> Answer | None:
    def sum_up() -> Answer | None:
        recorded = _latest(served, player, ["episode"], _RECORDINGS, partial(_rows, served))
        if not (rows := [row for each in recorded for row in each]):
            return None
        labelled = dict.fromkeys(
            (at, row.get("episode"), _text(row.get("label")))
            for at, each in enumerate(recorded)
            for row in each
        )
        labels = Counter(label for *_, label in labelled if label)
        fluents = Counter(filter(None, (_text(row.get("fluent")) for row in rows)))
        channels = [name for name in rows[-1] if name not in ("player", "episode", "label", "t")]
        return {
            "recordings": len(recorded),
            "rows": len(rows),
            "labels": labels.most_common(_BARS),
            "fluents": fluents.most_common(_BARS),
            "channels": [] if fluents else channels[:_BARS],
        }

    return await context.service.in_turn(sum_up)


def _latest(
    served: Served[Any], player: str, kinds: Sequence[str], most: int, read: Callable[[Body], _Part]
) -> list[_Part]:
    """What `read` makes of the latest records, oldest first. Of large ones it is given fewer."""
    with served.store.reading() as sql:
        keys = (Key(player, served.name, kind) for kind in kinds)
        stored = sorted(each for key in keys for each in records.latest(sql, key, most))
    found, parsed = [], 0
    for _, text in reversed(stored[-most:]):
        found.append(read(from_json(text)))
        if (parsed := parsed + len(text)) > _PARSED_BYTES:
            break
    return found[::-1]


def _rows(served: Served[Any], body: Body) -> list[_Row]:
    columns = body.get("columns", served.layout.their_names)
    return [under_our_names(row, columns) for row in body["rows"]]


def _thinned(items: Sequence[_Part], most: int) -> list[_Part]:
    """Spread evenly, with the first and the last."""
    return [items[at] for at in np.linspace(0, len(items) - 1, min(most, len(items)), dtype=int)]


def _line(points: ArrayLike) -> Line:
    places = np.asarray(points, dtype=np.float64).reshape(-1, 2)
    if len(places) and 0 < (width := np.ptp(places, axis=0).max()) < math.inf:
        places = places.round(min(_DIGITS - math.ceil(math.log10(width)), 15))
    return [(x, y) for x, y in places.tolist()]


def _number(value: Any) -> float | None:
    """A table may hold a number as text."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None


def _text(value: Any) -> str | None:
    return None if value is None else str(value)


_PARTS: dict[str, Callable[[Context, Any, str], Awaitable[Answer | None]]] = {
    "trajectories": _paths,
    "decisions": _habits,
    "strategy": _games,
    "bots": _track,
    "activities": _recordings,
}
_ROUTE = "POST /v1/models/{model}/portraits"
CALLS = (Call(("portrait",), _ROUTE, Served, portrait, Portrait, of_others=True),)
