"""Fluents that are no evidence of an activity, but its label under another name."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from playprint.activities.episodes import Episode, Series, stretched
from playprint.activities.intake import Intake
from playprint.activities.sensor import Sensor
from playprint.errors import warn
from playprint.kernels import Ints
from playprint.messages import listing

THROUGHOUT, MIN_EXAMPLES, SAMPLED = 0.99, 3, 5


def warn_of_giveaways(examples: Sequence[Episode], classes: Ints, intake: Intake) -> None:
    """Warn if each class has a fluent that holds all through its examples, and in no others."""
    counts = np.bincount(classes)
    if len(counts) < 2 or counts.min() < MIN_EXAMPLES:
        return

    def shares(example: Episode) -> np.ndarray:
        return stretched(example, example.discrete, len(intake.seen), 1).ravel()

    sampled = [np.flatnonzero(classes == label)[:SAMPLED] for label in range(len(counts))]
    by_class = [np.array([shares(examples[row]) for row in rows]) for rows in sampled]
    always = np.array([rows.min(axis=0) >= THROUGHOUT for rows in by_class])
    ever = np.array([rows.max(axis=0) > 0 for rows in by_class])
    telltale = always & (ever.sum(axis=0) == 1)
    names = [intake.seen[f] for f in telltale.argmax(axis=1)] if telltale.any(axis=1).all() else []
    if intake.sensor:
        names += _numbered_labels(
            [[examples[row] for row in rows] for rows in sampled], intake.sensor
        )
    if names:
        warn(
            f"{listing(names)} never change within an activity, and differ between them, so they "
            "give the answer away; unless they are known during play, name them with --hidden"
        )


def _numbered_labels(by_class: list[list[Episode]], sensor: Sensor) -> list[str]:
    """The numeric channels that have one value for each class."""
    count = len(sensor.channels.items)
    values = [
        np.concatenate(
            [e.observed.signals[:, :count] for e in own if isinstance(e.observed, Series)]
        )
        for own in by_class
    ]
    constant = np.all([np.ptp(rows, axis=0) == 0 for rows in values], axis=0)
    distinct = (np.diff(np.sort([rows[0] for rows in values], axis=0), axis=0) > 0).all(axis=0)
    return list(compress(sensor.channels.names, constant & distinct & sensor.channels.numeric))
