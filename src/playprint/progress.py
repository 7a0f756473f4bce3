"""Progress of long work. The library announces its steps; whoever listens shows them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Listener = Callable[[str, int, int], None]
"""Called with what is being done, how many parts are done, and how many there are (0: unknown)."""

_Item = TypeVar("_Item")
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of the work inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def announce(step: str, done: int = 0, total: int = 0) -> None:
    """Say what is being done now."""
    if listener := _listener.get():
        listener(step, done, total)


def counted(step: str, items: Sequence[_Item]) -> Iterator[_Item]:
    """Yield the items, and announce how far along they are."""
    for done, item in enumerate(items):
        announce(step, done, len(items))
        yield item
