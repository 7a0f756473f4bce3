"""One player's ghost: the served model, asked and taught in that player's name."""

import asyncio
import secrets
from dataclasses import dataclass

import numpy as np

from playprint.games.space_navigator import RULES
from playprint.kernels import Floats
from playprint.server.calls.trajectories import Query, ServedTrajectories, Stroke
from playprint.server.store import Key, records
from playprint.trajectories.interface import path_distance, reactions_of

Objects = list[tuple[str, float, float]]


@dataclass(frozen=True)
class Ghost:
    """With no `player`, it is the generic model."""

    served: ServedTrajectories
    player: str | None

    @property
    def generic(self) -> "Ghost":
        return Ghost(self.served, None)

    async def path(self, start: complex, goal: complex, objects: Objects) -> Floats:
        """The path that is expected of the player, as rows of (t, x, y)."""
        ends = {"start": (start.real, start.imag), "goal": (goal.real, goal.imag)}
        query = Query.model_validate({"player": self.player, "objects": objects, **ends})
        return await self.served.predict(query)

    async def avoids_zones(self) -> bool:
        """Whether the player keeps out of no-fly zones, and not only off their middle."""
        return await self._distance("no_fly_zone", "avoids") > RULES.zone_radius

    async def seeks_bonuses(self) -> bool:
        """Whether the player goes for bonuses that the ship would not pass over anyway."""
        return await self._distance("bonus", "seeks", "follows") > RULES.bonus_radius

    async def latest_strokes(self, most: int) -> list[Floats]:
        """As they were drawn, oldest first."""
        key = Key(self.player or "", self.served.name, self.served.learns)
        bodies = await asyncio.to_thread(records.latest_bodies, self.served.store, key, most)
        return [np.array(body["points"]) for body in bodies]

    async def error(self, points: Floats, objects: Objects) -> float:
        """The ACD between a stroke and the path that is expected between its ends."""
        expected = await self.path(complex(*points[0, 1:]), complex(*points[-1, 1:]), objects)
        return path_distance(expected, points)

    async def learn(self, points: Floats, objects: Objects) -> dict[str, float]:
        """Keep and learn a stroke. Returns both models' errors on it, from before it was known."""
        errors = {
            "ghost": await self.error(points, objects),
            "generic": await self.generic.error(points, objects),
        }
        stroke = {"id": secrets.token_hex(8), "points": points.tolist(), "objects": objects}
        own = {"player": self.player, "time_unit": "s"}
        await self.served.learn(Stroke.model_validate(own | stroke))
        return errors

    async def _distance(self, kind: str, *reactions: str) -> float:
        """From how far off its centre the player reacts so to a kind of object, or else 0."""
        await self.served.ready(self.player)
        rows = reactions_of(self.served.model, [self.player]).filter(kind=kind)
        reaction, distance = rows.select("reaction", "distance").row(0)
        return float(distance) if reaction in reactions else 0.0
