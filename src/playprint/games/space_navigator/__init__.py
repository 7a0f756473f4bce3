"""Space Navigator, headless and seeded, with simulated players.

The game is described by Bindewald, Peterson and Miller in "Clustering-Based Real-Time Player
Modeling" and "Trajectory Generation with Player Modeling".
"""

from playprint.games.space_navigator.game import Event, Game
from playprint.games.space_navigator.habits import Habits
from playprint.games.space_navigator.rules import DIFFICULTIES, RULES, Difficulty, Rules
from playprint.games.space_navigator.simulation import SimulatedPlay, simulate

__all__ = [
    "DIFFICULTIES",
    "RULES",
    "Difficulty",
    "Event",
    "Game",
    "Habits",
    "Rules",
    "SimulatedPlay",
    "simulate",
]
