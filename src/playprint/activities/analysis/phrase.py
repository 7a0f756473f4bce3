"""What is said of one fluent, and how several such clauses make a list."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from playprint.messages import in_prose


class Interest(IntEnum):
    """How much a phrase tells a reader. The most telling sorts first."""

    TELLING = 0
    VAGUE = 1  # a middling level, or only what does not happen
    EMPTY = 2  # what hardly ever is otherwise, as that food does not turn


class Phrase(NamedTuple):
    """A `clause` begins with its `subject`, if that is one body. A flag also has a `name`.

    Phrases of one `measure` cannot hold at once. One that tells of a direction has its `sign`, and
    a clause for going `both_ways`.
    """

    clause: str
    interest: Interest = Interest.TELLING
    subject: str = ""
    name: str = ""
    measure: str = ""
    sign: int = 0
    both_ways: str = ""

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
    return in_prose(map(in_prose, groups.values()), ", and ")


def reconciled(said: Phrase, other: Phrase) -> Phrase:
    """One phrase for two of the same measure, which side by side would contradict each other."""
    if said.sign * other.sign < 0:
        return said._replace(clause=said.both_ways, sign=0)
    return said
