"""Long recordings to learn from: the real ones, and examples joined end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from playprint.activities.episodes import NONE, Episode
from playprint.activities.timelines.committee import Effort, Lesson
from playprint.activities.timelines.traces import Tracer
from playprint.kernels import Singles

JOINED_STEPS, JOINS_A_PIECE, LONGEST_JOIN = 30_000, 12, 5
# This share of the joined pieces is like nothing in the data, and teaches the answer "none".
ODDITIES, FROZEN, ODD_PARTS = 0.12, 0.3, 8
MAX_EXAMPLES, MAX_FLUENTS = 1500, 160
EFFORT = Effort(epochs=7, noise=0.3)


@dataclass(frozen=True)
class Pieces:
    """Every activity of the training data, in its order. Class `classes - 1` is "none"."""

    tracer: Tracer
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
        spans = [spans[at] for at in np.sort(rng.permutation(len(spans))[:MAX_EXAMPLES])]
        parts = [episode.within(activity.start, activity.end) for episode, activity in spans]
        index = {label: at for at, label in enumerate(labels) if label != NONE}
        classes = [index.get(activity.label or NONE, len(labels)) for _, activity in spans]
        one_hot = np.eye(len(labels) + 1, dtype=np.float32)
        tracer = Tracer.fit(
            parts, [one_hot[[label] * 4] for label in classes], fluents, MAX_FLUENTS
        )
        shares = [tracer.shares(part) for part in parts]
        return cls(tracer, len(labels) + 1, shares, classes, [part.row for part in parts])

    def lessons(self, chosen: Sequence[int], rng: np.random.Generator) -> list[Lesson]:
        """The targets are the classes, and then whether an activity starts or ends in the step."""
        runs: dict[int, list[int]] = {}
        for piece in chosen:
            runs.setdefault(self.recordings[piece], []).append(piece)
        real = [
            [(self.shares[p], self.labels[p]) for p in run] for run in runs.values() if len(run) > 1
        ]
        # Real changes of activity are gentler than joins, so each kind gets half of the time.
        real_steps = sum(len(shares) for run in real for shares, _ in run)
        wanted = min(JOINED_STEPS, JOINS_A_PIECE * sum(len(self.shares[p]) for p in chosen))
        if real:
            wanted = max(wanted // 2, real_steps)
            real *= min(wanted // real_steps, JOINS_A_PIECE)
        joined, steps = [], 0
        while steps < wanted:
            picks = rng.choice(chosen, rng.integers(1, LONGEST_JOIN + 1))
            joined.append([self._piece(piece, rng) for piece in picks])
            steps += sum(len(shares) for shares, _ in joined[-1])
        return [self._lesson(run) for run in (*real, *joined)]

    def _piece(self, piece: int, rng: np.random.Generator) -> tuple[Singles, int]:
        shares = self.shares[piece]
        if rng.random() < ODDITIES:
            return self._oddity(len(shares), rng), self.classes - 1
        stretched = np.arange(0, len(shares), np.exp(rng.uniform(-0.2, 0.2))).astype(int)
        return shares[stretched], self.labels[piece]

    def _oddity(self, steps: int, rng: np.random.Generator) -> Singles:
        """Fluents that have nothing to do with each other, or one frozen moment."""
        fluents = self.shares[0].shape[1]
        if rng.random() < FROZEN:
            return np.tile(rng.random(fluents) < rng.random() / 3, (steps, 1)).astype(np.float32)
        odd = np.empty((steps, fluents), dtype=np.float32)
        for columns in np.array_split(rng.permutation(fluents), min(fluents, ODD_PARTS)):
            source = self.shares[rng.integers(len(self.shares))]
            rows = (rng.integers(len(source)) + np.arange(steps)) % len(source)
            odd[:, columns] = source[rows][:, rng.integers(fluents, size=len(columns))]
        return odd

    def _lesson(self, run: list[tuple[Singles, int]]) -> Lesson:
        lengths = [len(shares) for shares, _ in run]
        targets = np.zeros((sum(lengths), self.classes + 1), dtype=np.float32)
        targets[np.arange(len(targets)), np.repeat([label for _, label in run], lengths)] = 1
        starts = np.cumsum(lengths)[:-1]
        targets[np.r_[starts - 1, starts], -1] = 1
        return Lesson(np.ascontiguousarray(np.concatenate([shares for shares, _ in run])), targets)
