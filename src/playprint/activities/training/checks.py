"""Warnings about labels: numbers taken for names, and fluents that give them away."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.live.discretizer import Discretizer
from playprint.activities.live.episodes import NONE, Episode, Series, normalised_raster
from playprint.errors import warn
from playprint.kernels import Ints
from playprint.messages import count_of, listing

THROUGHOUT = 0.99  # the share of an example for which a leaking fluent holds
MIN_EXAMPLES = 3  # With fewer in a class, a fluent can look like its label by chance.
SAMPLED = 5  # examples of each class, so that the check costs little
MOSTLY_DISTINCT = 0.5  # With more labels an example than this, the numbers were measured.
ENOUGH_TO_TELL = 10  # Among fewer examples, it is no sign that each has a label of its own.
# A leading zero, as in 007, marks an id. A decimal comma stays in a label as it was typed.
_NUMBER = re.compile(r"[+-]?(?!0\d)(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_MISSING = frozenset({NONE, "", "na", "n/a", "nan", "null"})  # how loggers write no number


def warn_of_numeric_labels(labels: Sequence[str], examples: int, source: str) -> None:
    """Warn that numbers are taken as names, unless they are class ids counted from 0 or 1."""
    texts = [label.strip() for label in labels if label.strip().lower() not in _MISSING]
    if len(texts) < 2 or not all(map(_NUMBER.fullmatch, texts)):
        return
    values = np.array([float(text.replace(",", ".")) for text in texts])
    order, found = np.argsort(values), count_of(len(texts), "value")
    span = f"from {texts[order[0]]} to {texts[order[-1]]}"
    distinct = examples >= ENOUGH_TO_TELL and len(texts) > MOSTLY_DISTINCT * examples
    if distinct or (values != np.round(values)).any():
        warn(
            f"{source}: label looks like a measurement or a score, with {found} {span} in "
            f"{count_of(examples, 'example')}. This is classification, not regression: each value "
            "becomes a class of its own, and no other can be predicted. Bin it into a few named "
            f'ranges first, as with label=pl.when(pl.col("label") < {np.median(values):g})'
            '.then(pl.lit("low")).otherwise(pl.lit("high"))'
        )
    elif values.min() not in (0, 1) or (np.diff(values[order]) != 1).any():
        warn(
            f"{source}: label is a number, {span}. Its {found} are taken as names of classes, in "
            "no order, and come back as text; if it is an amount, bin it into a few named ranges"
        )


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
