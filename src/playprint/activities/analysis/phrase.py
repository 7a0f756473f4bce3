"""What is said of one fluent, and how several such clauses make a list."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple


class Interest(IntEnum):
    """How much a phrase tells a reader. The most telling sorts first."""

    TELLING = 0
    VAGUE = 1  # a middling level, or only what does not happen
    EMPTY = 2  # what hardly ever is otherwise, as that food does not turn


class Phrase(NamedTuple):
    """A `clause` begins with its `subject`, if that is one body. A flag also has a `name`."""

    clause: str
    interest: Interest = Interest.TELLING
    subject: str = ""
    name: str = ""

    @property
    def label(self) -> str:
        """For a row of a chart."""
        return self.name or self.clause


def listed(phrases: Iterable[Phrase]) -> str:
    """Each subject is named once.

    >>> listed([Phrase("ball rolls", subject="ball"), Phrase("ball slows down", subject="ball")])
    'ball rolls and slows down'
    """
    groups: dict[str, list[str]] = {}
    for phrase in phrases:
        own = groups.setdefault(phrase.subject or phrase.clause, [])
        own.append(phrase.clause.removeprefix(f"{phrase.subject} ") if own else phrase.clause)
    return _series([_series(own, " and ") for own in groups.values()], ", and ")


def _series(items: list[str], conjunction: str) -> str:
    return conjunction.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
