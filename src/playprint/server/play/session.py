"""One game, as a person and their ghost play it together."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from playprint.games.space_navigator import Game
from playprint.server.play.drag import Drag, Point
from playprint.server.play.ghost import Ghost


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
        events = self.game.step(ticks)
        if self._autopilot:
            for ship_id in sorted(self.game.ships.keys() - before):
                await self._hand_over(ship_id)
        return [asdict(event) for event in events]

    async def expected(self, hovered: int | None = None) -> dict[str, Any] | None:
        """The ghost's path for the held ship, or else for the one that is hovered over."""
        if self._drag and not self._drag.is_tap:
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
        self, points: Sequence[Point] = (), *, cancelled: bool = False
    ) -> dict[str, float] | None:
        """End the drag. A tap hands the ship over; a stroke is learned, and its errors returned."""
        self._steer(points)
        drag, self._drag = self._drag, None
        if drag is None or cancelled:
            return None
        if drag.is_tap:
            await self._hand_over(drag.ship.id)
        stroke = drag.stroke()
        return None if stroke is None else await self._ghost.learn(stroke, drag.objects)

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

    async def _path(self, ship_id: int) -> list[list[float]]:
        game = self.game
        ship = game.ships[ship_id]
        start, objects = ship.flight.place(game.tick), game.objects(ship_id)
        path = await self._ghost.path(start, ship.planet.place, objects)
        corner = (game.rules.width, game.rules.height)
        places: list[list[float]] = path[:, 1:].clip(0, corner).round(1).tolist()
        return places
