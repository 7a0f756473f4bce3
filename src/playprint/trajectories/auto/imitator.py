"""The `auto` method, from its stages."""

from typing import Self

import numpy as np

from playprint.kernels import Floats, Ints
from playprint.learning.scaling import StandardScores
from playprint.progress import announce
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.auto.code import CODE, SHAPE, SLOW_WAVES, decode, encode
from playprint.trajectories.auto.correction import Correction
from playprint.trajectories.auto.features import Featurizer
from playprint.trajectories.auto.loss import Misses
from playprint.trajectories.auto.population import fit_population
from playprint.trajectories.auto.profile import Prior, Profile
from playprint.trajectories.auto.rehearsal import CUES, Rehearsal, read_profile
from playprint.trajectories.auto.repertoire import OWN_STROKES, POPULATION_STROKES, Repertoire
from playprint.trajectories.geometry import to_path
from playprint.trajectories.strokes import Situation, Stroke, Strokes
from playprint.trajectories.variation import carry_over, vary

HELD_OUT_RUN, FOLDS = 10, 5  # One run of consecutive strokes in every five is held out.
MAX_PERSONAL = 64  # A profile's time and size grow with the square of this.
# With so much suitability among their own strokes (that of about ten), half of a player's samples
# are made from them.
HALF_OWN = 1.5
FRESHNESS = 150  # A stroke this many strokes old is drawn 1/e as often as the latest.
STYLE_TOLERANCE = 0.3  # in typical misses


@storable(frozen=False)
class Player:
    profile: Profile = stored("profile")
    repertoire: Repertoire = stored("repertoire")


