"""Long recordings to learn from: the real ones, and examples joined end to end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from playprint.activities.live.episodes import NONE, Episode
from playprint.activities.live.traces import TraceFilter
from playprint.activities.training.ensemble import TrainingSequence, fit_trace_filter
from playprint.kernels import Singles

JOINED_STEPS = 30_000  # This bounds the time to make and read the joined recordings.
JOINS_PER_CLIP = 12  # A clip is reused about so often at most.
LONGEST_JOIN = 5  # clips in one joined recording
SCRAMBLED = 0.12  # This share of the joined clips is like nothing in the data, and teaches "none".
FROZEN = 0.3  # the share of the scrambled clips in which nothing changes
SCRAMBLED_GROUPS = 8  # groups of fluents in a scrambled clip, each from another source
MAX_EXAMPLES = 1500  # This bounds the memory.
KEPT_PER_LABEL = 2  # So many examples of each label are kept, even beyond that bound.
MAX_FLUENTS = 160  # This bounds the networks' width, and so the time of `observe`.


@dataclass(frozen=True)
class Clips:
    """Every activity of the training data, in its order. Class `classes - 1` is "none"."""

    trace_filter: TraceFilter
    classes: int
    shares: list[Singles]
    labels: list[int]
    recordings: list[int]

    @classmethod
    def of(
        cls,
        episodes: Sequence[Episode],
        labels: Sequence[str],
        fluents: int,
        rng: np.random.Generator,
    ) -> Self:
        spans = [
            (episode, activity)
            for episode in episodes
            for activity in episode.activities
            # A gap between labels is known to be none of them. An unlabelled episode may be any.
            if activity.label is not None or len(episode.activities) > 1
        ]
        spans = [spans[at] for at in _sample([activity.label for _, activity in spans], rng)]
        parts = [episode.within(activity.start, activity.end) for episode, activity in spans]
        index = {label: at for at, label in enumerate(labels) if label != NONE}
        classes = [index.get(activity.label or NONE, len(labels)) for _, activity in spans]
        one_hot = np.eye(len(labels) + 1, dtype=np.float32)
        trace_filter = fit_trace_filter(
            parts, [one_hot[[label] * 4] for label in classes], fluents, MAX_FLUENTS
        )
        shares = [trace_filter.shares(part) for part in parts]
        return cls(trace_filter, len(labels) + 1, shares, classes, [part.row for part in parts])

    def sequences(self, chosen: Sequence[int], rng: np.random.Generator) -> list[TrainingSequence]:
        """The targets are the class, and then whether an activity starts or ends in the step."""
        runs: dict[int, list[int]] = {}
        for clip in chosen:
            runs.setdefault(self.recordings[clip], []).append(clip)
        real = [
            [(self.shares[p], self.labels[p]) for p in run] for run in runs.values() if len(run) > 1
        ]
        # Real changes of activity are gentler than joins, so each kind gets half of the time.
        real_steps = sum(len(shares) for run in real for shares, _ in run)
        wanted = min(JOINED_STEPS, JOINS_PER_CLIP * sum(len(self.shares[p]) for p in chosen))
        if real:
            wanted = max(wanted // 2, real_steps)
            real *= min(wanted // real_steps, JOINS_PER_CLIP)
        joined, steps = [], 0
        while steps < wanted:
            picks = rng.choice(chosen, rng.integers(1, LONGEST_JOIN + 1))
            joined.append([self._augmented(clip, rng) for clip in picks])
            steps += sum(len(shares) for shares, _ in joined[-1])
        return [self._sequence(run) for run in (*real, *joined)]

    def _augmented(self, clip: int, rng: np.random.Generator) -> tuple[Singles, int]:
        shares = self.shares[clip]
        if rng.random() < SCRAMBLED:
            return self._scrambled(len(shares), rng), self.classes - 1
        warped = np.arange(0, len(shares), np.exp(rng.uniform(-0.2, 0.2))).astype(int)
        return shares[warped], self.labels[clip]

    def _scrambled(self, steps: int, rng: np.random.Generator) -> Singles:
        """Fluents that have nothing to do with each other, or one frozen moment."""
        fluents = self.shares[0].shape[1]
        if rng.random() < FROZEN:
            return np.tile(rng.random(fluents) < rng.random() / 3, (steps, 1)).astype(np.float32)
        scrambled = np.empty((steps, fluents), dtype=np.float32)
        for columns in np.array_split(rng.permutation(fluents), min(fluents, SCRAMBLED_GROUPS)):
            source = self.shares[rng.integers(len(self.shares))]
            rows = (rng.integers(len(source)) + np.arange(steps)) % len(source)
            scrambled[:, columns] = source[rows][:, rng.integers(fluents, size=len(columns))]
        return scrambled

    def _sequence(self, run: list[tuple[Singles, int]]) -> TrainingSequence:
        lengths = [len(shares) for shares, _ in run]
        targets = np.zeros((sum(lengths), 2), dtype=np.float32)
        targets[:, 0] = np.repeat([label for _, label in run], lengths)
        starts = np.cumsum(lengths)[:-1]
        targets[np.r_[starts - 1, starts], -1] = 1
        return TrainingSequence(
            np.ascontiguousarray(np.concatenate([shares for shares, _ in run])), targets
        )


def _sample(labels: Sequence[str | None], rng: np.random.Generator) -> list[int]:
    """The positions of a random sample that leaves no label out."""
    kept, taken = list[int](), Counter[str | None]()
    for at in rng.permutation(len(labels)).tolist():
        if len(kept) < MAX_EXAMPLES or taken[labels[at]] < KEPT_PER_LABEL:
            kept.append(at)
            taken[labels[at]] += 1
    return sorted(kept)
