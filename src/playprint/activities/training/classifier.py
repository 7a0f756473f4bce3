"""Kernel ridge regression. Leave-one-out scores come free, and set the ridge and temperature."""

from collections.abc import Sequence

import numpy as np

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.live.classifier import AutoMethod
from playprint.activities.live.episodes import Episode
from playprint.activities.live.predictions import familiarity_threshold
from playprint.activities.training.kernel import fit_kernel
from playprint.errors import warn
from playprint.kernels import Floats, Ints
from playprint.learning.probabilities import fit_temperature

MAX_EXAMPLES = 4000  # Time grows with the cube of this, and the model's size with it.
RIDGES = (0.03, 0.4)  # for clean labels, and for noisy ones
SCALE = 10.0  # Scores lie between 0 and 1; this brings them into the range of the temperatures.


def fit_auto(examples: Sequence[Episode], labels: Ints, encoder: Encoder, seed: int) -> AutoMethod:
    rng, classes = np.random.default_rng(seed), int(labels.max()) + 1
    if len(examples) > MAX_EXAMPLES:
        warn(f"the classifier learns from {MAX_EXAMPLES:,} of the {len(examples):,} examples")
        kept = _balanced_sample(labels, MAX_EXAMPLES, rng)
        examples, labels = [examples[row] for row in kept], labels[kept]
    kernel = fit_kernel(examples, labels, encoder, rng)
    gram, targets = kernel.gram(), np.eye(classes)[labels]
    fits = (_ridge(gram, targets, ridge) for ridge in RIDGES)
    weights, left_out = min(fits, key=lambda fit: float(np.square(fit[1] - targets).sum()))
    temperature = fit_temperature(SCALE * left_out, labels)
    return AutoMethod(
        kernel, weights, SCALE, temperature, familiarity_threshold(left_out.max(axis=1))
    )


def _ridge(gram: Floats, targets: Floats, ridge: float) -> tuple[Floats, Floats]:
    """The weights, and what each example would score had it been left out."""
    from scipy.linalg.lapack import dpotrf, dtrtri

    padded = np.array(gram, order="F")
    padded[np.diag_indices_from(padded)] += ridge
    root = dtrtri(dpotrf(padded, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True)[0]
    weights = root.T @ (root @ targets)
    return weights, targets - weights / np.einsum("ij,ij->j", root, root)[:, None]


def _balanced_sample(labels: Ints, count: int, rng: np.random.Generator) -> Ints:
    """So many rows at random, taken from each class in turn, so that rare classes stay whole."""
    order = rng.permutation(len(labels))
    turn = np.empty(len(labels))
    for label in np.unique(labels):
        turn[labels[order] == label] = np.arange(np.sum(labels == label))
    return np.sort(order[np.argsort(turn, kind="stable")[:count]])
