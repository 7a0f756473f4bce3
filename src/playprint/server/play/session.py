"""One game, as a person and their ghost play it together."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from playprint.games.space_navigator import Game
from playprint.server.play.drag import Drag, Point
from playprint.server.play.ghost import Ghost
from playprint.server.store import StoreError

# A longer press is a look at the ghost's path. Phones take about as long to call a press long.
TAP_SECONDS = 0.4


@dataclass(frozen=True)
class Lesson:
    """What came of a drag: both models' `errors` on its stroke, or why it is `unlearned`.

    A tap or a hold has neither.
    """

    errors: dict[str, float] | None = None
    unlearned: str | None = None


class Session:
    """The page shows a moment that is already past, so it may name a ship that has gone.

    That is no error, and does nothing.
    """

    def __init__(self, ghost: Ghost, *, difficulty: str, seed: int) -> None:
        self.game = Game(difficulty=difficulty, seed=seed)
        self._ghost, self._seed = ghost, seed
        self._drag: Drag | None = None
        self._shown: dict[str, Any] | None = None
        """What the ghost expected when the held ship was picked up."""
        self._autopilot = False
        self._ghosts_ships: set[int] = set()

    def snapshot(self) -> dict[str, Any]:
        """The game's snapshot, with what the ghost flies, and all that `restore` needs."""
        snapshot = self.game.snapshot()
        for ship in snapshot["ships"]:
            ship["ghost"] = ship["id"] in self._ghosts_ships
        return snapshot | {"seed": self._seed, "autopilot": self._autopilot}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        self.game.restore(snapshot)
        self._autopilot = snapshot["autopilot"]
        self._ghosts_ships = {ship["id"] for ship in snapshot["ships"] if ship["ghost"]}

    async def advance(self, ticks: int, points: Sequence[Point] = ()) -> list[dict[str, Any]]:
        """Steer the held ship by the pointer's new points, then let time pass. Returns events."""
        self._steer(points)
        before = set(self.game.ships)
        zones = self.game.zones
        events = self.game.step(ticks)
        if self.game.zones != zones:
            await self._reroute()
        if self._autopilot:
            for ship_id in sorted(self.game.ships.keys() - before):
                await self._hand_over(ship_id)
        return [asdict(event) for event in events]

    async def expected(self, hovered: int | None = None) -> dict[str, Any] | None:
        """The ghost's path for the held ship, or else for the one that is hovered over."""
        if self._drag and not self._drag.is_still:
            # While the player draws, it stays as it was, to be compared with the stroke.
            return self._shown
        ship_id = self._drag.ship.id if self._drag else hovered
        self._shown = None
        if ship_id is not None and ship_id in self.game.ships:
            self._shown = {"ship": ship_id, "path": await self._path(ship_id)}
        return self._shown

    async def grab(self, ship_id: int) -> None:
        self._drag = Drag(self.game, ship_id) if ship_id in self.game.ships else None
        await self.expected()

    async def release(
        self, points: Sequence[Point] = (), *, seconds: float = 0.0, cancelled: bool = False
    ) -> Lesson:
        """End a drag of so many seconds. A tap hands the ship over, and a stroke is learned."""
        self._steer(points)
        drag, self._drag = self._drag, None
        if drag is None:
            return Lesson()
        if drag.is_still:
            if seconds <= TAP_SECONDS and not cancelled:
                await self._hand_over(drag.ship.id)
            return Lesson()
        if cancelled:
            return Lesson(unlearned="it was broken off")
        if (stroke := drag.stroke()) is None:
            return Lesson(unlearned="it did not take the ship to its planet")
        try:
            return Lesson(errors=await self._ghost.learn(stroke, drag.objects))
        except StoreError as error:
            return Lesson(unlearned=f"it could not be saved ({error})")

    async def set_autopilot(self, on: bool) -> None:
        """Give the ghost every ship that is not held, now and as they come, or stop doing so."""
        self._autopilot = on
        held = {self._drag.ship.id} if self._drag else set()
        if on:
            for ship_id in sorted(self.game.ships.keys() - self._ghosts_ships - held):
                await self._hand_over(ship_id)

    def _steer(self, points: Sequence[Point]) -> None:
        if self._drag:
            self._drag.extend(points)
            if self._drag.steering:
                self._ghosts_ships.discard(self._drag.ship.id)

    async def _hand_over(self, ship_id: int) -> None:
        if ship_id in self.game.ships and not self.game.over:
            self.game.draw(ship_id, (await self._path(ship_id))[1:])
            self._ghosts_ships.add(ship_id)

    async def _reroute(self) -> None:
        """Draw again where a zone has moved onto the ghost's path, if the player would mind."""
        blocked = [ship for ship in sorted(self._ghosts_ships) if self._is_blocked(ship)]
        if blocked and await self._ghost.avoids_zones():
            for ship_id in blocked:
                await self._hand_over(ship_id)

    def _is_blocked(self, ship_id: int) -> bool:
        game = self.game
        if ship_id not in game.ships:
            return False
        ahead = game.ships[ship_id].flight.path_ahead(game.tick)
        return bool((np.abs(ahead[:, None] - game.zones) <= game.rules.zone_radius).any())

    async def _path(self, ship_id: int) -> list[list[float]]:
        game = self.game
        ship = game.ships[ship_id]
        start, objects = ship.flight.place(game.tick), game.objects(ship_id)
        path = await self._ghost.path(start, ship.planet.place, objects)
        corner = (game.rules.width, game.rules.height)
        places: list[list[float]] = path[:, 1:].clip(0, corner).round(1).tolist()
        return places
