import pytest

from playprint.games.space_navigator import RULES, Game
from playprint.games.space_navigator.world import Spawn, World


@pytest.fixture(scope="session")
def scene():
    """Build a scripted game. A ship is (tick, place, heading, colour)."""
    planets = {planet.colour: planet for planet in RULES.planets}

    def build(*ships, bonuses=None, zones=None):
        spawns = {
            tick: Spawn(place, heading, planets[colour]) for tick, place, heading, colour in ships
        }
        return Game(world=World(spawns, bonuses or {}, zones or {}))

    return build
