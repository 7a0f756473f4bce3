"""How well a long recording is segmented."""

from collections.abc import Sequence

import numpy as np

from playprint.activities.live.episodes import NONE, Activity, Episode, Series
from playprint.activities.live.intervals import Intervals


def joined(examples: Sequence[Episode]) -> Episode:
    """Examples end to end, as one recording."""
    starts = np.r_[0.0, np.cumsum([each.ticks for each in examples])]

    def moved(parts: Sequence[Intervals]) -> Intervals:
        shifted = [
            (part.fluent, part.start - each.first + start, part.end - each.first + start)
            for part, each, start in zip(parts, examples, starts, strict=False)
        ]
        return Intervals.of(*map(np.concatenate, zip(*shifted, strict=True)))

    series = [each.observed for each in examples if isinstance(each.observed, Series)]
    observed = (
        Series(series[0].discretizer, np.concatenate([each.signals for each in series]))
        if series
        else moved([each.observable for each in examples])
    )
    activities = [
        Activity(e.label, a, b) for e, a, b in zip(examples, starts, starts[1:], strict=False)
    ]
    return Episode(
        0, 0.0, float(starts[-1]), observed, moved([e.hidden for e in examples]), activities
    )


def ticks_right(truth: Sequence[Activity], found: Sequence[Activity]) -> float:
    return sum(
        max(min(one.end, other.end) - max(one.start, other.start), 0)
        for one in truth
        for other in found
        if (one.label or NONE) == other.label
    )
