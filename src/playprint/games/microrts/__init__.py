"""microRTS, by Santiago Ontañón, as a real game for `StrategyModel` to learn and to play.

It needs the `microrts` extra and Java. The engine is not part of playprint; see `installation`.
"""

from playprint.games.microrts.recorded import recorded_games
from playprint.games.microrts.scripts import OPPONENTS, STRATEGIES
from playprint.games.microrts.series import collect, play

__all__ = ["OPPONENTS", "STRATEGIES", "collect", "play", "recorded_games"]
