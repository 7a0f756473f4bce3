"""Learn how people play from gameplay telemetry.

The names in `__all__`, and `playprint.clustering`, are the public API. Each is imported when it is
first used, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playprint import clustering
    from playprint.activities.discovery import discover_activities
    from playprint.activities.evaluation.evaluate import ActivityEvaluation, evaluate_activities
    from playprint.activities.model import ActivityModel
    from playprint.activities.session import Recognition, Watch
    from playprint.bots.evaluation.evaluate import BotEvaluation, evaluate_bots
    from playprint.bots.model import BotModel
    from playprint.bots.session import Bot
    from playprint.bots.world import World
    from playprint.decisions.evaluation.evaluate import DecisionEvaluation, evaluate_decisions
    from playprint.decisions.model import DecisionModel
    from playprint.decisions.session import Ghost
    from playprint.errors import (
        InputError,
        MissingPartError,
        ModelFileError,
        NoPathError,
        NotFittedError,
        PlayprintError,
        PlayprintWarning,
    )
    from playprint.formats import read_recordings
    from playprint.loading import load
    from playprint.reports.writing import write_report
    from playprint.strategy.evaluation.evaluate import StrategyEvaluation, evaluate_strategy
    from playprint.strategy.model import StrategyModel
    from playprint.strategy.session import Match
    from playprint.tables import (
        Table,
        read_decisions,
        read_episodes,
        read_intervals,
        read_matches,
        read_objects,
        read_queries,
        read_series,
        read_strokes,
        read_tracks,
        write_table,
    )
    from playprint.trajectories.cutting import cut_strokes
    from playprint.trajectories.evaluation.evaluate import (
        TrajectoryEvaluation,
        evaluate_trajectories,
    )
    from playprint.trajectories.model import TrajectoryModel

__version__ = "0.1.0"

__all__ = [
    "ActivityEvaluation",
    "ActivityModel",
    "Bot",
    "BotEvaluation",
    "BotModel",
    "DecisionEvaluation",
    "DecisionModel",
    "Ghost",
    "InputError",
    "Match",
    "MissingPartError",
    "ModelFileError",
    "NoPathError",
    "NotFittedError",
    "PlayprintError",
    "PlayprintWarning",
    "Recognition",
    "StrategyEvaluation",
    "StrategyModel",
    "Table",
    "TrajectoryEvaluation",
    "TrajectoryModel",
    "Watch",
    "World",
    "clustering",
    "cut_strokes",
    "discover_activities",
    "evaluate_activities",
    "evaluate_bots",
    "evaluate_decisions",
    "evaluate_strategy",
    "evaluate_trajectories",
    "load",
    "read_decisions",
    "read_episodes",
    "read_intervals",
    "read_matches",
    "read_objects",
    "read_queries",
    "read_recordings",
    "read_series",
    "read_strokes",
    "read_tracks",
    "write_report",
    "write_table",
]

# Searched in this order, from light to heavy.
_HOMES = (
    "errors",
    "tables",
    "formats",
    "decisions.session",
    "decisions.model",
    "bots.world",
    "bots.session",
    "bots.model",
    "strategy.session",
    "strategy.model",
    "trajectories.model",
    "activities.session",
    "activities.model",
    "activities.discovery",
    "activities.evaluation.evaluate",
    "bots.evaluation.evaluate",
    "decisions.evaluation.evaluate",
    "strategy.evaluation.evaluate",
    "trajectories.cutting",
    "trajectories.evaluation.evaluate",
    "loading",
    "reports.writing",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "clustering":
            return import_module("playprint.clustering")
        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f"playprint.{home}"), name):
                globals()[name] = getattr(module, name)
                return globals()[name]
        raise AttributeError(f"module 'playprint' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
