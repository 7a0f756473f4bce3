"""Fluents, and the relations between them, in a designer's words."""

import re
from collections.abc import Sequence

import numpy as np

from playprint.activities.analysis.motion_phrases import motion_phrase
from playprint.activities.analysis.phrase import Interest, Phrase
from playprint.activities.live.channels import CATEGORY, FLAG
from playprint.activities.live.discretizer import LEVELS, SHAPES, Discretizer
from playprint.activities.papers.allen import RELATIONS, decode
from playprint.kernels import Ints

# Such as goal=chase, but not hp<=3 or near(range=2).
_ASSIGNMENT = re.compile(r"([^=<>!()]+?) *= *([^=<>]+)")
_RELATIONS = {
    "before": "{}, and later {}",
    "meets": "{}, and right after that {}",
    "overlaps": "{}, and before that is over, {}",
    "starts with": "{} and {}, starting together",
    "during": "{} while {}",
    "finishes with": "{} and {}, ending together",
    "equals": "{} exactly while {}",
}


class Phrasebook:
    """The phrase for each of the fluents that have these `names`.

    Levels that a reader could not tell apart, such as two within a degree of facing straight at
    something, have the same phrase.
    """

    def __init__(self, names: Sequence[str], discretizer: Discretizer | None) -> None:
        self._names, self._discretizer = names, discretizer

    def __getitem__(self, fluent: int | np.integer) -> Phrase:
        if self._discretizer:
            return _of_series(self._discretizer, int(fluent))
        name = self._names[int(fluent)]
        found = _ASSIGNMENT.fullmatch(name)
        return _of_state(found[1], found[2]) if found else _of_flag(name)

    def labels(self) -> list[str]:
        """Of every fluent."""
        return [self[fluent].label for fluent in range(len(self._names))]

    def relation(self, code: Ints) -> Phrase:
        """It tells as much as the less telling of its two fluents."""
        first, relation, second = map(int, decode(code))
        one, other = self[first], self[second]
        if one.clause == other.clause:
            return Phrase(f"{one.clause}, to a varying degree", Interest.EMPTY)
        text = _RELATIONS[RELATIONS[relation]].format(one.clause, other.clause)
        return Phrase(text, max(one.interest, other.interest))


def _of_flag(name: str) -> Phrase:
    return Phrase(f"{name} holds", name=name)


def _of_state(name: str, state: str, interest: Interest = Interest.TELLING) -> Phrase:
    return Phrase(f"{name} is {state}", interest, measure=name)


def _of_series(discretizer: Discretizer, fluent: int) -> Phrase:
    _, firsts, counts = discretizer.rules.T
    signal = int(np.searchsorted(firsts + counts, fluent, side="right"))
    state, channels = fluent - int(firsts[signal]), discretizer.channels
    numbers = np.flatnonzero(channels.numeric)
    if (change := signal - (len(firsts) - len(numbers))) >= 0:
        name = channels.names[numbers[change]]
        return Phrase(f"{name} is {SHAPES[state]}", measure=f"change({name})")
    if signal >= len(channels.items):
        return motion_phrase(discretizer, signal - len(channels.items), state)
    channel, breaks = channels.items[signal], discretizer.breaks[signal]
    if channel.type == FLAG:
        return _of_flag(channel.name)
    if channel.type == CATEGORY:
        return _of_state(channel.name, channel.categories[state])
    if 0 < state < len(breaks) and breaks[state - 1] == breaks[state]:
        # One value fills this level. Full health would otherwise be called medium.
        interest = Interest.TELLING if np.ptp(breaks) else Interest.VAGUE
        return _of_state(channel.name, f"{breaks[state]:g}", interest)
    interest = Interest.VAGUE if 2 * state == len(breaks) else Interest.TELLING
    return _of_state(channel.name, LEVELS[len(breaks) + 1][state], interest)
