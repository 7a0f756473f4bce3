"""The rules of Space Navigator, as data.

Lengths are in pixel-like units, with y pointing down, and times are in seconds. Throughout this
package a place is the complex number x + iy, which makes distances and rotations one operation.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Planet:
    """Where the ships of one colour are bound."""

    colour: str
    place: complex


@dataclass(frozen=True)
class Difficulty:
    """The two settings that changed between games in the papers' experiment.

    Args:
        ship_interval: The seconds between new ships.
        zone_count: How many no-fly zones there are.

    Example:
        >>> DIFFICULTIES["fast-open"]
        Difficulty(ship_interval=2.0, zone_count=2)
    """

    ship_interval: float
    zone_count: int


# The two intervals and the four zones are from the game's later public build. Two zones is ours.
DIFFICULTIES = {
    "slow-open": Difficulty(ship_interval=5.0, zone_count=2),
    "slow-crowded": Difficulty(ship_interval=5.0, zone_count=4),
    "fast-open": Difficulty(ship_interval=2.0, zone_count=2),
    "fast-crowded": Difficulty(ship_interval=2.0, zone_count=4),
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Every value that holds at all difficulties.

    Attributes:
        duration: The seconds of a game.
        bonus_interval, zone_interval: The seconds between new bonuses, and between zones' moves.
        bonus_lifetime: The seconds after which a bonus fades.
        landing_points, bonus_points, collision_points, zone_entry_points, zone_second_points:
            What each kind of `Event` adds to the score.
        width, height: The size of the field.
        ticks_per_second: The rate of the game clock.
        ship_speed: In units a second.
        ship_radius, planet_radius, bonus_radius, zone_radius: All things are discs.
        planets: Each one's colour and place.

    Example:
        >>> Rules(duration=60.0).duration
        60.0
    """

    # From the papers.
    duration: float = 300.0

    # From the settings of the game's later public build.
    bonus_interval: float = 10.0
    zone_interval: float = 15.0
    landing_points: int = 100
    bonus_points: int = 50
    collision_points: int = -100
    zone_entry_points: int = -10
    zone_second_points: int = -10

    # Ours. A trip takes about ten seconds, so a fast game keeps five or six ships in the air.
    # A ship is about as wide as a fingertip on a tablet, and moves a sixth of its radius a tick.
    width: float = 1280.0
    height: float = 720.0
    ticks_per_second: int = 20
    ship_speed: float = 60.0
    ship_radius: float = 18.0
    planet_radius: float = 40.0
    bonus_radius: float = 14.0
    zone_radius: float = 75.0
    bonus_lifetime: float = 30.0

    # There are four in the later build. Their colours and places are ours.
    planets: tuple[Planet, ...] = (
        Planet("red", 300 + 200j),
        Planet("blue", 920 + 170j),
        Planet("green", 360 + 550j),
        Planet("yellow", 980 + 520j),
    )

    @property
    def stride(self) -> float:
        """How far a ship flies in one tick.

        Example:
            >>> RULES.stride
            3.0
        """
        return self.ship_speed / self.ticks_per_second

    def ticks(self, seconds: float) -> int:
        """Convert a time to ticks.

        Args:
            seconds: A time on the game clock.

        Returns:
            The nearest whole number of ticks, and at least one.

        Example:
            >>> RULES.ticks(1.5)
            30
        """
        return max(1, round(seconds * self.ticks_per_second))


RULES = Rules()
