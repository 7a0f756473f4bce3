"""Open a model file of any kind."""

from typing import Any

from playprint.activities.model import ActivityModel
from playprint.bots.model import BotModel
from playprint.errors import ModelFileError
from playprint.files import StrPath
from playprint.model import Model
from playprint.storage.model_file import read_model_file
from playprint.strategy.model import StrategyModel
from playprint.trajectories.model import TrajectoryModel

MODELS: tuple[type[Model[Any]], ...] = (TrajectoryModel, ActivityModel, BotModel, StrategyModel)


def load(path: StrPath) -> Any:
    """Read the model that `save` wrote. Nothing in the file is executed.

    For a type checker's sake, or to refuse other kinds, use the class's own `load`.
    """
    contents = read_model_file(path)
    for model in MODELS:
        if contents.kind == model.kind:
            return model._from_file(contents, path)
    raise ModelFileError(f"{path} holds a model of {contents.kind}, which this playprint lacks")
