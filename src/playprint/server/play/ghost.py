"""One player's ghost: the served model, asked and taught in that player's name."""

import secrets
from dataclasses import dataclass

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
