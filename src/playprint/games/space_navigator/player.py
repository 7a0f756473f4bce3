"""A simulated player at the controls: which ship to attend to, when, and by which route."""

import math
from dataclasses import dataclass

import numpy as np

from playprint.games.space_navigator.flight import Flight, Places, clamped, is_inside
from playprint.games.space_navigator.game import Event, Game, Ship
from playprint.games.space_navigator.habits import Habits
from playprint.games.space_navigator.hand import SAMPLE_RATE, trace
from playprint.games.space_navigator.route import Route

# All ours. The spread of the logarithm of a player's reaction times.
_REACTION_SPREAD = 0.25
# Ships that will pass within this many ship radii look like a collision. Two is one.
_ALARMING_GAP = 2.4
# A swerve is this many ship radii, plus half of the player's usual berth.
_SWERVE = 3.5
# With fewer seconds than this left before a collision, a redraw is not worth starting.
_TOO_LATE = 0.5
# The shares of the usual bow that a player tries, in turn, to keep a stroke in the field.
_FLATTER_BOWS = (1.0, 0.7, 0.45, 0.2)


@dataclass(frozen=True)
class Stroke:
    """A path drawn from time `t` at the pointer's sample rate, and what was in view at `t`."""

    t: float
    places: Places
    objects: list[tuple[str, float, float]]
    redraw: bool


@dataclass(frozen=True)
class _Threat:
    """A coming collision. It stands for as long as both ships keep the flights given here."""

    tick: int
    ships: tuple[Ship, Ship]
    flights: tuple[Flight, Flight]


