"""What sets one simulated player apart from another."""

import math
from dataclasses import dataclass, replace

import numpy as np

# Ours: most of what practice changes has changed within the papers' sixteen games.
_LEARNING_GAMES = 8.0


@dataclass(frozen=True, kw_only=True)
class Habits:
    """A way of playing. The defaults draw straight lines with a steady hand, and heed nothing.

    A positive side is to the right of the ship's course, as seen on a screen whose y points down.

    Example:
        >>> Habits(bow=0.1, hand_noise=2.0).bow
        0.1
    """

    bow: float = 0.0
    """How far a stroke bulges to one side, as a share of the distance to the planet."""
    bow_peak: float = 0.5
    """How far along the way the bow is widest."""
    s_curve: float = 0.0
    """How far a stroke swings to one side and then to the other, in the same unit as `bow`."""
    ship_berth: float = 0.0
    """How far from the centre of another ship they try to stay."""
    zone_berth: float = 0.0
    """How far from the centre of a zone they try to stay. Less than its radius cuts corners."""
    side: float = 0.0
    """From -1 to 1: how much they favour passing on one side, even if the other is shorter."""
    bonus_reach: float = 0.0
    """How far off their route they go for a bonus."""
    turn_length: float = 130.0
    """The distance over which a detour builds up."""
    vigilance: float = 0.0
    """The chance that they notice a coming collision or a zone moved onto a path, and redraw."""
    foresight: float = 3.0
    """How many seconds before a collision they notice it."""
    reaction_time: float = 0.5
    """The usual seconds between seeing a task and starting its stroke."""
    drawing_speed: float = 720.0
    """The pointer's mean speed, in units a second, on a stroke across half of the field."""
    speed_peak: float = 0.45
    """How far through a stroke's time the pointer is fastest."""
    inconsistency: float = 0.0
    """How much the bow varies from stroke to stroke, in the same unit as `bow`."""
    hand_noise: float = 0.0
    """How far the pointer wanders from the intended line."""
    bow_drift: float = 0.0
    """What long practice adds to `bow`."""
    speed_drift: float = 0.0
    """The share by which long practice raises `drawing_speed`."""

    def after(self, games: int) -> "Habits":
        """Let these habits drift with practice.

        Args:
            games: How many games have been played.

        Returns:
            Habits whose `bow` and `drawing_speed` have moved by part of their drift.

        Example:
            >>> round(Habits(bow_drift=0.1).after(8).bow, 3)
            0.063
        """
        practice = 1 - math.exp(-games / _LEARNING_GAMES)
        return replace(
            self,
            bow=self.bow + practice * self.bow_drift,
            drawing_speed=self.drawing_speed * (1 + practice * self.speed_drift),
        )


def draw_habits(random: np.random.Generator) -> Habits:
    """One player of a varied population.

    The ranges are ours, and were not fitted to people. Drawing speed and vigilance are set so that
    the points in a stroke and the strokes in a game average about the papers' 50 and 123.
    """
    return Habits(
        bow=random.uniform(-0.17, 0.17),
        bow_peak=random.uniform(0.3, 0.7),
        s_curve=random.triangular(-0.07, 0.0, 0.07),
        ship_berth=random.uniform(40.0, 100.0),
        zone_berth=random.uniform(75.0, 150.0),
        side=random.uniform(-1.0, 1.0),
        bonus_reach=random.uniform(30.0, 220.0),
        turn_length=random.uniform(100.0, 180.0),
        vigilance=random.uniform(0.55, 1.0),
        foresight=random.uniform(2.5, 4.5),
        reaction_time=random.uniform(0.25, 0.6),
        drawing_speed=720.0 * math.exp(random.uniform(-0.35, 0.35)),
        speed_peak=random.uniform(0.3, 0.6),
        inconsistency=random.uniform(0.015, 0.05),
        hand_noise=random.uniform(1.5, 5.0),
        bow_drift=random.triangular(-0.06, 0.0, 0.06),
        speed_drift=random.uniform(0.0, 0.25),
    )
