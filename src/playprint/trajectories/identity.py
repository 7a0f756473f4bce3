"""Who drew these strokes?

A network that was trained to tell the training players apart gives each stroke an embedding. A
player is only the running mean of theirs, so a new player needs no refit. Matches are scored by
probabilistic linear discriminant analysis.
"""

from dataclasses import replace
from typing import Self

import numpy as np

from playprint.kernels import Floats, Ints, Singles
from playprint.learning.network import Layer
from playprint.learning.network_training import BATCH, train_network
from playprint.learning.probabilities import fit_temperature, softmax
from playprint.learning.scaling import NormalScores
from playprint.progress import announce
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.descriptors import DESCRIPTORS, TRAITS, describe
from playprint.trajectories.strokes import Strokes

HIDDEN, DIMENSIONS = 256, 96
EPOCHS, MAX_STEPS, DECAY, INPUT_NOISE = 40, 3000, 0.3, 0.2
MAX_TRAINED_PLAYERS, MAX_TRAINED_STROKES = 500, 60_000
SCALED_BY = 30_000  # strokes
SHRINKAGE = 0.1  # of the spread within a player, towards a sphere
# A new player may differ where the training players did not, and anyone differs from day to day.
LEAST_DIFFERENCE, DAILY_SHARE = 0.003, 0.1
FEW_PLAYERS, CAUTIOUS_TEMPERATURE = 5, 16.0
MEMORY = 2000  # strokes, after which the older ones fade
HELD_OUT, CALIBRATION_BLOCKS, MAX_CALIBRATION_PLAYERS = 0.25, (1, 3, 10, 30), 2000


@storable(frozen=False)
class Fingerprint:
    """A player's mean embedding, and the mean normal score of each of the `TRAITS`."""

    mean: Floats = stored("mean", Shape("dimensions"))
    traits: Floats = stored("traits", Shape(len(TRAITS)))
    strokes: int = stored("strokes")

    def check(self) -> None:
        expect(self.strokes > 0, "a count above zero")


