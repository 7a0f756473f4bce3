"""The exceptions and the warning that playprint raises."""

import warnings
from contextvars import ContextVar


class PlayprintError(Exception):
    """The root of every error that playprint raises on purpose.

    Example:
        >>> import playprint as pp
        >>> try:
        ...     pp.read_tracks("lost.csv")
        ... except pp.PlayprintError as error:
        ...     print(error)
        lost.csv does not exist
    """


class InputError(PlayprintError, ValueError):
    """A table, a file or an argument cannot be used. The message says where and why.

    Example:
        >>> import playprint as pp
        >>> pp.read_tracks("lost.csv")
        Traceback (most recent call last):
        playprint.errors.InputError: lost.csv does not exist
    """


class ModelFileError(InputError):
    """A model file is missing or damaged, holds another kind of model, or has a newer format.

    Example:
        >>> import playprint as pp
        >>> pp.load("lost.playprint")
        Traceback (most recent call last):
        playprint.errors.ModelFileError: lost.playprint: no such model file
    """


class NoPathError(InputError):
    """No path meets the demands: an end is forbidden, or forbidden objects close every way.

    Example:
        >>> import polars as pl
        >>> import playprint as pp
        >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
        >>> model, pit = pp.TrajectoryModel().fit(strokes), [("pit", 9, 0, 2)]
        >>> model.predict_one(start=(0, 0), goal=(9, 0), objects=pit, never_touch=["pit"])
        Traceback (most recent call last):
        playprint.errors.NoPathError: there is no path: the goal, (9, 0), touches a forbidden \
object or lies outside the bounds
    """


class NotFittedError(PlayprintError, RuntimeError):
    """A model was asked something before `fit`.

    Example:
        >>> import playprint as pp
        >>> pp.BotModel().save("bot.playprint")
        Traceback (most recent call last):
        playprint.errors.NotFittedError: ...
    """


class MissingPartError(PlayprintError):
    """An extra, an engine or a program is not installed. The message says how to get it.

    Example:
        >>> import playprint as pp
        >>> pp.read_recordings("match.lmp", level="match.wad")  # doctest: +SKIP
        Traceback (most recent call last):
        playprint.errors.MissingPartError: playing a Doom demo needs the program dsda-doom; ...
    """


class PlayprintWarning(UserWarning):
    """Input was repaired or left out, or a result is not exactly what was asked for.

    Example:
        >>> import polars as pl
        >>> import playprint as pp
        >>> with warnings.catch_warnings(record=True, action="always") as caught:
        ...     table = pp.read_tracks(pl.DataFrame({"t": [1, 0], "x": 0, "y": 0}))
        >>> print(caught[0].message)
        the data frame: sorted 1 row that went back in time
    """


_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


def warn(message: str, *, stacklevel: int = 3) -> None:
    """Tell the user of something that was left out or looks wrong."""
    if (collected := _collected.get()) is None:
        warnings.warn(message, PlayprintWarning, stacklevel=stacklevel)
    elif message not in collected:
        collected.append(message)


class collected_warnings:  # noqa: N801
    """Gather what `warn` is told in this task or thread alone, which Python's filters cannot."""

    def __enter__(self) -> list[str]:
        self._token = _collected.set(messages := list[str]())
        return messages

    def __exit__(self, *_: object) -> None:
        _collected.reset(self._token)
