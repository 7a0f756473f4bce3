"""A simulated player for one life: where to go, by which way, and what to press."""

import cmath
import math
from collections import deque
from collections.abc import Mapping
from random import Random

from playprint.games.maze_arena.arena import REACH
from playprint.games.maze_arena.body import Inputs, facing
from playprint.games.maze_arena.habits import Habits
from playprint.games.maze_arena.hands import Keys, Mouse
from playprint.games.maze_arena.layout import CELL, Cell, Layout, cell_at, centre
from playprint.games.maze_arena.route import Route

_COST_NOISE = 0.3  # the spread of the logarithm of a cell's cost, from one route to the next
_SIDE_SPREAD = 6.0  # units, from one route to the next
_OUT_OF_BOUNDS = 1e3  # the cost of a cell whose item is not yet due
_LOOK_AHEAD = 130.0  # units by which the keenest strafer looks further than they head
_FAVOURITE_SHARE = 0.7  # of the trips when roaming
_ITEM_SHARE = 0.15
_SHORTEST_TRIP = 3 * CELL


class Player:
    """Fetches the armour, then the weapon, then makes for the goal; with no goal, roams."""

    def __init__(self, layout: Layout, habits: Habits, random: Random) -> None:
        self._layout, self._habits, self._random = layout, habits, random
        self._mouse, self._keys = Mouse(habits, random), Keys(habits, random)
        self._seen: deque[complex] = deque(maxlen=round(habits.reaction) + 2)
        self._route: Route | None = None

    def act(self, state: Mapping[str, float]) -> Inputs:
        place = self._estimated_place(complex(state["x"], state["y"]))
        route = self._route = self._current_route(state)
        route.follow(place)
        habits, view = self._habits, facing(state["yaw"])
        way = route.ahead(habits.cutting) - place
        sight = route.ahead(habits.cutting + _LOOK_AHEAD * habits.strafing) - place
        turn = self._mouse.turn(_angle(sight / view)) if len(self._seen) > habits.reaction else 0.0
        return Inputs(*self._keys.press(_angle(way / view) - turn), turn)

    def _estimated_place(self, place: complex) -> complex:
        """Where the player was a reaction time ago, carried on at the velocity seen then."""
        seen = self._seen
        seen.append(place)
        return place if len(seen) < 2 else seen[1] + (seen[1] - seen[0]) * (len(seen) - 2)

    def _current_route(self, state: Mapping[str, float]) -> Route:
        layout, route, place = self._layout, self._route, self._seen[-1]
        if layout.goal is None:
            if route and abs(route.end - place) > REACH:
                return route
            return self._plan(place, self._next_trip(place, state), avoiding=[])
        due, *later = [*(at for item, at in layout.items.items() if not state[item]), layout.goal]
        if route and route.end == due:
            return route
        return self._plan(place, cell_at(due), avoiding=later)

    def _next_trip(self, place: complex, state: Mapping[str, float]) -> Cell:
        random, layout = self._random, self._layout
        draw = random.random()
        liked: list[Cell] = []
        if draw < _FAVOURITE_SHARE:
            liked = self._habits.favourites
        elif draw < _FAVOURITE_SHARE + _ITEM_SHARE:
            liked = [cell_at(at) for item, at in layout.items.items() if not state[item]]
        far = [cell for cell in sorted(layout.floor) if abs(centre(cell) - place) > _SHORTEST_TRIP]
        return random.choice([cell for cell in far if cell in liked] or far)

    def _plan(self, place: complex, end: Cell, *, avoiding: list[complex]) -> Route:
        random, habits = self._random, self._habits
        costs = {
            cell: cost * random.lognormvariate(0, _COST_NOISE)
            for cell, cost in habits.cell_costs.items()
        }
        costs |= dict.fromkeys(map(cell_at, avoiding), _OUT_OF_BOUNDS)
        return Route(self._layout, place, end, costs, random.gauss(habits.side, _SIDE_SPREAD))


def _angle(direction: complex) -> float:
    return math.degrees(cmath.phase(direction))
