"""Names, counts and cells as they stand in a message for people."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

# Enough names to recognise a table by, in a message of a line or two.
_MOST_LISTED = 20
_LONGEST_SHOWN = 60  # characters of a cell; a longer one would hide the rest of the message


def listing(names: Iterable[str]) -> str:
    """Join names for a message, and cut a long list short."""
    names = list(names)
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "") or "none"


def in_prose(names: Iterable[str], conjunction: str = " and ") -> str:
    """Join all names as a sentence would, with the `conjunction` before the last.

    >>> in_prose(["a", "b", "c"]), in_prose(["a"]), in_prose([])
    ('a, b and c', 'a', '')
    """
    names = list(names)
    return conjunction.join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def count_of(number: int, noun: str) -> str:
    """Put a number before a noun.

    >>> count_of(1, "row"), count_of(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown(value: object) -> str:
    """Quote a cell for a message, with control characters made visible."""
    text = str(value)
    if len(text) > _LONGEST_SHOWN:
        text = text[:_LONGEST_SHOWN] + "..."
    return json.dumps(text, ensure_ascii=False) if isinstance(value, str) else text


class Wording(NamedTuple):
    """The parts of a message that depend on how playprint was called."""

    frame_name: str
    """What a table that came from no file is called."""
    suggests_mapping: bool
    """Whether the message about a missing column explains `--column`."""


_USUAL_WORDING = Wording(frame_name="the data frame", suggests_mapping=True)
_wording = ContextVar("wording", default=_USUAL_WORDING)


def current_wording() -> Wording:
    """The wording of the innermost `using_wording`, or else that for Python and the command."""
    return _wording.get()


@contextmanager
def using_wording(wording: Wording) -> Iterator[None]:
    """Word the messages of this task or thread in another way, for the time of the block."""
    token = _wording.set(wording)
    try:
        yield
    finally:
        _wording.reset(token)
