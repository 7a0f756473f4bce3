"""Prequential replay: each training stroke is predicted from its player's earlier ones.

What is fitted on the replay sees profiles as they are in use, of new and of regular players alike.
That is why a player who is learned stroke by stroke is served as well as one who was in the fit.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playprint.kernels import Floats, Ints
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.change_points import ChangeSettings
from playprint.trajectories.live.coefficients import SHAPE
from playprint.trajectories.live.correction import LinearPrediction, predict_linear
from playprint.trajectories.live.features import CHORD_FEATURES, HEADING_FEATURES
from playprint.trajectories.live.kalman import FilterSettings, KalmanState, Prior
from playprint.trajectories.training.loss import Residuals

# A profile may be consulted long after it last learned, so in the replay it lags behind by up to
# this share of its history.
MAX_LAG = 0.2
NEWCOMERS = 0.15  # further examples, as a share of the strokes, whose profiles start afresh
UNKNOWN_PLAYERS = 0.1  # the same with an empty profile
NEWCOMER_STROKES = 40  # how long each fresh start is followed

OFFSET_VARIANCE = 0.3  # of a player's constant offset, where players differ most
# The values that are tried for a profile's prior. None is zero: a new player may differ in any way.
PRIOR_CHOICES = (
    (0.01, 0.001, 0.05),  # the variance of the weights of length and heading
    (0.002, 0.0002, 0.01),  # that of the chord's other weights
    (0.002, 0.0002, 0.02),  # that of the weights of context and objects
    (0.0003, 0.00002, 0.001),  # the drift
)
PRIOR_STROKES = 20_000  # More add time, and next to no accuracy.
REPLAYED_STROKES = 40_000  # the same


@dataclass(frozen=True)
class PrequentialReplay:
    """`offsets` and `residuals` are what the population's weights leave of each stroke."""

    strokes: Strokes
    population: Floats
    design: Floats
    offsets: Floats
    residuals: Residuals
    personal: int

    def choose_prior(self, seed: int) -> Prior:
        """Try each choice in turn, and keep those under which the profiles predict best."""
        histories = self._histories(PRIOR_STROKES, np.random.default_rng(seed))
        residuals = self.residuals.take(np.concatenate(histories))

        def error(choice: list[float]) -> float:
            prior, rng = self._prior(*choice), np.random.default_rng(seed)
            shapes = [
                profile.offset(self.design[rows])[:, :SHAPE]
                for history in histories
                for profile, rows in self._replay(history, prior, rng)
            ]
            return residuals.after(np.concatenate(shapes)).mean()

        best = [choices[0] for choices in PRIOR_CHOICES]
        least = error(best)
        for position, choices in enumerate(PRIOR_CHOICES):
            for value in choices[1:]:
                trial = [*best[:position], value, *best[position + 1 :]]
                if (found := error(trial)) < least:
                    best, least = trial, found
        return self._prior(*best)

    def examples(self, prior: Prior, rng: np.random.Generator) -> tuple[Ints, LinearPrediction]:
        """Predictions, with the stroke that each is of. A stroke's best one comes first.

        Histories are played backwards too. Otherwise experience would stand for lateness in a
        session, and a regular would be expected to begin the next one as they ended the last.
        """
        histories = self._histories(REPLAYED_STROKES, rng)
        forward = self._play(histories, prior, rng)
        backward = self._play([history[::-1] for history in histories], prior, rng)
        # Together the two know all of a player's other strokes, as a profile in use does.
        lateness = np.empty((len(self.design), 1), dtype=np.float32)
        for history in histories:
            lateness[history, 0] = (np.arange(len(history)) + 0.5) / len(history)
        pairs = zip(forward[1], backward[1], strict=True)
        both = LinearPrediction(
            *(later + lateness[forward[0]] * (earlier - later) for earlier, later in pairs)
        )

        firsts = rng.choice(forward[0], 1 + int(NEWCOMERS * len(forward[0])) // NEWCOMER_STROKES)
        owners = (self.strokes.by_player[self.strokes.owners[first]] for first in firsts)
        fresh = [
            own[own >= first][:NEWCOMER_STROKES] for own, first in zip(owners, firsts, strict=True)
        ]
        unknown = forward[0][rng.random(len(forward[0])) < UNKNOWN_PLAYERS]
        initial = self._predict(KalmanState.initial(prior), prior, unknown)
        newcomers = self._play(fresh, prior, rng)
        return _joined([(forward[0], both), forward, backward, newcomers, (unknown, initial)])

    def _play(
        self, histories: list[Ints], prior: Prior, rng: np.random.Generator
    ) -> tuple[Ints, LinearPrediction]:
        """Play through the histories. The predictions come in the order of the strokes."""
        steps = (step for history in histories for step in self._replay(history, prior, rng))
        rows, linear = _joined([(rows, self._predict(own, prior, rows)) for own, rows in steps])
        order = np.argsort(rows, kind="stable")
        return rows[order], LinearPrediction(*(column[order] for column in linear))

    def _predict(self, profile: KalmanState, prior: Prior, rows: Ints) -> LinearPrediction:
        ends = self.strokes.ends[rows]
        return predict_linear(profile, prior, self.population, self.design[rows], ends)

    def learn(self, profile: KalmanState, prior: Prior, rows: Ints) -> KalmanState:
        profile.learn(prior, self.design[rows], self.strokes.ends[rows], self.offsets[rows])
        return profile

    def _replay(
        self, history: Ints, prior: Prior, rng: np.random.Generator
    ) -> Iterator[tuple[KalmanState, Ints]]:
        """Yield the next few strokes, with the profile as it was before them."""
        profile = KalmanState.initial(prior)
        while (done := profile.strokes) < len(history):
            rows = history[done : done + 1 + int(rng.random() * (2 + MAX_LAG * done))]
            yield profile, rows
            self.learn(profile, prior, rows)

    def _histories(self, limit: int, rng: np.random.Generator) -> list[Ints]:
        """Whole histories of players drawn at random, up to `limit` strokes in all."""
        everyone, histories = list(self.strokes.by_player.values()), []
        for player in rng.permutation(len(everyone)):
            if limit > 0:
                histories.append(everyone[player][-limit:])
                limit -= len(histories[-1])
        return histories

    def _prior(self, heading: float, chord: float, rest: float, drift: float) -> Prior:
        variance = np.full(self.personal, rest)
        variance[: 1 + CHORD_FEATURES] = chord
        variance[: 1 + HEADING_FEATURES] = heading
        variance[0] = OFFSET_VARIANCE
        return Prior(variance, drift, self.residuals.typical, FilterSettings(), ChangeSettings())


def _joined(parts: list[tuple[Ints, LinearPrediction]]) -> tuple[Ints, LinearPrediction]:
    columns = zip(*(linear for _, linear in parts), strict=True)
    joined = LinearPrediction(*(np.concatenate(column, dtype=np.float32) for column in columns))
    return np.concatenate([rows for rows, _ in parts]), joined
