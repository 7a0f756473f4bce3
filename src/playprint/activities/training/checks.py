"""Fluents that are no evidence of an activity, but its label under another name."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.live.discretizer import Discretizer
from playprint.activities.live.episodes import Episode, Series, normalised_raster
from playprint.errors import warn
from playprint.kernels import Ints
from playprint.messages import listing

THROUGHOUT = 0.99  # the share of an example for which a leaking fluent holds
MIN_EXAMPLES = 3  # With fewer in a class, a fluent can look like its label by chance.
SAMPLED = 5  # examples of each class, so that the check costs little


def warn_of_leakage(examples: Sequence[Episode], classes: Ints, encoder: Encoder) -> None:
    """Warn if each class has a fluent that holds all through its examples, and in no others."""
    counts = np.bincount(classes)
    if len(counts) < 2 or counts.min() < MIN_EXAMPLES:
        return

    def shares(example: Episode) -> np.ndarray:
        return normalised_raster(example, example.discrete, len(encoder.observable), 1).ravel()

    sampled = [np.flatnonzero(classes == label)[:SAMPLED] for label in range(len(counts))]
    by_class = [np.array([shares(examples[row]) for row in rows]) for rows in sampled]
    always = np.array([rows.min(axis=0) >= THROUGHOUT for rows in by_class])
    ever = np.array([rows.max(axis=0) > 0 for rows in by_class])
    leaking = always & (ever.sum(axis=0) == 1)
    names = (
        [encoder.observable[f] for f in leaking.argmax(axis=1)] if leaking.any(axis=1).all() else []
    )
    if encoder.discretizer:
        names += _numbered_labels(
            [[examples[row] for row in rows] for rows in sampled], encoder.discretizer
        )
    if names:
        warn(
            f"{listing(names)} never change within an activity, and differ between them, so they "
            "give the answer away; unless they are known during play, name them with --hidden"
        )


def _numbered_labels(by_class: list[list[Episode]], discretizer: Discretizer) -> list[str]:
    """The numeric channels that have one value for each class."""
    count = len(discretizer.channels.items)
    values = [
        np.concatenate(
            [e.observed.signals[:, :count] for e in own if isinstance(e.observed, Series)]
        )
        for own in by_class
    ]
    constant = np.all([np.ptp(rows, axis=0) == 0 for rows in values], axis=0)
    distinct = (np.diff(np.sort([rows[0] for rows in values], axis=0), axis=0) > 0).all(axis=0)
    return list(
        compress(discretizer.channels.names, constant & distinct & discretizer.channels.numeric)
    )
