"""Any Gymnasium environment as a world, and a policy's play in a world as tracks.

Gymnasium is never imported: environments and spaces are known by their attributes.
"""

from playprint.games.gym.recorder import record
from playprint.games.gym.world import GymWorld, StateColumns

__all__ = ["GymWorld", "StateColumns", "record"]
