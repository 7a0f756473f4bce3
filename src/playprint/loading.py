"""Open a model file of any kind."""

from typing import Any

from playprint.activities.model import ActivityModel
from playprint.bots.model import BotModel
from playprint.decisions.model import DecisionModel
from playprint.errors import ModelFileError
from playprint.files import StrPath
from playprint.model import Model, from_file
from playprint.storage.model_file import read_model_file
from playprint.strategy.model import StrategyModel
from playprint.trajectories.model import TrajectoryModel

MODELS: tuple[type[Model[Any]], ...] = (
    TrajectoryModel,
    DecisionModel,
    ActivityModel,
    BotModel,
    StrategyModel,
)


def load(path: StrPath) -> Any:
    """Read a model of any kind. Nothing in the file is executed.

    For a type checker's sake, or to refuse other kinds, use the class's own `load`.

    Args:
        path: A file that `save` wrote, in this release or an earlier one.

    Returns:
        The fitted model, of the class that saved it.

    Raises:
        ModelFileError: The file is missing or damaged, or has a newer format.

    Example:
        >>> import polars as pl
        >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
        >>> BotModel().fit(walk).save("bot.playprint")
        >>> load("bot.playprint").kind
        'bots'
    """
    contents = read_model_file(path)
    for model in MODELS:
        if contents.kind == model.kind:
            return from_file(model, contents, path)
    raise ModelFileError(f"{path} holds a model of {contents.kind}, which this playprint lacks")
