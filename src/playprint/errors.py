"""The exceptions and the warning that playprint raises."""

import warnings


class PlayprintError(Exception):
    """The root of every error that playprint raises on purpose."""


class InputError(PlayprintError, ValueError):
    """A table, a file or an argument cannot be used. The message says where and why."""


class ModelFileError(InputError):
    """A model file is damaged, holds another kind of model, or has a newer format."""


class NotFittedError(PlayprintError, RuntimeError):
    """A model was asked something before `fit`."""


class MissingPartError(PlayprintError):
    """An extra, an engine or a program is not installed. The message says how to get it."""


class PlayprintWarning(UserWarning):
    """Input was repaired or left out, or a result is not what was asked for to the letter."""


def warn(message: str) -> None:
    """Tell the user of something that was left out or looks wrong."""
    warnings.warn(message, PlayprintWarning, stacklevel=3)
