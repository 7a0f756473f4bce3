"""An arena with walls and items, and simulated players in it: the built-in world for bots."""

from playprint.games.maze_arena.arena import Arena
from playprint.games.maze_arena.deathmatch import Deathmatch, simulate_deathmatch
from playprint.games.maze_arena.levels import LEVELS
from playprint.games.maze_arena.simulation import simulate

__all__ = ["LEVELS", "Arena", "Deathmatch", "simulate", "simulate_deathmatch"]
