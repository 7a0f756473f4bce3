"""Recorded play, parted by who played it."""

from typing import NamedTuple

import numpy as np

from playprint.bots.evaluation.evaluate import Comparison
from playprint.bots.interface import Points, RecordedPlay
from playprint.kernels import Ints


class Play(NamedTuple):
    """One player's or one bot's steps on a map."""

    places: Points
    clip: Ints

    def lives(self) -> list[Points]:
        return np.split(self.places, np.flatnonzero(np.diff(self.clip)) + 1)


People = dict[str, Play]
"""By name. Tracks that name nobody are under ""."""


def recorded_people(recorded: RecordedPlay) -> People:
    spans = {name: slice(*rows) for name, rows in recorded.players.items()}
    return {name: Play(recorded.places[own], recorded.clip[own]) for name, own in spans.items()}


def compared_people(comparison: Comparison) -> People:
    """Where a person is on both sides, the play that was not held out stands for them."""
    people = {}
    for side in (comparison.reference, comparison.others):
        # A player's steps lie together.
        cuts = np.flatnonzero(side.player[1:] != side.player[:-1]) + 1
        for rows in np.split(np.arange(len(side)), cuts):
            people[side.player[rows[0]]] = Play(side.place[rows], side.clip[rows])
    return people
