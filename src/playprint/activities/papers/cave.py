"""The `cave` classifier: an episode is the activity whose signature it aligns with best."""

from collections.abc import Sequence
from itertools import compress
from typing import Self

import numpy as np

from playprint.activities.live.episodes import Episode
from playprint.activities.live.intervals import Intervals
from playprint.activities.live.predictions import Predictions, familiarity_threshold
from playprint.activities.papers.allen import qualitative_sequence
from playprint.activities.papers.signature import Signature, distances
from playprint.kernels import Floats, Ints, blocks, in_threads
from playprint.learning.probabilities import fit_temperature, softmax
from playprint.storage.layout import expect, storable, stored

# The authors' program keeps the relations that half of a class has. That can leave so little of a
# varied activity that it is taken for a plainer one, so a third is tried too.
SHARES = (1 / 2, 1 / 3)
LEFT_OUT = 200  # training episodes, each taken out of its own signature in turn
SCALE = 100.0  # This brings similarities into the range of the temperatures.


@storable(tag="cave")
class CaveMethod:
    """The frequent relations of each class's signature over the observable fluents."""

    signatures: tuple[Signature, ...] = stored("signatures")
    window: float = stored("window")
    scale: float = stored("scale")
    temperature: float = stored("temperature")
    threshold: float = stored("threshold")

    @classmethod
    def fit(cls, examples: Sequence[Episode], labels: Ints, window: float, seed: int) -> Self:
        sequences = in_threads(lambda each: qualitative_sequence(each.observable, window), examples)
        rng = np.random.default_rng(seed)
        whole = learn_by_class(sequences, labels, rng)
        rows = rng.permutation(len(labels))[:LEFT_OUT]
        tried, truths = [sequences[row] for row in rows], labels[rows]
        own = in_threads(lambda at: whole[truths[at]].without(tried[at]), range(len(rows)))
        trials = []
        for share in SHARES:
            signatures = tuple(each.frequent(share) for each in whole)
            similarity = 1 - distances(signatures, tried)
            for at, signature in enumerate(own):
                if signature.episodes:
                    similarity[at, truths[at]] = 1 - signature.frequent(share).distance(tried[at])
            temperature = fit_temperature(SCALE * similarity, truths)
            probabilities = softmax(SCALE * similarity / temperature)[np.arange(len(rows)), truths]
            threshold = familiarity_threshold(similarity.max(axis=1))
            trials.append(
                (
                    np.log(probabilities).sum(),
                    cls(signatures, window, SCALE, temperature, threshold),
                )
            )
        return max(trials, key=lambda trial: trial[0])[1]

    def predict(self, episodes: Sequence[Episode]) -> Predictions:
        parts = [self._similarity(episodes[block]) for block in blocks(len(episodes), 64)]
        similarity = np.concatenate(parts)
        probabilities = softmax(self.scale * similarity / self.temperature)
        return Predictions(probabilities, similarity.max(axis=1) >= self.threshold)

    def _similarity(self, episodes: Sequence[Episode]) -> Floats:
        sequences = [qualitative_sequence(episode.observable, self.window) for episode in episodes]
        return 1 - distances(self.signatures, sequences)

    def check(self) -> None:
        expect(
            min(self.scale, self.temperature) > 0 and self.window >= 0,
            "a scale and a temperature above zero, and a window",
        )


def learn_by_class(
    sequences: Sequence[Ints], labels: Ints, rng: np.random.Generator
) -> list[Signature]:
    def learn(job: tuple[int, np.random.Generator]) -> Signature:
        own = list(compress(sequences, labels == job[0]))
        return Signature.learn(own, job[1]).recounted(own)

    return in_threads(learn, enumerate(rng.spawn(int(labels.max()) + 1)))


def whole_sequence(episode: Episode, observable_count: int, window: float) -> Ints:
    """The relations of all fluents, where the hidden ones are numbered after the observable."""
    observable, hidden = episode.observable, episode.hidden
    columns = zip(observable, hidden._replace(fluent=hidden.fluent + observable_count), strict=True)
    return qualitative_sequence(Intervals.of(*map(np.concatenate, columns)), window)


def hidden_relations(
    sequences: Sequence[Ints], labels: Ints, counts: tuple[int, int], rng: np.random.Generator
) -> list[Ints]:
    """For each class, the relations that will be inferred (the paper's Table 5).

    `sequences` are whole ones, and `counts` those of the observable and the hidden fluents.
    """
    hidden = np.repeat([False, True], counts)
    return [each.hidden_relations(hidden) for each in learn_by_class(sequences, labels, rng)]