class SimulatedPlayer:
    """Plays one game with one hand, from what a screen would show: objects and drawn paths."""

    def __init__(self, habits: Habits, game: Game, random: np.random.Generator) -> None:
        self.strokes: list[Stroke] = []
        self.events: list[Event] = []
        self._habits = habits
        self._game = game
        self._random = random
        self._landings: dict[int, int] = {}
        """For each ship that has been given a path, about the tick at which it will land."""
        self._threats: list[_Threat] = []
        self._zones = game.zones
        self._blocked: set[int] = set()
        """The ships whose path a zone has been seen to move onto."""

    def play(self) -> None:
        """Play to the end: coming collisions first, then new ships, then blocked paths."""
        game = self._game
        foresight = game.rules.ticks(self._habits.foresight)
        while not game.over:
            if game.zones is not self._zones:
                self._notice_zones()
            self._threats = [threat for threat in self._threats if self._is_current(threat)]
            threat = min(self._threats, key=lambda threat: threat.tick, default=None)
            notice = threat.tick - foresight if threat else game.last_tick
            waiting = [ship for ship in game.ships.values() if ship.id not in self._landings]
            waiting += [ship for ship in game.ships.values() if ship.id in self._blocked]
            if threat and notice <= game.tick:
                self._threats.remove(threat)
                self._react()
                if self._is_current(threat):
                    self._evade(threat)
            elif waiting:
                self._react()
                if waiting[0].id in game.ships:
                    self._draw(waiting[0], self._plan(waiting[0], self._bow(waiting[0])).places())
            else:
                self._wait(min(notice, game.next_change) - game.tick)

    def _wait(self, ticks: int) -> None:
        self.events += self._game.step(ticks)

    def _react(self) -> None:
        seconds = self._habits.reaction_time * self._random.lognormal(0.0, _REACTION_SPREAD)
        self._wait(self._game.rules.ticks(seconds))

    def _notice_zones(self) -> None:
        game = self._game
        self._zones = game.zones
        self._blocked.clear()
        for ship in game.ships.values():
            if ship.id in self._landings:
                start = ship.flight.start
                ahead = ship.flight.places[game.tick - start : self._landings[ship.id] - start]
                crossing = np.abs(ahead[:, None] - game.zones) < game.rules.zone_radius
                if crossing.any() and self._random.random() < self._habits.vigilance:
                    self._blocked.add(ship.id)

    def _bow(self, ship: Ship) -> float:
        """The bow of this stroke, flattened if need be, since nobody draws along the edge."""
        game, habits = self._game, self._habits
        bow = self._random.normal(habits.bow, habits.inconsistency)
        start = ship.flight.place(game.tick)
        course = ship.planet.place - start
        for share in _FLATTER_BOWS:
            # Ships come from the edges, so the tight spot is on the way up to the peak.
            if is_inside(game.rules, start + course * complex(habits.bow_peak / 2, share * bow)):
                return share * bow
        return 0.0

    def _plan(self, ship: Ship, bow: float) -> Route:
        game, habits = self._game, self._habits
        others = [other for other in game.ships.values() if other is not ship]
        route = Route(habits, ship.flight.place(game.tick), ship.planet.place, bow)
        route.avoid([other.flight.place(game.tick) for other in others], habits.ship_berth)
        route.collect(game.bonuses.values())
        # Last, so that no other detour pushes the route back into a zone.
        route.avoid(game.zones, habits.zone_berth)
        return route

    def _evade(self, threat: _Threat) -> None:
        """Redraw the ship with farther to go, swerving to the favourite side if that is clear."""
        game, rules = self._game, self._game.rules
        ship = max(threat.ships, key=lambda ship: self._landings.get(ship.id, game.last_tick))
        place, heading = ship.flight.place(game.tick), ship.flight.heading(game.tick)
        height = _SWERVE * rules.ship_radius + self._habits.ship_berth / 2
        height = math.copysign(height, self._habits.side)
        bow = self._bow(ship)
        options = []
        for swerve in (height, -height):
            route = self._plan(ship, bow)
            route.swerve((threat.tick - game.tick) * rules.stride, swerve)
            places = clamped(rules, route.places())
            near_misses = self._near_misses(ship, Flight(rules, game.tick, place, heading, places))
            options.append((min([game.last_tick, *[tick for tick, _ in near_misses]]), places))
            if not near_misses:
                break
        self._draw(ship, max(options, key=lambda option: option[0])[1])

    def _draw(self, ship: Ship, route: Places) -> None:
        game = self._game
        places = trace(self._habits, game.rules, route, self._random)
        ticks = math.ceil(len(places) / SAMPLE_RATE * game.rules.ticks_per_second)
        if game.tick + ticks <= game.last_tick:
            redraw = ship.id in self._landings
            self._blocked.discard(ship.id)
            self.strokes.append(Stroke(game.t, places, game.objects(ship.id), redraw))
            # The pointer outruns the ship, so giving the whole path now is following it live.
            game.draw(ship.id, places.view(np.float64).reshape(-1, 2))
            self._landings[ship.id] = self._landing(ship, ship.flight)
            for tick, other in self._near_misses(ship, ship.flight):
                if self._random.random() < self._habits.vigilance:
                    self._threats.append(_Threat(tick, (ship, other), (ship.flight, other.flight)))
        self._wait(ticks)

    def _landing(self, ship: Ship, flight: Flight) -> int:
        reach = self._game.rules.planet_radius + self._game.rules.ship_radius
        touching = np.abs(flight.places - ship.planet.place) <= reach
        return flight.start + first if touching[first := int(touching.argmax())] else flight.end

    def _near_misses(self, ship: Ship, flight: Flight) -> list[tuple[int, Ship]]:
        """The ships that this flight would come alarmingly near, each with the tick it does."""
        game = self._game
        alarming = _ALARMING_GAP * game.rules.ship_radius
        landing = self._landings[ship.id] if flight is ship.flight else self._landing(ship, flight)
        near_misses = []
        for other in game.ships.values():
            if other is not ship:
                last = min(landing, self._landings.get(other.id, landing))
                near = flight.gaps(other.flight, game.tick, last + 1) < alarming
                if len(near) and near[first := int(near.argmax())]:
                    near_misses.append((game.tick + first, other))
        return near_misses

    def _is_current(self, threat: _Threat) -> bool:
        game = self._game
        return threat.tick - game.tick >= game.rules.ticks(_TOO_LATE) and all(
            ship.id in game.ships and ship.flight is flight
            for ship, flight in zip(threat.ships, threat.flights, strict=True)
        )
