"""What the page asks of the server. These calls exist only on the WebSocket."""

import secrets
from dataclasses import asdict
from typing import Annotated

from pydantic import ConfigDict, Field

from playprint.games.space_navigator import DIFFICULTIES, RULES
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.trajectories import Place, Player, ServedTrajectories
from playprint.server.play.ghost import Ghost
from playprint.server.play.session import Session
from playprint.server.play.style_summary import style_summary
from playprint.server.schemas import Answer, Arguments, Name, Number

_SEEDS = 2**53  # Beyond this, JavaScript rounds a whole number.
_SCORED = ("landing", "bonus", "collision", "zone_entry", "zone_second")

Ticks = Annotated[int, Field(ge=0, le=RULES.ticks(RULES.duration))]
Points = Annotated[list[tuple[Number, Number, Number]], Field(max_length=limits.POINTS)]


class _Seen(Arguments):
    """A part of a snapshot, which the page sends back whole."""

    model_config = ConfigDict(extra="ignore")


class _SeenThing(_Seen):
    x: Number
    y: Number


class _SeenShip(_SeenThing):
    id: int
    vx: Number
    vy: Number
    in_zone: bool
    ghost: bool
    path: Annotated[list[Place], Field(max_length=limits.POINTS)]


class _Snapshot(_Seen):
    difficulty: Name
    seed: Annotated[int, Field(ge=0, lt=_SEEDS)]
    tick: Ticks
    score: Annotated[int, Field(ge=-(10**9), le=10**9)]
    autopilot: bool
    ships: Annotated[list[_SeenShip], Field(max_length=limits.OBJECTS)]
    bonuses: Annotated[list[_SeenThing], Field(max_length=limits.OBJECTS)]


class NewGame(Player):
    difficulty: Name


class OldGame(Player):
    snapshot: _Snapshot


class Advance(Arguments):
    ticks: Ticks
    points: Points
    hovered: int | None = None


class Grab(Arguments):
    ship: int


class Release(Arguments):
    points: Points
    seconds: Number = 0.0
    cancelled: bool = False


class Autopilot(Arguments):
    on: bool


def game_calls(seed: int | None) -> tuple[Call, ...]:
    """With a seed, every game of one difficulty has the same ships, bonuses and zones."""

    async def new_game(context: Context, arguments: NewGame) -> Answer:
        chosen = secrets.randbits(64) if seed is None else seed
        ghost = Ghost(context.subject, arguments.player)
        session = Session(ghost, difficulty=arguments.difficulty, seed=chosen % _SEEDS)
        return _opened(context, session, arguments.player)

    on_model = (new_game, resume_game, game_style)
    return (
        Call(("game_rules",), None, None, game_rules),
        *(Call((run.__name__,), None, ServedTrajectories, run) for run in on_model),
        *(Call((run.__name__,), None, Session, run) for run in (advance, grab, release, autopilot)),
    )


async def game_rules(context: Context, arguments: Arguments) -> Answer:
    return {
        "difficulties": {name: asdict(settings) for name, settings in DIFFICULTIES.items()},
        "points": {kind: getattr(RULES, f"{kind}_points") for kind in _SCORED},
    }


async def resume_game(context: Context, arguments: OldGame) -> Answer:
    """Go on from the page's last snapshot, after a reload or a lost connection."""
    snapshot, ghost = arguments.snapshot, Ghost(context.subject, arguments.player)
    session = Session(ghost, difficulty=snapshot.difficulty, seed=snapshot.seed)
    session.restore(snapshot.model_dump())
    return _opened(context, session, arguments.player)


async def game_style(context: Context, arguments: Player) -> Answer:
    return await style_summary(Ghost(context.subject, arguments.player), arguments.player)


async def advance(context: Context, arguments: Advance) -> Answer:
    session: Session = context.subject
    events = await session.advance(arguments.ticks, arguments.points)
    expected = await session.expected(arguments.hovered)
    return {"snapshot": session.snapshot(), "events": events, "expected": expected}


async def grab(context: Context, arguments: Grab) -> Answer:
    await context.subject.grab(arguments.ship)
    return {}


async def release(context: Context, arguments: Release) -> Answer:
    session: Session = context.subject
    lesson = await session.release(
        arguments.points, seconds=arguments.seconds, cancelled=arguments.cancelled
    )
    return {"snapshot": session.snapshot(), **asdict(lesson)}


async def autopilot(context: Context, arguments: Autopilot) -> Answer:
    await context.subject.set_autopilot(arguments.on)
    return {"snapshot": context.subject.snapshot()}


def _opened(context: Context, session: Session, player: str) -> Answer:
    state = {"snapshot": session.snapshot(), "ticks_per_second": RULES.ticks_per_second}
    return context.keep(session, player) | state
