"""The exceptions and the warning that playprint raises."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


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


_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


def warn(message: str, *, stacklevel: int = 3) -> None:
    """Tell the user of something that was left out or looks wrong."""
    if (collected := _collected.get()) is None:
        warnings.warn(message, PlayprintWarning, stacklevel=stacklevel)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gather what `warn` is told in this task or thread alone, which Python's filters cannot."""
    token = _collected.set(messages := list[str]())
    try:
        yield messages
    finally:
        _collected.reset(token)
