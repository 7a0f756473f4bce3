"""The `auto` classifier. Its leave-one-out answers come free, and set its ridge and calibration."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from playprint.activities.auto.likeness import Likeness
from playprint.activities.episodes import Episode
from playprint.activities.intake import Intake
from playprint.activities.verdicts import Verdicts, familiarity_threshold
from playprint.errors import warn
from playprint.kernels import Floats, Ints, blocks
from playprint.learning.probabilities import fit_temperature, softmax
from playprint.storage.layout import Shape, expect, storable, stored

MAX_EXAMPLES = 4000  # Time grows with the cube of this, and the model's size with it.
RIDGES = (0.03, 0.4)  # for clean labels, and for noisy ones
SCALE = 10.0  # Scores lie between 0 and 1; this brings them into the range of the temperatures.


@storable(tag="auto")
class AutoRecogniser:
    likeness: Likeness = stored("likeness")
    weights: Floats = stored("weights", Shape("examples", "labels"))
    temperature: float = stored("temperature")
    threshold: float = stored("threshold")

    @classmethod
    def fit(cls, examples: Sequence[Episode], labels: Ints, intake: Intake, seed: int) -> Self:
        rng, classes = np.random.default_rng(seed), int(labels.max()) + 1
        if len(examples) > MAX_EXAMPLES:
            warn(f"the classifier learns from {MAX_EXAMPLES:,} of the {len(examples):,} examples")
            kept = evenly_by_class(labels, MAX_EXAMPLES, rng)
            examples, labels = [examples[row] for row in kept], labels[kept]
        likeness = Likeness.fit(examples, labels, intake, rng)
        gram, targets = likeness.among_training(), np.eye(classes)[labels]
        fits = (_ridge(gram, targets, ridge) for ridge in RIDGES)
        weights, left_out = min(fits, key=lambda fit: float(np.square(fit[1] - targets).sum()))
        temperature = fit_temperature(SCALE * left_out, labels)
        return cls(likeness, weights, temperature, familiarity_threshold(left_out.max(axis=1)))

    def judge(self, episodes: Sequence[Episode]) -> Verdicts:
        parts = (episodes[block] for block in blocks(len(episodes), 1024))
        scores = np.concatenate([self.likeness.to_training(part) @ self.weights for part in parts])
        return Verdicts(
            softmax(SCALE * scores / self.temperature), scores.max(axis=1) >= self.threshold
        )

    def check(self) -> None:
        expect(self.temperature > 0, "a temperature above zero")


def _ridge(gram: Floats, targets: Floats, ridge: float) -> tuple[Floats, Floats]:
    """The weights, and what each example would score had it been left out."""
    from scipy.linalg.lapack import dpotrf, dtrtri

    padded = np.array(gram, order="F")
    padded[np.diag_indices_from(padded)] += ridge
    root = dtrtri(dpotrf(padded, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True)[0]
    weights = root.T @ (root @ targets)
    return weights, targets - weights / np.einsum("ij,ij->j", root, root)[:, None]


def evenly_by_class(labels: Ints, count: int, rng: np.random.Generator) -> Ints:
    """So many rows at random, taken from each class in turn, so that rare classes stay whole."""
    order = rng.permutation(len(labels))
    turn = np.empty(len(labels))
    for label in np.unique(labels):
        turn[labels[order] == label] = np.arange(np.sum(labels == label))
    return np.sort(order[np.argsort(turn, kind="stable")[:count]])