@storable(tag="auto")
class AutoImitator:
    """`pool` holds strokes of all players, and `pool_codes` what was expected of each."""

    featurizer: Featurizer = stored("featurizer")
    scores: StandardScores = stored("scores")
    population: Floats = stored("population", Shape("design", CODE))
    prior: Prior = stored("prior")
    correction: Correction | None = stored("correction")
    pool: Repertoire = stored("pool")
    pool_codes: Floats = stored("pool_codes", Shape("pooled", CODE))
    players: dict[str, Player] = stored("players")

    @classmethod
    def fit(cls, strokes: Strokes, *, kinds: int, vectors: int, seed: int) -> Self:
        rng = np.random.default_rng(seed)
        announce("Fitting the population")
        featurizer = Featurizer.fit(strokes, kinds, vectors)
        features = np.array([featurizer(stroke.situation) for stroke in strokes.items])
        scores = StandardScores.fit(features)
        design = np.column_stack([np.ones(len(strokes)), scores.apply(features)])
        codes = np.array(
            [
                encode(path, len(s.points))
                for path, s in zip(strokes.paths, strokes.items, strict=True)
            ]
        )
        misses = Misses.of_straight_line(strokes.paths)
        owners = np.unique(strokes.owners, return_inverse=True)[1]
        population = fit_population(design, codes, misses, owners)
        usual = design @ population

        announce("Learning the players")
        personal = min(1 + featurizer.personal, MAX_PERSONAL)
        rehearsal = Rehearsal(
            strokes, population, design, codes - usual, misses.after(usual[:, :SHAPE]), personal
        )
        prior = rehearsal.choose_prior(seed)
        rows, reading = rehearsal.examples(prior, rng)
        left = misses.take(rows).after(reading.code[:, :SHAPE])
        correction = Correction.fit(
            reading, left, rows // HELD_OUT_RUN % FOLDS == 0, len(np.unique(rows)), seed
        )

        def repertoire(kept: np.ndarray) -> Repertoire:
            return Repertoire.of(strokes.ends[kept], design[kept], strokes.paths[kept])

        players = {
            name: Player(
                rehearsal.teach(Profile.blank(prior), prior, own), repertoire(own[-OWN_STROKES:])
            )
            for name, own in strokes.by_player.items()
        }
        pooled = np.sort(rng.permutation(len(strokes))[:POPULATION_STROKES])
        pool_codes = [
            _linear(design[row, None], population, players[strokes.owners[row]].profile)[0]
            for row in pooled
        ]
        pool = repertoire(pooled)
        return cls(
            featurizer, scores, population, prior, correction, pool, np.array(pool_codes), players
        )

    def predict(self, player: str | None, situation: Situation) -> Floats:
        design = self._design(situation)[None]
        reading = read_profile(self._profile(player), self.population, design, situation.ends[None])
        code = reading.code
        if self.correction:
            code[:, :SHAPE] += self.correction.shapes(reading)
        return decode(code[0])

    def sample(self, player: str | None, situation: Situation, rng: np.random.Generator) -> Floats:
        """Carry a real stroke over to this player and this situation, and vary it."""
        # The correction has seen the kept strokes, and would explain part of each away. So
        # expectations here are those of the linear stages alone.
        profile = self._profile(player)
        code = _linear(self._design(situation)[None], self.population, profile)[0]
        source = self.players[player].repertoire if player in self.players else None
        age = np.arange(len(source or ()), 0.0, -1) / FRESHNESS
        odds = source.suitability(situation.ends, age) if source else age
        if source and rng.random() * (odds.sum() + HALF_OWN) < odds.sum():
            drawn = _draw_two(odds, rng)
            codes = _linear(source.design[drawn].astype(float), self.population, profile)
        else:
            # Of other people's strokes, those that were expected to look like this one.
            gaps = (self.pool_codes[:, SLOW_WAVES] - code[SLOW_WAVES]) / self.prior.typical_miss
            unlike = np.square(gaps / STYLE_TOLERANCE).sum(axis=1) / 2
            source = self.pool
            drawn = _draw_two(source.suitability(situation.ends, unlike - unlike.min()), rng)
            codes = self.pool_codes[drawn]
        expected = decode(code)
        first, second = (
            carry_over(source.paths[at].astype(float), decode(then), expected)
            for at, then in zip(drawn, codes, strict=True)
        )
        return vary(first, expected, second, source.paths[:, -1, 0].astype(float), rng)

    def learn(self, player: str, stroke: Stroke) -> None:
        design, ends = self._design(stroke.situation)[None], stroke.situation.ends[None]
        path = to_path(stroke.points)
        if player not in self.players:
            nothing = Repertoire.of(ends[:0], design[:0], path[None][:0])
            self.players[player] = Player(Profile.blank(self.prior), nothing)
        known = self.players[player]
        departure = encode(path, len(stroke.points)) - design @ self.population
        known.profile.learn(self.prior, design, ends, departure)
        known.repertoire = known.repertoire.extended(ends, design, path[None])

    def _design(self, situation: Situation) -> Floats:
        design = np.ones(len(self.population))
        design[1:] = self.scores.apply(self.featurizer(situation))
        return design

    def _profile(self, player: str | None) -> Profile:
        return self.players[player].profile if player in self.players else Profile.blank(self.prior)

    def sizes(self) -> dict[str, int]:
        personal = min(1 + self.featurizer.personal, MAX_PERSONAL)
        return {"design": 1 + self.featurizer.width, "personal": personal, "pooled": len(self.pool)}

    def check(self) -> None:
        width = self.featurizer.width
        expect(len(self.scores.mean) == width and len(self.pool), "a scale for each feature")
        if self.correction:
            expect(len(self.correction.scores.mean) == width + CUES, "a scale for each cue")


def _draw_two(odds: Floats, rng: np.random.Generator) -> Ints:
    bounds = np.cumsum(odds)
    return np.asarray(np.searchsorted(bounds, rng.random(2) * bounds[-1]))


def _linear(design: Floats, population: Floats, profile: Profile) -> Floats:
    codes: Floats = design @ population + profile.departure(design)
    return codes
