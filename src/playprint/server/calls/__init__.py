"""Every call, in a module for each job, and the class that serves each kind of model."""

from typing import Any

from playprint.server.calls import activities, bots, general, strategy, trajectories
from playprint.server.served import Served

CALLS = tuple(
    call for module in (general, trajectories, activities, bots, strategy) for call in module.CALLS
)
SERVED: dict[str, type[Served[Any]]] = {
    "trajectories": trajectories.ServedTrajectories,
    "activities": activities.ServedActivities,
    "bots": bots.ServedBots,
    "strategy": strategy.ServedStrategy,
}
