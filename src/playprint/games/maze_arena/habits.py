"""What sets one simulated player apart from another, life after life."""

import math
from dataclasses import dataclass
from random import Random

from playprint.games.maze_arena.layout import Cell, Layout

# Each range was chosen by eye, to span plausible play; none is fitted to recordings of people.
_RANGES = {
    "side": (-36.0, 36.0),
    "cutting": (75.0, 125.0),
    "strafing": (0.0, 1.0),
    "walking": (0.0, 0.3),
    "pausing": (0.02, 0.2),
    "reaction": (2.0, 5.0),
    "turn_gain": (0.17, 0.3),
    "tremor": (0.15, 0.6),
}
# Steps of these sizes round a circle never fall into step, so any few players differ in each habit.
_STRIDES = [math.sqrt(prime) % 1 for prime in (2, 7, 13, 19, 29, 3, 11, 5)]
_COST_SPREAD = 0.5  # of the logarithm
_FAVOURITES = 4


@dataclass(frozen=True, slots=True)
class Habits:
    side: float
    """Units to the left of a corridor's middle."""
    cutting: float
    """How far ahead on the route the player heads, in units; further cuts corners closer."""
    strafing: float
    """From 0, who steers by mouse alone, to 1, who looks round a corner and sidesteps into it."""
    walking: float
    """The share of the time for which the walk key is held."""
    pausing: float
    """Pauses a second."""
    reaction: float
    """Ticks from seeing to acting."""
    turn_gain: float
    """The share of the way to the wanted view that the mouse covers in a tick."""
    tremor: float
    """Degrees of noise that the hand adds to the turn in a tick."""
    cell_costs: dict[Cell, float]
    """How long each cell feels, which decides between routes."""
    favourites: list[Cell]
    """Where the player likes to go when roaming."""


def draw_habits(layout: Layout, number: int, seed: int) -> Habits:
    """The habits of the player with this number. All but the places are alike in every level."""
    shared, own = Random(f"players {seed}"), Random(f"player {number} {seed}")
    traits = {
        name: low + (high - low) * ((shared.random() + number * stride) % 1)
        for (name, (low, high)), stride in zip(_RANGES.items(), _STRIDES, strict=True)
    }
    floor = sorted(layout.floor)
    cell_costs = {cell: own.lognormvariate(0.0, _COST_SPREAD) for cell in floor}
    return Habits(**traits, cell_costs=cell_costs, favourites=own.sample(floor, _FAVOURITES))
