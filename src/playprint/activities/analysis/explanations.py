"""Class summaries, and what an episode shares with one, in words."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import inf

import numpy as np

from playprint.activities.fitted import ClassSummary, FittedActivities
from playprint.activities.live.episodes import Episode
from playprint.activities.papers.allen import RELATIONS, decode, qualitative_sequence
from playprint.kernels import Ints, Singles

MAX_REASONS = 4  # for one episode: few enough to read
DESCRIBED_FLUENTS = 3  # few enough for one line
_VERBS = dict(zip(RELATIONS, RELATIONS, strict=True)) | {
    "before": "comes before",
    "meets": "gives way to",
    "during": "happens during",
    "equals": "coincides with",
}


def reasons(
    fitted: FittedActivities, episode: Episode, label: int
) -> list[tuple[str, float, float]]:
    """The best evidence that an episode is of this class: in words, and from when to when."""
    found = evidence(fitted.summaries[label], episode, fitted.encoder.observable)
    nothing = [("no part of the signature stands out", episode.first, episode.last)]
    return list(islice(found, MAX_REASONS)) or nothing


def description(summary: ClassSummary, names: Sequence[str]) -> str:
    """The most salient fluents, with when they hold."""
    pairs = list(zip(summary.salient, summary.occupancy, strict=True))[:DESCRIBED_FLUENTS]
    return (
        "; ".join(f"{names[f]} {_when(occupancy)}" for f, occupancy in pairs)
        or "nothing stands out"
    )


def evidence(
    summary: ClassSummary, episode: Episode, names: Sequence[str]
) -> Iterator[tuple[str, float, float]]:
    """The parts of this summary that an episode shows, in words and with their times."""
    longest = episode.observable.longest(summary.salient, summary.intervals_per_fluent)
    found = np.isin(summary.relations, qualitative_sequence(longest, inf))
    for code, (own, others) in zip(summary.relations[found], summary.shares[found], strict=True):
        first, _, second = decode(code)
        for pair in product(*(np.flatnonzero(longest.fluent == each) for each in (first, second))):
            both = longest.take(np.isin(np.arange(len(longest.fluent)), pair))
            if code in qualitative_sequence(both, inf):
                text = f"{in_words(code, names)} ({own:.0%} of its kind, {others:.0%} of others)"
                yield text, float(both.start.min()), float(both.end.max())
                break
    for fluent in summary.salient if not found.any() else ():
        if len((own_spans := longest.take(longest.fluent == fluent)).end):
            yield (
                f"{names[fluent]} holds",
                float(own_spans.start.min()),
                float(own_spans.end.max()),
            )


def in_words(code: Ints, names: Sequence[str]) -> str:
    first, relation, second = map(int, decode(code))
    return f"{names[first]} {_VERBS[RELATIONS[relation]]} {names[second]}"


def _when(occupancy: Singles) -> str:
    thirds = occupancy.reshape(3, -1).mean(axis=1)
    if thirds.min() > 0.6 * thirds.max():
        share = thirds.mean()
        return "throughout" if share > 0.8 else "often" if share > 0.4 else "now and then"
    return ("early", "midway", "late")[int(thirds.argmax())]
