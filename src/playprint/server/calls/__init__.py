"""Every call, in a module for each job, and the class that serves each kind of model."""

from typing import Any

from playprint.server.calls import (
    activities,
    bots,
    decisions,
    general,
    operation,
    portraits,
    strategy,
    trajectories,
)
from playprint.server.state.served import Served

_MODULES = (general, operation, trajectories, decisions, activities, bots, strategy, portraits)
CALLS = tuple(call for module in _MODULES for call in module.CALLS)
SERVED: dict[str, type[Served[Any]]] = {
    "trajectories": trajectories.ServedTrajectories,
    "decisions": decisions.ServedDecisions,
    "activities": activities.ServedActivities,
    "bots": bots.ServedBots,
    "strategy": strategy.ServedStrategy,
}
