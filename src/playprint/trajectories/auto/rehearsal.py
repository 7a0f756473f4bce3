"""The training strokes played through again, each predicted from its player's earlier ones.

What is fitted on a rehearsal sees profiles as they are in use, of newcomers and of regulars alike.
That is why a player who is taught stroke by stroke is served as well as one who was in the fit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Floats, Ints
from playprint.trajectories.auto.code import DURATION, SHAPE, SLOW_WAVES
from playprint.trajectories.auto.features import AIM_FEATURES, WAY_FEATURES
from playprint.trajectories.auto.loss import Misses
from playprint.trajectories.auto.profile import BEARINGS, Prior, Profile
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
    (0.0003, 0.00002, 0.001),
)
PRIOR_STROKES, REHEARSED_STROKES = 20_000, 40_000  # More add time, and next to no accuracy.

_TELLING = np.r_[SLOW_WAVES, SHAPE : DURATION + 1]
CUES = 2 * len(_TELLING) + BEARINGS + 1


class Reading(NamedTuple):
    """What a profile says about some situations."""

    code: NDArray[Any]  # the linear stages' prediction
    situational: NDArray[Any]  # its shape, less the shape that this player draws on average
    recollection: NDArray[Any]
    cues: NDArray[Any]  # the features, the departure, the usual one, bearings and experience


def read_profile(profile: Profile, population: Floats, design: Floats, ends: Floats) -> Reading:
    departure = profile.departure(design)
    cues = np.empty((len(design), design.shape[1] - 1 + CUES))
    cues[:, :-CUES] = design[:, 1:]
    personal, count = cues[:, -CUES:], len(_TELLING)
    personal[:, :count] = departure[:, _TELLING]
    personal[:, count : 2 * count] = profile.weights[0, _TELLING]
    personal[:, 2 * count : -1] = profile.bearings(ends)
    personal[:, -1] = profile.strokes / (profile.strokes + 10)
    code = design @ population + departure
    situational = (code - population[0] - profile.weights[0])[:, :SHAPE]
    return Reading(code, situational, profile.recollection(ends), cues)


@dataclass(frozen=True)
class Rehearsal:
    """`departures` and `misses` are what the population's rule leaves of each stroke."""

    strokes: Strokes
    population: Floats
    design: Floats
    departures: Floats
    misses: Misses
    personal: int

    def choose_prior(self, seed: int) -> Prior:
        """Try each choice in turn, and keep those under which the profiles predict best."""
        histories = self._histories(PRIOR_STROKES, np.random.default_rng(seed))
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
        """Readings, with the stroke that each is about. A stroke's best reading comes first.

        Histories are played backwards too. Otherwise experience would stand for lateness in a
        session, and a regular would be expected to begin the next one as they ended the last.
        """
        histories = self._histories(REHEARSED_STROKES, rng)
        forward = self._read(histories, prior, rng)
        backward = self._read([history[::-1] for history in histories], prior, rng)
        # Together the two know all of a player's other strokes, as a profile in use does.
        lateness = np.empty((len(self.design), 1), dtype=np.float32)
        for history in histories:
            lateness[history, 0] = (np.arange(len(history)) + 0.5) / len(history)
        pairs = zip(forward[1], backward[1], strict=True)
        both = Reading(
            *(later + lateness[forward[0]] * (earlier - later) for earlier, later in pairs)
        )

        firsts = rng.choice(forward[0], 1 + int(NEWCOMERS * len(forward[0])) // NEWCOMER_STROKES)
        owners = (self.strokes.by_player[self.strokes.owners[first]] for first in firsts)
        fresh = [
            own[own >= first][:NEWCOMER_STROKES] for own, first in zip(owners, firsts, strict=True)
        ]
        strangers = forward[0][rng.random(len(forward[0])) < STRANGERS]
        blank = read_profile(
            Profile.blank(prior),
            self.population,
            self.design[strangers],
            self.strokes.ends[strangers],
        )
        newcomers = self._read(fresh, prior, rng)
        return _joined([(forward[0], both), forward, backward, newcomers, (strangers, blank)])

    def _read(
        self, histories: list[Ints], prior: Prior, rng: np.random.Generator
    ) -> tuple[Ints, Reading]:
        """Play through the histories. The readings come in the order of the strokes."""
        rows, reading = _joined(
            [
                (
                    rows,
                    read_profile(
                        profile, self.population, self.design[rows], self.strokes.ends[rows]
                    ),
                )
                for history in histories
                for profile, rows in self._replay(history, prior, rng)
            ]
        )
        order = np.argsort(rows, kind="stable")
        return rows[order], Reading(*(column[order] for column in reading))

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

    def _histories(self, limit: int, rng: np.random.Generator) -> list[Ints]:
        """Whole histories of players drawn at random, up to `limit` strokes in all."""
        everyone, histories = list(self.strokes.by_player.values()), []
        for player in rng.permutation(len(everyone)):
            if limit > 0:
                histories.append(everyone[player][-limit:])
                limit -= len(histories[-1])
        return histories

    def _prior(self, aim: float, way: float, rest: float, drift: float) -> Prior:
        variance = np.full(self.personal, rest)
        variance[: 1 + WAY_FEATURES] = way
        variance[: 1 + AIM_FEATURES] = aim
        variance[0] = OFFSET_VARIANCE
        return Prior(variance, drift, self.misses.typical)


def _joined(parts: list[tuple[Ints, Reading]]) -> tuple[Ints, Reading]:
    columns = zip(*(reading for _, reading in parts), strict=True)
    joined = Reading(*(np.concatenate(column, dtype=np.float32) for column in columns))
    return np.concatenate([rows for rows, _ in parts]), joined
