"""One game of Space Navigator. Whoever plays, a person or a program, the rules apply here."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from playprint.arguments import checked_whole
from playprint.errors import InputError
from playprint.games.space_navigator.flight import Flight, Places, checked_path, clamped, is_inside
from playprint.games.space_navigator.rules import DIFFICULTIES, RULES, Planet, Rules
from playprint.games.space_navigator.world import World, draw_world

EventKind = Literal["landing", "bonus", "collision", "zone_entry", "zone_second", "exit"]

# Snapshots need nothing finer than a hundredth of a pixel.
_DECIMALS = 2
_NO_PATH: Places = np.empty(0, np.complex128)


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to one ship, and the points that it won or lost.

    Attributes:
        kind: "landing", "bonus", "collision", "zone_entry", "zone_second" or "exit".
        t: The game clock, in seconds.
        ship: The ship's id.
        x, y: Where the ship was.
        points: What the score changed by.

    Example:
        >>> events = (game := Game()).step(2000)
        >>> sum(event.points for event in events) == game.score
        True
    """

    kind: EventKind
    t: float
    ship: int
    x: float
    y: float
    points: int


@dataclass(slots=True)
class Ship:
    """A ship in the field. Ids count up from 1 in order of appearance."""

    id: int
    planet: Planet
    flight: Flight
    due: int
    """Nothing can happen to the ship before this tick."""
    zone_since: int | None = None


