"""One player's ghost: the served model, asked and taught in that player's name."""

import asyncio
import secrets
from dataclasses import dataclass

import numpy as np

from playprint.games.space_navigator import RULES
from playprint.kernels import Floats
from playprint.server.calls.trajectories import Query, ServedTrajectories, Stroke
from playprint.trajectories.interface import path_distance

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
        store, model = self.served.store, self.served.name
        records = await asyncio.to_thread(store.latest, model, "stroke", most, self.player)
        return [np.array(record.body["points"]) for record in records]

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
        await self.served.learn(Stroke.model_validate({"player": self.player, **stroke}))
        return errors

    async def _distance(self, kind: str, *reactions: str) -> float:
        """From how far off its centre the player reacts so to a kind of object, or else 0."""
        await self.path(0j, 1 + 0j, [])  # A stored profile is loaded when it is first asked.
        model = self.served.model
        known = self.player if self.player in model.players else None
        rows = {(whose, of): (how, far) for whose, of, how, far in model.reactions().rows()}
        reaction, distance = rows[known, kind]
        return float(distance) if reaction in reactions else 0.0
