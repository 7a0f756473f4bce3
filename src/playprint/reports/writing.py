"""The report on any model or evaluation."""

from collections.abc import Callable, Iterable
from typing import Any

from playprint.activities.evaluation.evaluate import ActivityEvaluation
from playprint.activities.model import ActivityModel
from playprint.arguments import checked_names
from playprint.bots.evaluation.evaluate import BotEvaluation
from playprint.bots.model import BotModel
from playprint.decisions.evaluation.evaluate import DecisionEvaluation
from playprint.decisions.model import DecisionModel
from playprint.errors import InputError
from playprint.files import StrPath
from playprint.progress import announce
from playprint.reports.activities import chapter as activities
from playprint.reports.bots import chapter as bots
from playprint.reports.decisions import chapter as decisions
from playprint.reports.page import write_page
from playprint.reports.parts import Chapter
from playprint.reports.players import Selection
from playprint.reports.strategy import chapter as strategy
from playprint.reports.trajectories import chapter as trajectories
from playprint.strategy.evaluation.evaluate import StrategyEvaluation
from playprint.strategy.model import StrategyModel
from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation
from playprint.trajectories.model import TrajectoryModel

_CHAPTERS: dict[type, Callable[[Any, Selection], Chapter]] = {
    ActivityModel: activities.model_chapter,
    ActivityEvaluation: activities.evaluation_chapter,
    BotModel: bots.model_chapter,
    BotEvaluation: bots.evaluation_chapter,
    DecisionModel: decisions.model_chapter,
    DecisionEvaluation: decisions.evaluation_chapter,
    StrategyModel: strategy.model_chapter,
    StrategyEvaluation: strategy.evaluation_chapter,
    TrajectoryModel: trajectories.model_chapter,
    TrajectoryEvaluation: trajectories.evaluation_chapter,
}


def write_report(subject: object, path: StrPath, *, players: Iterable[str] = ()) -> None:
    """Write one self-contained HTML page about a fitted model, or about an evaluation.

    Args:
        subject: A fitted model of any kind, or what an `evaluate_*` function returned.
        path: The HTML file to write.
        players: Whom to picture first. A page has room for 2,000 players, and else takes those
            with most play.

    Raises:
        InputError: The subject is neither, a player is unknown, or the file cannot be written.
        NotFittedError: The model has not been fitted.

    Example:
        >>> import polars as pl
        >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
        >>> write_report(BotModel().fit(walk), "bot.html")
    """
    chapter = chapter_of(subject, Selection(checked_names(players)))
    announce("Drawing the report")
    write_page([chapter], path)


def chapter_of(subject: object, selection: Selection) -> Chapter:
    for kind, chapter in _CHAPTERS.items():
        if isinstance(subject, kind):
            return chapter(subject, selection)
    raise InputError(f"a report is about a model or an evaluation, not a {type(subject).__name__}")