class Game:
    """A game that advances in fixed ticks, and only when `step` is called.

    Args:
        difficulty: A key of `DIFFICULTIES`.
        seed: Decides all ships, bonuses and zones, whatever the player does.
        rules: Sizes, speeds, times and points.
        world: A scripted scene, in place of the seeded one.

    Raises:
        InputError: The difficulty is unknown, the seed is negative, or the field is too small.

    Example:
        >>> game = Game(difficulty="slow-open", seed=0)
        >>> planet = game.ships[1].planet.place
        >>> game.draw(1, [(planet.real, planet.imag)])
        >>> [e.points for e in game.step(400) if e.kind == "landing" and e.ship == 1]
        [100]
    """

    def __init__(
        self,
        *,
        difficulty: str = "slow-open",
        seed: int = 0,
        rules: Rules = RULES,
        world: World | None = None,
    ) -> None:
        if not isinstance(difficulty, str) or difficulty not in DIFFICULTIES:
            raise InputError(f"difficulty is {difficulty!r}; use one of {', '.join(DIFFICULTIES)}")
        checked_whole("seed", seed, least=0)
        self.rules = rules
        self.difficulty = difficulty
        self.tick = 0
        self.last_tick = rules.ticks(rules.duration)
        self.score = 0
        self.ships: dict[int, Ship] = {}
        self.bonuses: dict[int, complex] = {}
        """The place of each bonus, by the tick at which it fades."""
        self.zones: tuple[complex, ...] = ()
        self._world = world or draw_world(rules, DIFFICULTIES[difficulty], seed)
        self._lifetime = rules.ticks(rules.bonus_lifetime)
        fading = (tick + self._lifetime for tick in self._world.bonuses)
        self._changes = sorted(
            {*self._world.spawns, *self._world.bonuses, *self._world.zones, *fading, self.last_tick}
        )
        self._spawned = 0
        self._change_world()

    @property
    def t(self) -> float:
        """The game clock, in seconds.

        Example:
            >>> game = Game()
            >>> events = game.step(30)
            >>> game.t
            1.5
        """
        return self.tick / self.rules.ticks_per_second

    @property
    def over(self) -> bool:
        """Whether the time is up.

        Example:
            >>> Game().over
            False
        """
        return self.tick >= self.last_tick

    @property
    def next_change(self) -> int:
        """The next tick at which something appears, moves or fades, or the game ends.

        Example:
            >>> Game(difficulty="slow-open").next_change
            100
        """
        return self.tick if self.over else self._changes[bisect_right(self._changes, self.tick)]

    def step(self, ticks: int = 1) -> list[Event]:
        """Advance the game.

        Ticks in which nothing can happen are skipped. That never changes the outcome.

        Args:
            ticks: How far to advance, unless the game ends first.

        Returns:
            What happened, in order.

        Raises:
            InputError: `ticks` is not a whole number of at least 0.

        Example:
            >>> game = Game()
            >>> events = game.step(10**6)
            >>> game.over
            True
        """
        checked_whole("ticks", ticks, least=0)
        events: list[Event] = []
        target = min(self.tick + int(ticks), self.last_tick)
        while self.tick < target:
            change = self.next_change
            stop = min(target, change)
            while (due := min([stop, *[ship.due for ship in self.ships.values()]])) < stop:
                self.tick = due
                self._apply_rules(events)
            self.tick = stop
            if stop == change:
                self._change_world()
            self._apply_rules(events)
        self.score += sum(event.points for event in events)
        return events

    def draw(self, ship_id: int, points: ArrayLike) -> None:
        """Send a ship from where it is along a new path, in place of its old one.

        Args:
            ship_id: A key of `ships`.
            points: Rows of (x, y). Those outside the field are moved to its edge, as a pointer
                may stray past it.

        Raises:
            InputError: The game is over, the ship is not in the field, or the points are not 1 to
                10,000 finite pairs.

        Example:
            >>> game = Game()
            >>> game.draw(1, [(640, 360), (2000, 360)])
            >>> game.snapshot()["ships"][0]["path"]
            [[640.0, 360.0], [1280.0, 360.0]]
        """
        if self.over:
            raise InputError("the game is over; start a new one to draw again")
        ship = self._ship(ship_id)
        path = clamped(self.rules, checked_path(points))
        place, heading = ship.flight.place(self.tick), ship.flight.heading(self.tick)
        ship.flight = Flight(self.rules, self.tick, place, heading, path)
        ship.due = min(ship.due, ship.flight.end)

    def objects(self, ship_id: int) -> list[tuple[str, float, float]]:
        """List what surrounds a ship, as a trajectory model takes it.

        Args:
            ship_id: A key of `ships`.

        Returns:
            The kind, x and y of every other ship, every bonus and every no-fly zone.

        Raises:
            InputError: The ship is not in the field.

        Example:
            >>> [kind for kind, x, y in Game().objects(1)]
            ['bonus', 'no_fly_zone', 'no_fly_zone']
        """
        own = self._ship(ship_id)
        ships = [ship.flight.place(self.tick) for ship in self.ships.values() if ship is not own]
        return [
            *[("ship", place.real, place.imag) for place in ships],
            *[("bonus", place.real, place.imag) for place in self.bonuses.values()],
            *[("no_fly_zone", place.real, place.imag) for place in self.zones],
        ]

    def snapshot(self) -> dict[str, Any]:
        """Give all that a screen needs to show this moment.

        Returns:
            The field, the clock, the score, and the planets, ships, bonuses and no_fly_zones, as
            plain JSON values.

        Example:
            >>> len(Game().snapshot()["planets"])
            4
        """
        rules = self.rules
        return {
            "difficulty": self.difficulty,
            "width": rules.width,
            "height": rules.height,
            "duration": rules.duration,
            "tick": self.tick,
            "t": self.t,
            "score": self.score,
            "over": self.over,
            "planets": [
                {"colour": planet.colour, **_disc(planet.place, rules.planet_radius)}
                for planet in rules.planets
            ],
            "ships": [self._ship_snapshot(ship) for ship in self.ships.values()],
            "bonuses": [_disc(place, rules.bonus_radius) for place in self.bonuses.values()],
            "no_fly_zones": [_disc(place, rules.zone_radius) for place in self.zones],
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Go on from a moment of another game that had the same seed and difficulty.

        Args:
            snapshot: What that game's `snapshot` returned.

        Raises:
            InputError: It holds a ship that cannot be in this game at that tick.

        Example:
            >>> first, second = Game(), Game()
            >>> events = first.step(40)
            >>> second.restore(first.snapshot())
            >>> second.t
            2.0
        """
        rules, world = self.rules, self._world
        tick = self.tick = min(snapshot["tick"], self.last_tick)
        self.score = snapshot["score"]
        self.zones = world.zones.get(max((at for at in world.zones if at <= tick), default=0), ())
        left = [complex(bonus["x"], bonus["y"]) for bonus in snapshot["bonuses"]]
        self.bonuses = {
            at + self._lifetime: place
            for at, place in world.bonuses.items()
            if at <= tick < at + self._lifetime and any(abs(place - seen) < 1 for seen in left)
        }
        spawns = [world.spawns[at] for at in sorted(world.spawns) if at <= tick]
        self._spawned, self.ships = len(spawns), {}
        for seen in sorted(snapshot["ships"], key=lambda seen: seen["id"]):
            place, velocity = complex(seen["x"], seen["y"]), complex(seen["vx"], seen["vy"])
            if not (1 <= seen["id"] <= len(spawns) and is_inside(rules, place) and velocity):
                raise InputError(f"ship {seen['id']} cannot be at tick {tick} of this game")
            path = clamped(rules, checked_path(seen["path"])) if seen["path"] else _NO_PATH
            flight = Flight(rules, tick, place, velocity / abs(velocity), path)
            planet, zone_since = spawns[seen["id"] - 1].planet, tick if seen["in_zone"] else None
            self.ships[seen["id"]] = Ship(seen["id"], planet, flight, tick + 1, zone_since)

    def _ship_snapshot(self, ship: Ship) -> dict[str, Any]:
        velocity = ship.flight.heading(self.tick) * self.rules.ship_speed
        path = ship.flight.path_ahead(self.tick).round(_DECIMALS)
        return {
            "id": ship.id,
            "colour": ship.planet.colour,
            **_disc(ship.flight.place(self.tick), self.rules.ship_radius),
            "vx": round(velocity.real, _DECIMALS),
            "vy": round(velocity.imag, _DECIMALS),
            "in_zone": ship.zone_since is not None,
            "path": [[point.real, point.imag] for point in path.tolist()],
        }

    def _ship(self, ship_id: int) -> Ship:
        checked_whole("the ship id", ship_id, least=1)
        if ship_id not in self.ships:
            flying = ", ".join(map(str, self.ships)) or "none"
            raise InputError(f"ship {ship_id} is not in the field; the ships there now: {flying}")
        return self.ships[ship_id]

    def _change_world(self) -> None:
        tick, world = self.tick, self._world
        self.bonuses.pop(tick, None)
        if tick in world.bonuses:
            self.bonuses[tick + self._lifetime] = world.bonuses[tick]
        self.zones = world.zones.get(tick, self.zones)
        if tick in world.bonuses or tick in world.zones:
            for ship in self.ships.values():
                ship.due = tick
        if spawn := world.spawns.get(tick):
            self._spawned += 1
            flight = Flight(self.rules, tick, spawn.place, spawn.heading, _NO_PATH)
            # The rules first apply at tick 1, as only `step` can report events.
            self.ships[self._spawned] = Ship(self._spawned, spawn.planet, flight, due=max(1, tick))

    def _apply_rules(self, events: list[Event]) -> None:
        """Update the ships that are due, and work out when each is due again."""
        tick, rules = self.tick, self.rules
        older: list[Ship] = []
        due: list[tuple[Ship, complex, float]] = []
        wrecked: set[int] = set()
        for ship in self.ships.values():
            if ship.due <= tick:
                # Of each pair, the younger ship watches the gap, which both can close at once.
                place, clearance = ship.flight.place(tick), rules.width
                for other in older:
                    gap = abs(other.flight.place(tick) - place) - 2 * rules.ship_radius
                    if gap <= 0:
                        wrecked.update((ship.id, other.id))
                    elif gap < 2 * clearance:
                        clearance = gap / 2
                due.append((ship, place, clearance))
            older.append(ship)
        for ship_id in sorted(wrecked):
            events.append(self._event("collision", self.ships.pop(ship_id), rules.collision_points))
        for ship, place, clearance in due:
            if ship.id not in wrecked:
                self._update_ship(ship, place, clearance, events)

    def _update_ship(
        self, ship: Ship, place: complex, clearance: float, events: list[Event]
    ) -> None:
        """Apply the rules to one ship, which can fly for `clearance` before it meets another."""
        tick, rules = self.tick, self.rules
        for fades, bonus in list(self.bonuses.items()):
            gap = abs(bonus - place) - rules.bonus_radius - rules.ship_radius
            if gap <= 0:
                del self.bonuses[fades]
                events.append(self._event("bonus", ship, rules.bonus_points))
            elif gap < clearance:
                clearance = gap

        to_zone = min([rules.width, *[abs(zone - place) for zone in self.zones]])
        to_zone -= rules.zone_radius
        if to_zone > 0:
            ship.zone_since = None
        elif ship.zone_since is None:
            ship.zone_since = tick
            events.append(self._event("zone_entry", ship, rules.zone_entry_points))
        elif (tick - ship.zone_since) % rules.ticks_per_second == 0:
            events.append(self._event("zone_second", ship, rules.zone_second_points))

        to_planet = abs(ship.planet.place - place) - rules.planet_radius - rules.ship_radius
        if to_planet <= 0:
            events.append(self._event("landing", self.ships.pop(ship.id), rules.landing_points))
        elif tick >= ship.flight.end:
            events.append(self._event("exit", self.ships.pop(ship.id), 0))
        else:
            wait = int(min(clearance, abs(to_zone), to_planet) / rules.stride) or 1
            if ship.zone_since is not None:
                second = rules.ticks_per_second
                wait = min(wait, second - (tick - ship.zone_since) % second)
            ship.due = min(tick + wait, ship.flight.end)

    def _event(self, kind: EventKind, ship: Ship, points: int) -> Event:
        place = ship.flight.place(self.tick)
        return Event(kind, self.t, ship.id, place.real, place.imag, points)


def _disc(place: complex, radius: float) -> dict[str, float]:
    return {"x": round(place.real, _DECIMALS), "y": round(place.imag, _DECIMALS), "radius": radius}
