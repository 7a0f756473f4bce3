"""The activity of this moment, from the past alone."""

from typing import Self

import numpy as np

from playprint.activities.timelines.committee import Committee, Lesson, as_rows, train_committee
from playprint.activities.timelines.joins import EFFORT, Pieces
from playprint.activities.timelines.traces import row_of
from playprint.kernels import Floats, Singles
from playprint.learning.probabilities import fit_temperature, softmax
from playprint.storage.layout import expect, storable, stored

FOLDS, MIN_PIECES_A_CLASS = 6, 4
# The answer is "none" unless one activity is more likely than not. Where classes are so hard to
# tell apart that this is rare, the bar is lowered to leave this share of moments unanswered.
MORE_LIKELY_THAN_NOT, UNANSWERED = 0.5, 0.25


@storable
class Watcher:
    committee: Committee = stored("committee")
    temperature: float = stored("temperature")
    threshold: float = stored("threshold")

    @classmethod
    def fit(cls, pieces: Pieces, rng: np.random.Generator) -> Self:
        """Each network does without a few activities, on which it is then calibrated."""
        by_class = np.lexsort((rng.random(len(pieces.labels)), np.array(pieces.labels)))
        fold = np.argsort(by_class) % FOLDS
        fold[np.bincount(pieces.labels)[pieces.labels] < MIN_PIECES_A_CLASS] = -1

        def lessons(chosen: np.ndarray, rng: np.random.Generator) -> list[Lesson]:
            made = pieces.lessons(np.flatnonzero(chosen).tolist(), rng)
            return [lesson._replace(targets=lesson.targets[:, :-1]) for lesson in made]

        committee = train_committee(
            pieces.tracer,
            lambda member, rng: lessons(fold != member, rng),
            ahead=False,
            exclusive=pieces.classes,
            effort=EFFORT,
            rng=rng,
        )
        scores, truths = [np.zeros((0, pieces.classes))], [np.zeros(0, dtype=np.int64)]
        for member, network in enumerate(committee.networks):
            if (fold == member).any():
                rows, targets = as_rows(lessons(fold == member, rng), False, rng)
                scores.append(network.predict(rows[::5]).astype(np.float64))
                truths.append(targets[::5].argmax(axis=1))
        held_out = np.concatenate(scores)
        temperature = fit_temperature(held_out, np.concatenate(truths))
        sureness = softmax(held_out / temperature).max(axis=1) if len(held_out) else np.ones(1)
        return cls(
            committee,
            temperature,
            min(MORE_LIKELY_THAN_NOT, float(np.quantile(sureness, UNANSWERED))),
        )

    def probabilities(self, traces: Singles) -> Floats:
        """Of each class, and lastly of "none"."""
        scores = self.committee.scores(row_of(traces[None]))[0]
        return softmax(scores.astype(np.float64) / self.temperature)

    def check(self) -> None:
        causal = not self.committee.ahead and self.committee.outputs == self.committee.exclusive
        expect(causal and self.temperature > 0, "a network for classes, from the past alone")
