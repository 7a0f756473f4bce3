"""What surrounds every command: shared options, progress, warnings, and one-line errors."""

import functools
import inspect
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from playprint.cli.options import GROUPS
from playprint.errors import PlayprintError, PlayprintWarning
from playprint.progress import listening

BAD_INPUT = 2
# In a log, work shorter than this says nothing, and longer work says no more than this often.
QUIET_SECONDS = 3.0
_NO_MEMORY = "this machine ran out of memory; give less at a time"

Command = Callable[..., None]


def register(app: typer.Typer, *commands: Command) -> None:
    """Add commands. A parameter that is named in `GROUPS` stands for that group's options."""
    for command in commands:
        app.command(no_args_is_help=False)(_wrapped(command))


def _wrapped(command: Command) -> Command:
    own = inspect.signature(command).parameters
    groups = {name: inspect.signature(GROUPS[name]).parameters for name in own if name in GROUPS}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            with _warnings_as_lines(), _progress():
                for name, members in groups.items():
                    arguments[name] = GROUPS[name](**{key: arguments.pop(key) for key in members})
                if arguments.get("scheduler") is not None:
                    arguments = {name: _absolute(value) for name, value in arguments.items()}
                command(**arguments)
        except (PlayprintError, MemoryError) as error:
            cause = _NO_MEMORY if isinstance(error, MemoryError) else error
            print(f"error: {cause}", file=sys.stderr)
            raise typer.Exit(BAD_INPUT) from None

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name in own
        for parameter in (groups[name].values() if name in groups else [own[name]])
    ]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _absolute(value: object) -> object:
    """A cluster's workers have working folders of their own."""
    if isinstance(value, list):
        return [_absolute(each) for each in value]
    return value.absolute() if isinstance(value, Path) else value


@contextmanager
def _warnings_as_lines() -> Iterator[None]:
    seen = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in seen:
            seen.add(str(message))
            print(f"warning: {message}", file=sys.stderr)

    with warnings.catch_warnings():
        warnings.simplefilter("always", PlayprintWarning)
        warnings.showwarning = show
        yield


@contextmanager
def _progress() -> Iterator[None]:
    """A spinner on a terminal, and a line now and then anywhere else."""

    def text(step: str, done: int, total: int) -> str:
        return f"{step} ({done / total:.0%})" if total else step

    if sys.stderr.isatty():
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner, console = Spinner("dots"), Console(stderr=True)
        with (
            Live(spinner, console=console, transient=True, redirect_stdout=sys.stdout.isatty()),
            listening(lambda *step: spinner.update(text=Text(text(*step)))),
        ):
            yield
        return

    last = time.monotonic()

    def log(step: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > QUIET_SECONDS:
            last = time.monotonic()
            print(text(step, done, total), file=sys.stderr, flush=True)

    with listening(log):
        yield
