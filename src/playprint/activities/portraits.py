"""What marks a class or a cluster, in a signature that is small enough to read."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import inf

import numpy as np

from playprint.activities.cave.allen import RELATIONS, decode, is_relation, qualitative_sequence
from playprint.activities.cave.signature import Signature
from playprint.activities.episodes import Episode, stretched
from playprint.activities.intake import Intake
from playprint.activities.intervals import Intervals
from playprint.kernels import Floats, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

STEPS, PARTS = 24, 4
SAMPLED, TELLING, INTERVALS_A_FLUENT, REASONS = 30, 8, 2, 8
PRESENCE = 0.5  # That a fluent occurs at all counts for less than that it holds for long.
PLACED = 0.5  # How something moves is more often the point than where, or along which axis.
REDUNDANT = 0.9  # Of two fluents whose courses are this alike, one is enough.
_VERBS = dict(zip(RELATIONS, RELATIONS, strict=True)) | {
    "before": "comes before",
    "meets": "gives way to",
    "during": "happens during",
    "equals": "coincides with",
}


@storable
class Portrait:
    """The `telling` fluents, most telling first, with their mean course from start to end.

    `reasons` are the relations of their signature that other classes lack most, and `shares` say
    in what share of this class's episodes, and of the others', each is found.
    """

    telling: Ints = stored("telling", Shape("telling", into="seen"))
    course: Singles = stored("course", Shape("telling", STEPS))
    hidden_course: Singles = stored("hidden_course", Shape("hidden", STEPS))
    reasons: Ints = stored("reasons", Shape("reasons"))
    shares: Floats = stored("shares", Shape("reasons", 2))

    def description(self, names: Sequence[str], count: int = 3) -> str:
        """The most telling fluents, with when they hold."""
        pairs = list(zip(self.telling, self.course, strict=True))[:count]
        return (
            "; ".join(f"{names[f]} {_when(course)}" for f, course in pairs) or "nothing stands out"
        )

    def evidence(
        self, episode: Episode, names: Sequence[str]
    ) -> Iterator[tuple[str, float, float]]:
        """What of this portrait an episode shows: in words, and from when to when."""
        gist = _gist(episode.seen, self.telling)
        found = np.isin(self.reasons, qualitative_sequence(gist, inf))
        for code, (own, others) in zip(self.reasons[found], self.shares[found], strict=True):
            first, _, second = decode(code)
            for pair in product(*(np.flatnonzero(gist.fluent == each) for each in (first, second))):
                both = gist.take(np.isin(np.arange(len(gist.fluent)), pair))
                if code in qualitative_sequence(both, inf):
                    text = (
                        f"{in_words(code, names)} ({own:.0%} of its kind, {others:.0%} of others)"
                    )
                    yield text, float(both.start.min()), float(both.end.max())
                    break
        for fluent in self.telling if not found.any() else ():
            if len((own_spans := gist.take(gist.fluent == fluent)).end):
                yield (
                    f"{names[fluent]} holds",
                    float(own_spans.start.min()),
                    float(own_spans.end.max()),
                )

    def check(self) -> None:
        first, _, second = decode(self.reasons)
        among = np.isin(first, self.telling) & np.isin(second, self.telling)
        expect((is_relation(self.reasons) & among).all(), "relations between the telling fluents")


def portray(
    examples: Sequence[Episode], labels: Ints, intake: Intake, rng: np.random.Generator
) -> tuple[Portrait, ...]:
    classes = range(int(labels.max()) + 1)
    samples = [
        [examples[row] for row in rng.permutation(np.flatnonzero(labels == label))[:SAMPLED]]
        for label in classes
    ]
    seen = [[episode.seen for episode in sample] for sample in samples]
    rasters = [
        [stretched(*pair, len(intake.seen), STEPS) for pair in zip(*own, strict=True)]
        for own in zip(samples, seen, strict=True)
    ]
    courses = np.array([np.mean(own, axis=0) for own in rasters])
    present = np.array(
        [np.mean([np.isin(range(len(intake.seen)), s.fluent) for s in own], 0) for own in seen]
    )
    marks = np.concatenate(
        [
            courses.reshape(len(courses), PARTS, -1, len(intake.seen)).mean(2),
            PRESENCE * present[:, None],
        ],
        1,
    )
    portraits = []
    for label in classes:
        elsewhere = (marks.sum(axis=0) - marks[label]) / max(len(classes) - 1, 1)
        contrast = (marks[label] - elsewhere).max(axis=0) + 1e-3 * marks[label].mean(axis=0)
        if intake.sensor:
            contrast[intake.sensor.placed_fluents] *= PLACED
        telling = _distinct(contrast, np.concatenate(rasters[label]))
        others = [each for other in classes if other != label for each in seen[other]]
        rivals = [others[at] for at in rng.permutation(len(others))[: 2 * SAMPLED]]
        hidden = [stretched(e, e.hidden, len(intake.hidden), STEPS) for e in samples[label]]
        portraits.append(
            Portrait(
                telling,
                np.ascontiguousarray(courses[label][:, telling].T),
                np.ascontiguousarray(np.mean(hidden, axis=0).T),
                *_reasons(seen[label], rivals, telling, rng),
            )
        )
    return tuple(portraits)


def in_words(code: Ints, names: Sequence[str]) -> str:
    first, relation, second = map(int, decode(code))
    return f"{names[first]} {_VERBS[RELATIONS[relation]]} {names[second]}"


def _distinct(contrast: Floats, shares: Singles) -> Ints:
    """The fluents of most contrast, without those that only repeat an earlier one."""
    chosen: list[int] = []
    unit = shares / np.maximum(np.linalg.norm(shares, axis=0), 1e-9)
    for fluent in np.argsort(-contrast, kind="stable")[: 4 * TELLING]:
        if contrast[fluent] > 0 and not (unit[:, fluent] @ unit[:, chosen] > REDUNDANT).any():
            chosen.append(int(fluent))
    return np.array(chosen[:TELLING], dtype=np.int64)


def _reasons(
    own: list[Intervals], others: list[Intervals], telling: Ints, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    ours, theirs = (
        [qualitative_sequence(_gist(each, telling), inf) for each in group]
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
    best = np.argsort(shares[:, 1] - shares[:, 0], kind="stable")[:REASONS]
    best = best[shares[best, 0] > shares[best, 1]]
    return codes[best], shares[best]


def _gist(intervals: Intervals, telling: Ints) -> Intervals:
    """The longest intervals of each telling fluent."""
    own = intervals.take(np.isin(intervals.fluent, telling))
    order = np.lexsort((own.start - own.end, own.fluent))
    rank = np.arange(len(order)) - np.searchsorted(own.fluent[order], own.fluent[order])
    return own.take(rank[np.argsort(order)] < INTERVALS_A_FLUENT)


def _when(course: Singles) -> str:
    thirds = course.reshape(3, -1).mean(axis=1)
    if thirds.min() > 0.6 * thirds.max():
        share = thirds.mean()
        return "throughout" if share > 0.8 else "often" if share > 0.4 else "now and then"
    return ("early", "midway", "late")[int(thirds.argmax())]
