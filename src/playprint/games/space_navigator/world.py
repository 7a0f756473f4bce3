"""All of a game's chance, drawn before it starts, so that no move of the player can change it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playprint.errors import InputError
from playprint.games.space_navigator.rules import Difficulty, Planet, Rules

# Ours: a new ship heads for the middle half of the field, so it never just clips a corner.
_AIM_RANGE = (0.25, 0.75)
# Under the standard rules a quarter of all tries or more succeed, so these never run out.
_PLACING_TRIES = 1000


@dataclass(frozen=True)
class Spawn:
    """A ship's first moment. `heading` has length 1."""

    place: complex
    heading: complex
    planet: Planet


@dataclass(frozen=True)
class World:
    """What appears, by the tick at which it does."""

    spawns: dict[int, Spawn]
    bonuses: dict[int, complex]
    zones: dict[int, tuple[complex, ...]]


def draw_world(rules: Rules, difficulty: Difficulty, seed: int) -> World:
    """Draw the ships, bonuses and zones of one game, each from a random stream of its own."""
    ships, bonuses, zones = np.random.default_rng(seed).spawn(3)

    def every(seconds: float) -> range:
        return range(0, rules.ticks(rules.duration), rules.ticks(seconds))

    return World(
        spawns={tick: _spawn(rules, ships) for tick in every(difficulty.ship_interval)},
        bonuses={
            tick: _free_place(rules, rules.bonus_radius, (), bonuses)
            for tick in every(rules.bonus_interval)
        },
        zones={
            tick: _zones(rules, difficulty.zone_count, zones) for tick in every(rules.zone_interval)
        },
    )


def _spawn(rules: Rules, random: np.random.Generator) -> Spawn:
    edge, side, aim_x, aim_y, colour = random.random(5).tolist()
    along = edge * (rules.width + rules.height)
    if along < rules.width:
        place = complex(along, rules.height * round(side))
    else:
        place = complex(rules.width * round(side), along - rules.width)
    low, high = _AIM_RANGE
    aim = complex(
        rules.width * (low + aim_x * (high - low)), rules.height * (low + aim_y * (high - low))
    )
    planet = rules.planets[int(colour * len(rules.planets))]
    return Spawn(place, (aim - place) / abs(aim - place), planet)


def _zones(rules: Rules, count: int, random: np.random.Generator) -> tuple[complex, ...]:
    zones: list[complex] = []
    for _ in range(count):
        zones.append(_free_place(rules, rules.zone_radius, zones, random))
    return tuple(zones)


def _free_place(
    rules: Rules, radius: float, others: Sequence[complex], random: np.random.Generator
) -> complex:
    """A centre for a disc that leaves a ship room to pass the edges, planets and other discs."""
    margin = radius + 2 * rules.ship_radius
    for _ in range(_PLACING_TRIES):
        place = complex(
            margin + random.random() * (rules.width - 2 * margin),
            margin + random.random() * (rules.height - 2 * margin),
        )
        if all(
            abs(place - planet.place) > margin + rules.planet_radius for planet in rules.planets
        ) and all(abs(place - other) > margin + radius for other in others):
            return place
    raise InputError(f"the field has no room for a disc of radius {radius:g}; make it smaller")
