"""The terms of a description: what can be measured of an option, and in which situations."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from playprint.decisions.encoding.encoder import Encoder
from playprint.decisions.live.choice import Batch
from playprint.kernels import Bools, Floats, Singles
from playprint.learning.coded_column import CodedColumn

MOST_ACTIONS = 16  # that are spoken of, the commonest
MOST_CATEGORIES = 8  # the same, of one feature
MOST_MEASURES = 64  # Each adds to the time that every player takes.
LEAST_SCENES = 15  # in a situation; fewer may be unlike the rest of it
FEW_VALUES = 4  # A number with no more is spoken of value by value.
CUTS = (0.25, 0.5, 0.75)  # the quantiles at which any other is parted
LEAST_DIGITS = 3  # of such a cut in words, as of the figures beside it
_SINGLE_DIGITS = 9  # tell any two numbers of single precision apart


@dataclass(frozen=True)
class Measure:
    """A `share` of the decisions, such as "chooses raise", or else a number of the option taken.

    A number is worked with as `(value - centre) / scale`.
    """

    name: str
    share: bool = True
    centre: float = 0.0
    scale: float = 1.0


def measures_of(encoder: Encoder, batch: Batch) -> tuple[list[Measure], Floats]:
    """The measures, and for each its value at every option of the scenes."""
    found = list(islice(_measures(encoder, batch), MOST_MEASURES))
    return [each for each, _ in found], np.array([own for _, own in found], dtype=np.float64)


def situations_of(encoder: Encoder, batch: Batch) -> tuple[list[str], Floats]:
    """The situations in words, the first being "" for all, and by scene whether each holds."""
    found = {"": np.ones(len(batch.counts), dtype=np.bool_)}
    seen = {found[""].tobytes()}
    for words, holds in _situations(encoder, batch):
        if holds.sum() >= LEAST_SCENES and holds.tobytes() not in seen:
            found[words] = holds
            seen.add(holds.tobytes())
    return list(found), np.array(list(found.values()), dtype=np.float64).T


def _measures(encoder: Encoder, batch: Batch) -> Iterator[tuple[Measure, Bools | Floats]]:
    for at, name in enumerate(encoder.actions[:MOST_ACTIONS]):
        yield Measure(f"chooses {name}"), batch.actions == at
    last = batch.trails[:, 0].repeat(batch.counts)
    yield Measure("repeats the last action"), batch.actions == last
    for at, column in enumerate(encoder.features):
        if column.name not in encoder.per_option:
            continue
        values = batch.values[: len(batch.actions), at]
        known = values[~np.isnan(values)].astype(np.float64)
        if column.kind in ("text", "flag"):
            for words, holds in _levels(column, values):
                yield Measure(f"chooses options where {words}"), holds
        elif len(known) and (scale := float(known.std())):
            centre = float(known.mean())
            scores = np.nan_to_num((values.astype(np.float64) - centre) / scale)
            yield Measure(column.name, share=False, centre=centre, scale=scale), scores


def _situations(encoder: Encoder, batch: Batch) -> Iterator[tuple[str, Bools]]:
    for at, name in enumerate(encoder.actions[:MOST_ACTIONS]):
        yield f"after choosing {name}", batch.trails[:, 0] == at
    for at, column in enumerate(encoder.features):
        if column.name not in encoder.per_option:
            for words, holds in _levels(column, batch.values[batch.rows, at]):
                yield f"when {words}", holds


def _levels(column: CodedColumn, values: Singles) -> Iterator[tuple[str, Bools]]:
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if column.kind == "text":
        for at, name in enumerate(column.categories[:MOST_CATEGORIES]):
            yield f"{column.name} is {name}", values == at
    elif column.kind == "flag":
        yield f"{column.name} is true", values == 1
        yield f"{column.name} is false", values == 0
    elif len(distinct) <= FEW_VALUES:
        for value in distinct:
            yield f"{column.name} is {_written(value)}", values == value
    else:
        for cut in np.unique(np.quantile(known, CUTS, method="lower")):
            limit = _round_limit(cut, distinct)
            yield f"{column.name} is at most {limit}", values <= cut
            yield f"{column.name} is over {limit}", values > cut


def _round_limit(cut: float, distinct: Singles) -> str:
    """The cut, in as few digits as still part the values in the same way."""
    below = np.count_nonzero(distinct <= cut)
    for digits in range(LEAST_DIGITS, _SINGLE_DIGITS):
        limit = np.float32(f"{cut:.{digits}g}")
        if np.count_nonzero(distinct <= limit) == below:
            return _written(limit)
    return _written(cut)


def _written(value: float | np.float32) -> str:
    """Without an exponent, unless the number would be very long."""
    return f"{float(str(np.float32(value))):,.12g}"
