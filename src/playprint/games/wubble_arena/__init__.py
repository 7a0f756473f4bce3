"""A small arena in the manner of Wubble World 2D: the built-in data for activity recognition."""

from playprint.games.wubble_arena.scenarios import ACTIVITIES
from playprint.games.wubble_arena.simulation import HIDDEN, simulate, simulate_recording

__all__ = ["ACTIVITIES", "HIDDEN", "simulate", "simulate_recording"]
