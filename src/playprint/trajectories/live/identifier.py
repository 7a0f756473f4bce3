"""Who drew these strokes?

A network that was trained to tell the training players apart gives each stroke an embedding. A
player is only the running mean of theirs, so a new player needs no refit. Matches are scored by
probabilistic linear discriminant analysis.
"""

from collections.abc import Collection, Iterator

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Floats, Ints, Singles, blocks
from playprint.learning.network import Layer
from playprint.learning.probabilities import softmax
from playprint.learning.scaling import NormalScores
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.binding import InCore, as_doubles, as_path, converted
from playprint.trajectories.live.descriptors import DESCRIPTORS, TRAITS, describe

_SCORES_A_BLOCK = 2**18  # A block of scores then stays in the processor's cache.


@storable(frozen=False)
class PlayerEmbedding:
    """A player's mean embedding, and the mean normal score of each of the `TRAITS`."""

    mean: Floats = stored("mean", Shape("dimensions"))
    traits: Floats = stored("traits", Shape(len(TRAITS)))
    strokes: int = stored("strokes")

    def check(self) -> None:
        expect(self.strokes > 0, "a count above zero")


@storable
class Identifier(InCore):
    """`differences` is the variance between players on each axis, where one player's is 1.

    A player varies from day to day by `daily_share` of it. Strokes fade after `memory` more.
    """

    reader = "pp_read_stroke_embedder"

    scores: NormalScores = stored("scores")
    hidden: Layer = stored("hidden")
    projection: Singles = stored("projection", Shape("hidden", "dimensions"))
    centre: Floats = stored("centre", Shape("dimensions"))
    differences: Floats = stored("differences", Shape("dimensions"))
    temperature: float = stored("temperature")
    daily_share: float = stored("daily_share")
    memory: int = stored("memory")

    def learn(self, known: PlayerEmbedding | None, points: Floats) -> PlayerEmbedding:
        """Add a stroke to a player's running means, in place, or start them."""
        known = known or PlayerEmbedding(np.zeros(len(self.centre)), np.zeros(len(TRAITS)), 0)
        core, count = self.core, len(points)
        room = core.room(lib.pp_stroke_new_embedding_room, count)
        known.strokes += 1
        means = as_doubles(known.mean), as_doubles(known.traits)
        stroke = converted(as_path, points), count
        lib.pp_stroke_add_embedding(core.pointer, *stroke, room, known.strokes, *means)
        return known

    def best_matches(
        self, players: Collection[PlayerEmbedding], groups: list[list[Floats]]
    ) -> tuple[Ints, Floats]:
        """For each group of strokes by one person, the likeliest of `players`, and how likely."""
        rows = [np.array([describe(points) for points in group]) for group in groups]
        best, probability = np.zeros(len(rows), dtype=np.int64), np.zeros(len(rows))
        for chosen, scores in self.log_likelihoods(players, rows):
            odds = softmax(scores / self.temperature)
            best[chosen], probability[chosen] = odds.argmax(axis=1), odds.max(axis=1)
        return best, probability

    def embed(self, scores: Floats) -> Floats:
        core, embeddings = self.core, np.empty((len(scores), len(self.centre)))
        room, rows = core.room(lib.pp_stroke_new_embedding_room, 0), converted(as_doubles, scores)
        lib.pp_stroke_embed(core.pointer, rows, len(scores), room, as_doubles(embeddings))
        return embeddings

    def log_likelihoods(
        self, players: Collection[PlayerEmbedding], groups: list[Floats]
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield the positions of some groups of descriptors, with their score for each player.

        Groups of one size share their variances, so all their scores are one matrix product.
        """
        counts = np.array([min(known.strokes, self.memory) for known in players])
        distinct, count_of = np.unique(counts, return_inverse=True)
        uncertainty = 1 / (1 / self.differences + distinct[:, None])
        means = np.array([known.mean for known in players]) * (
            counts[:, None] * uncertainty[count_of]
        )
        found = np.array([self.embed(self.scores.apply(group)).mean(axis=0) for group in groups])
        sizes = np.array([len(group) for group in groups], dtype=np.int64)
        for size in np.unique(sizes):
            variance = uncertainty + self.daily_share * self.differences + 1 / size
            precision = (1 / variance)[count_of]
            weights = np.hstack([-precision / 2, means * precision]).T
            bias = (
                -((means**2 * precision).sum(axis=1) + np.log(variance).sum(axis=1)[count_of]) / 2
            )
            rows = np.flatnonzero(sizes == size)
            for block in blocks(len(rows), 1 + _SCORES_A_BLOCK // len(means)):
                own = found[rows[block]]
                yield rows[block], np.hstack([own**2, own]) @ weights + bias

    def sizes(self) -> dict[str, int]:
        hidden = len(self.hidden.bias.ravel())
        return {"hidden": hidden, "columns": DESCRIPTORS, "units_in": DESCRIPTORS}

    def check(self) -> None:
        expect(self.temperature > 0, "a temperature above zero")
        expect(self.daily_share >= 0 and self.memory > 0, "a memory of some strokes")
        expect((self.differences > 0).all(), "variances above zero")
        expect(self.core, "parts that the core can read")