@storable
class Identifier:
    """`differences` is the variance between players on each axis, where one player's is 1."""

    scores: NormalScores = stored("scores")
    hidden: Layer = stored("hidden")
    projection: Singles = stored("projection", Shape("hidden", "dimensions"))
    centre: Floats = stored("centre", Shape("dimensions"))
    differences: Floats = stored("differences", Shape("dimensions"))
    temperature: float = stored("temperature")
    players: dict[str, Fingerprint] = stored("players")

    @classmethod
    def fit(cls, strokes: Strokes, seed: int) -> Self:
        """Calibrate the probabilities on each player's latest strokes, then learn from all."""
        announce("Learning to tell players apart")
        rows = np.empty((len(strokes), DESCRIPTORS))
        for row, stroke in zip(rows, strokes.items, strict=True):
            row[:] = describe(stroke.points)
        late = strokes.latest(HELD_OUT)
        trial = cls._fit(rows[~late], strokes.take(~late).by_player, seed)
        temperature = trial._calibrate(rows[late], strokes.take(late).by_player)
        if len(trial.players) < FEW_PLAYERS:
            # So few cannot show how easily the players who come later will be confused.
            temperature = max(temperature, CAUTIOUS_TEMPERATURE / len(trial.players))
        return replace(cls._fit(rows, strokes.by_player, seed), temperature=temperature)

    def learn(self, player: str, points: Floats) -> None:
        scores = self.scores.apply(describe(points)[None])
        embedding, traits = self._embed(scores)[0], scores[0, : len(TRAITS)]
        known = self.players.setdefault(player, Fingerprint(embedding.copy(), traits.copy(), 0))
        known.strokes += 1
        known.mean += (embedding - known.mean) / min(known.strokes, MEMORY)
        known.traits += (traits - known.traits) / min(known.strokes, MEMORY)

    def busiest(self, most: int | None) -> list[str]:
        """The players with most strokes, in the order in which they were met."""
        chosen = set(sorted(self.players, key=lambda name: -self.players[name].strokes)[:most])
        return [player for player in self.players if player in chosen]

    def probabilities(self, groups: list[list[Floats]]) -> Floats:
        """For each group of strokes by one hand, the probability of each of `players`."""
        rows = [np.array([describe(points) for points in group]) for group in groups]
        return softmax(self._log_likelihoods(rows) / self.temperature)

    @classmethod
    def _fit(cls, rows: Floats, by_player: dict[str, Ints], seed: int) -> Self:
        from scipy.linalg import eigh

        rng = np.random.default_rng(seed)
        normal = NormalScores.fit(rows[:: 1 + len(rows) // SCALED_BY])
        busiest = sorted(by_player.values(), key=len, reverse=True)[:MAX_TRAINED_PLAYERS]
        share = min(MAX_TRAINED_STROKES / sum(map(len, busiest)), 1)
        busiest = [rng.permutation(own)[: 1 + int(share * len(own))] for own in busiest]
        sizes = np.array([len(own) for own in busiest])
        labels, inputs = (
            np.repeat(np.arange(len(sizes)), sizes),
            np.concatenate([normal.apply(rows[own]).astype(np.float32) for own in busiest]),
        )
        hidden = _train_hidden(inputs, labels, rng)

        means, spread = np.empty((len(sizes), HIDDEN)), np.zeros((HIDDEN, HIDDEN))
        for mean, own_inputs in zip(means, np.split(inputs, np.cumsum(sizes)[:-1]), strict=True):
            units = np.maximum(own_inputs @ hidden.weights + hidden.bias, 0)
            mean[:] = units.mean(axis=0)
            spread += (units - mean).T @ (units - mean) / len(inputs)
        spread += np.eye(HIDDEN) * (SHRINKAGE * np.diag(spread).mean() + 1 / len(inputs))
        between = means - means.mean(axis=0)
        variances, axes = eigh(between.T @ between / max(len(means) - 1, 1), spread)
        projection = np.ascontiguousarray(axes[:, ::-1][:, :DIMENSIONS], dtype=np.float32)
        beyond_chance = np.maximum(variances[::-1][:DIMENSIONS] - np.mean(1 / sizes), 0)
        centre = means.mean(axis=0) @ projection
        identifier = cls(
            normal, hidden, projection, centre, beyond_chance + LEAST_DIFFERENCE, 1, {}
        )
        for player, own in by_player.items():
            recent = normal.apply(rows[own[-MEMORY:]])
            mean, traits = (
                identifier._embed(recent).mean(axis=0),
                recent.mean(axis=0)[: len(TRAITS)],
            )
            identifier.players[player] = Fingerprint(mean, traits, len(own))
        return identifier

    def _calibrate(self, rows: Floats, by_player: dict[str, Ints]) -> float:
        position = {player: index for index, player in enumerate(self.players)}
        blocks = [
            (position[player], rows[own[first : first + size]])
            for player, own in list(by_player.items())[:MAX_CALIBRATION_PLAYERS]
            for size in CALIBRATION_BLOCKS
            for first in range(0, len(own) - size + 1, size)[: 1 + 400 // len(by_player)]
        ]
        scores = self._log_likelihoods([block for _, block in blocks])
        return fit_temperature(scores, np.array([truth for truth, _ in blocks], dtype=np.int64))

    def _embed(self, scores: Floats) -> Floats:
        units = np.maximum(scores.astype(np.float32) @ self.hidden.weights + self.hidden.bias, 0)
        embedding: Floats = units @ self.projection - self.centre
        return embedding

    def _log_likelihoods(self, groups: list[Floats]) -> Floats:
        counts = np.array([[min(known.strokes, MEMORY)] for known in self.players.values()])
        doubt = 1 / (1 / self.differences + counts)
        means = np.array([known.mean for known in self.players.values()]) * counts * doubt
        doubt += DAILY_SHARE * self.differences
        result = np.empty((len(groups), len(means)))
        for row, group in zip(result, groups, strict=True):
            gaps = self._embed(self.scores.apply(group)).mean(axis=0) - means
            variance = doubt + 1 / len(group)
            row[:] = -(gaps**2 / variance + np.log(variance)).sum(axis=1) / 2
        return result

    def sizes(self) -> dict[str, int]:
        hidden = len(self.hidden.bias.ravel())
        return {"hidden": hidden, "columns": DESCRIPTORS, "units_in": DESCRIPTORS}

    def check(self) -> None:
        expect(self.temperature > 0, "a temperature above zero")
        expect((self.differences > 0).all(), "variances above zero")


def _train_hidden(inputs: Singles, labels: Ints, rng: np.random.Generator) -> Layer:
    def gradient(outputs: Singles, rows: Ints) -> Singles:
        slope = softmax(outputs)
        slope[np.arange(len(rows)), labels[rows]] -= 1
        return slope

    players = int(labels.max()) + 1
    steps = min(EPOCHS * len(inputs) // BATCH, MAX_STEPS) if players > 1 else 0
    widths = (HIDDEN, players)
    network = train_network(
        inputs, gradient, widths=widths, steps=steps, decay=DECAY, noise=INPUT_NOISE, rng=rng
    )
    return network.layers[0]
