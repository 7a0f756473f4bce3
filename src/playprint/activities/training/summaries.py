"""What marks a class or a cluster, in a signature that is small enough to read."""

from collections.abc import Sequence
from math import inf

import numpy as np

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.fitted import ClassSummary
from playprint.activities.live.episodes import Episode, normalised_raster
from playprint.activities.live.intervals import Intervals
from playprint.activities.papers.allen import decode, qualitative_sequence
from playprint.activities.papers.signature import Signature
from playprint.kernels import Floats, Ints, Singles

STEPS = 24  # of the occupancy; a multiple of PHASES, and of the thirds that descriptions name
PHASES = 4  # parts of an activity, in each of which a fluent may stand out
SAMPLED = 30  # examples of each class, which bounds the time
MAX_SALIENT = 8  # fluents: few enough to read
INTERVALS_PER_FLUENT = 2  # Only the longest count, so that flicker does not swamp the relations.
MAX_RELATIONS = 8  # few enough to read
PRESENCE = 0.5  # That a fluent occurs at all counts for less than that it holds for long.
ABSOLUTE = 0.5  # How something moves is more often the point than where, or along which axis.
REDUNDANT = 0.9  # Of two fluents whose occupancies have this cosine, one is enough.


def fit_summaries(
    examples: Sequence[Episode], labels: Ints, encoder: Encoder, rng: np.random.Generator
) -> tuple[ClassSummary, ...]:
    classes = range(int(labels.max()) + 1)
    samples = [
        [examples[row] for row in rng.permutation(np.flatnonzero(labels == label))[:SAMPLED]]
        for label in classes
    ]
    observable = [[episode.observable for episode in sample] for sample in samples]
    rasters = [
        [
            normalised_raster(*pair, len(encoder.observable), STEPS)
            for pair in zip(*own, strict=True)
        ]
        for own in zip(samples, observable, strict=True)
    ]
    occupancies = np.array([np.mean(own, axis=0) for own in rasters])
    present = np.array(
        [
            np.mean([np.isin(range(len(encoder.observable)), s.fluent) for s in own], 0)
            for own in observable
        ]
    )
    features = np.concatenate(
        [
            occupancies.reshape(len(occupancies), PHASES, -1, len(encoder.observable)).mean(2),
            PRESENCE * present[:, None],
        ],
        1,
    )
    summaries = []
    for label in classes:
        elsewhere = (features.sum(axis=0) - features[label]) / max(len(classes) - 1, 1)
        contrast = (features[label] - elsewhere).max(axis=0) + 1e-3 * features[label].mean(axis=0)
        if encoder.discretizer:
            contrast[encoder.discretizer.absolute_fluents] *= ABSOLUTE
        salient = _distinct(contrast, np.concatenate(rasters[label]))
        others = [each for other in classes if other != label for each in observable[other]]
        negatives = [others[at] for at in rng.permutation(len(others))[: 2 * SAMPLED]]
        hidden = [
            normalised_raster(e, e.hidden, len(encoder.hidden), STEPS) for e in samples[label]
        ]
        summaries.append(
            ClassSummary(
                salient,
                np.ascontiguousarray(occupancies[label][:, salient].T),
                np.ascontiguousarray(np.mean(hidden, axis=0).T),
                *_distinctive_relations(observable[label], negatives, salient, rng),
                INTERVALS_PER_FLUENT,
            )
        )
    return tuple(summaries)


def _distinct(contrast: Floats, shares: Singles) -> Ints:
    """The fluents of most contrast, without those that only repeat an earlier one."""
    chosen: list[int] = []
    unit = shares / np.maximum(np.linalg.norm(shares, axis=0), 1e-9)
    for fluent in np.argsort(-contrast, kind="stable")[: 4 * MAX_SALIENT]:
        if contrast[fluent] > 0 and not (unit[:, fluent] @ unit[:, chosen] > REDUNDANT).any():
            chosen.append(int(fluent))
    return np.array(chosen[:MAX_SALIENT], dtype=np.int64)


def _distinctive_relations(
    own: list[Intervals], others: list[Intervals], salient: Ints, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    ours, theirs = (
        [qualitative_sequence(each.longest(salient, INTERVALS_PER_FLUENT), inf) for each in group]
        for group in (own, others)
    )
    codes = np.unique(Signature.learn(ours, rng).relations)
    first, _, second = decode(codes)
    codes = codes[first != second]
    shares = np.column_stack(
        [
            sum((np.isin(codes, each) for each in group), np.zeros(len(codes))) / max(len(group), 1)
            for group in (ours, theirs)
        ]
    )
    best = np.argsort(shares[:, 1] - shares[:, 0], kind="stable")[:MAX_RELATIONS]
    best = best[shares[best, 0] > shares[best, 1]]
    return codes[best], shares[best]
