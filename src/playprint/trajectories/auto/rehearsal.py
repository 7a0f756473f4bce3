"""The training strokes played through again, each predicted from its player's earlier ones.

What is fitted on a rehearsal sees profiles as they are in use, of newcomers and of regulars alike.
That is why a player who is taught stroke by stroke is served as well as one who was in the fit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playprint.kernels import Floats, Ints
from playprint.trajectories.auto.code import DURATION, SHAPE, SLOW_WAVES
from playprint.trajectories.auto.features import AIM_FEATURES, WAY_FEATURES
from playprint.trajectories.auto.loss import Misses
from playprint.trajectories.auto.profile import Prior, Profile
from playprint.trajectories.strokes import Strokes

# A profile may be consulted long after it last learned, so in rehearsal it lags behind by up to
# this share of its history.
MAX_LAG = 0.2
# Further examples, as shares of the strokes: players met afresh, and players not known at all.
NEWCOMERS, STRANGERS = 0.15, 0.1
NEWCOMER_STROKES = 40

OFFSET_VARIANCE = 0.3
# The choices for the variance of the aim's weights, the rest of the way's, the context's and the
# objects', and for the drift. None is zero: the next player may differ where these did not.
PRIOR_CHOICES = (
    (0.01, 0.001, 0.05),
    (0.002, 0.0002, 0.01),
    (0.002, 0.0002, 0.02),
    (0.0003, 0.00002, 0.002),
)
PRIOR_STROKES = 20_000  # enough to choose by

_TELLING = np.r_[SLOW_WAVES, SHAPE : DURATION + 1]
CUES = 2 * len(_TELLING) + 1


class Reading(NamedTuple):
    """What a profile says about some situations."""

    departure: Floats
    recollection: Floats
    cues: Floats  # the features, the departure, the player's usual departure, and their experience


def read_profile(profile: Profile, design: Floats, ends: Floats) -> Reading:
    departure = profile.departure(design)
    width = design.shape[1] - 1
    cues = np.empty((len(design), width + CUES))
    cues[:, :width] = design[:, 1:]
    cues[:, width : width + len(_TELLING)] = departure[:, _TELLING]
    cues[:, width + len(_TELLING) : -1] = profile.weights[0, _TELLING]
    cues[:, -1] = profile.strokes / (profile.strokes + 10)
    return Reading(departure, profile.recollection(ends), cues)


@dataclass(frozen=True)
class Rehearsal:
    """`departures` and `misses` are what the population's rule leaves of each stroke."""

    strokes: Strokes
    design: Floats
    departures: Floats
    misses: Misses
    personal: int

    def choose_prior(self, seed: int) -> Prior:
        """Try each choice in turn, and keep those under which the profiles predict best."""
        histories, total = [], 0
        for rows in self.strokes.by_player.values():
            if total < PRIOR_STROKES:
                histories.append(rows[:PRIOR_STROKES])
                total += len(rows)
        misses = self.misses.take(np.concatenate(histories))

        def error(choice: list[float]) -> float:
            prior, rng = self._prior(*choice), np.random.default_rng(seed)
            shapes = [
                profile.departure(self.design[rows])[:, :SHAPE]
                for history in histories
                for profile, rows in self._replay(history, prior, rng)
            ]
            return misses.after(np.concatenate(shapes)).mean()

        best = [choices[0] for choices in PRIOR_CHOICES]
        least = error(best)
        for position, choices in enumerate(PRIOR_CHOICES):
            for value in choices[1:]:
                trial = [*best[:position], value, *best[position + 1 :]]
                if (found := error(trial)) < least:
                    best, least = trial, found
        return self._prior(*best)

    def examples(self, prior: Prior, rng: np.random.Generator) -> tuple[Ints, Reading]:
        """Readings, with the stroke that each is about. Every stroke comes first, once."""
        histories = list(self.strokes.by_player.values())
        for first in rng.choice(
            len(self.design), int(NEWCOMERS * len(self.design)) // NEWCOMER_STROKES
        ):
            own = histories[self.strokes.player_index[first]]
            histories.append(own[own >= first][:NEWCOMER_STROKES])
        parts = [
            (rows, read_profile(profile, self.design[rows], self.strokes.ends[rows]))
            for history in histories
            for profile, rows in self._replay(history, prior, rng)
        ]
        rows = np.flatnonzero(rng.random(len(self.design)) < STRANGERS)
        stranger = Profile.blank(prior)
        parts.append((rows, read_profile(stranger, self.design[rows], self.strokes.ends[rows])))
        columns = zip(*(reading for _, reading in parts), strict=True)
        return np.concatenate([rows for rows, _ in parts]), Reading(*map(np.concatenate, columns))

    def teach(self, profile: Profile, prior: Prior, rows: Ints) -> Profile:
        profile.learn(prior, self.design[rows], self.strokes.ends[rows], self.departures[rows])
        return profile

    def _replay(
        self, history: Ints, prior: Prior, rng: np.random.Generator
    ) -> Iterator[tuple[Profile, Ints]]:
        """Yield the next few strokes, with the profile as it was before them."""
        profile = Profile.blank(prior)
        while (done := profile.strokes) < len(history):
            rows = history[done : done + 1 + int(rng.random() * (2 + MAX_LAG * done))]
            yield profile, rows
            self.teach(profile, prior, rows)

    def _prior(self, aim: float, way: float, rest: float, drift: float) -> Prior:
        variance = np.full(self.personal, rest)
        variance[: 1 + WAY_FEATURES] = way
        variance[: 1 + AIM_FEATURES] = aim
        variance[0] = OFFSET_VARIANCE
        return Prior(variance, drift, self.misses.typical)
