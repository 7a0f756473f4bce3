"""A timeline of the hidden fluents, from the observable ones alone."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from playprint.activities.episodes import Episode, raster, runs, step_count, stretched
from playprint.activities.intake import Intake
from playprint.activities.intervals import Intervals
from playprint.activities.timelines.committee import Committee, Effort, Lesson, train_committee
from playprint.activities.timelines.traces import Tracer
from playprint.kernels import Bools, Floats, Ints, kernel
from playprint.storage.layout import Shape, expect, storable, stored

MAX_EPISODES, MAX_FLUENTS = 1500, 400
# Rare goals take long to learn, and the noise keeps the network from learning episodes by heart.
EFFORT = Effort(epochs=20, noise=0.5)
SMOOTHING = 1.0  # steps
# Below a half, so that of three likely goals one is still named. Rivals keep the others out.
LIKELY = 0.4
RIVALRY = 0.02  # Fluents that overlap for less than this share of their time exclude each other.


@storable
class Inference:
    committee: Committee = stored("committee")
    rivals: Bools = stored("rivals", Shape("hidden", "hidden"))

    @classmethod
    def fit(cls, episodes: Sequence[Episode], intake: Intake, rng: np.random.Generator) -> Self:
        # An episode without any hidden fluent was most likely recorded without them.
        known = [episode for episode in episodes if len(episode.hidden.fluent)] or list(episodes)
        known = [known[at] for at in np.sort(rng.permutation(len(known))[:MAX_EPISODES])]
        count = len(intake.hidden)
        parts = [part for episode in known for part in episode.examples() or [episode]]
        tracer = Tracer.fit(
            parts, [stretched(p, p.hidden, count, 12) for p in parts], len(intake.seen), MAX_FLUENTS
        )
        lessons = [
            Lesson(
                tracer.shares(episode),
                raster(
                    episode.hidden,
                    count,
                    episode.first,
                    tracer.step,
                    step_count(episode, tracer.step),
                ),
            )
            for episode in known
        ]
        committee = train_committee(
            tracer, lambda *_: lessons, ahead=True, exclusive=0, effort=EFFORT, rng=rng
        )
        throughout = np.concatenate([lesson.targets > 0.75 for lesson in lessons]).astype(
            np.float32
        )
        together = throughout.T @ throughout
        rivals = together < RIVALRY * np.minimum.outer(np.diag(together), np.diag(together))
        return cls(committee, rivals)

    def infer(self, episode: Episode) -> Intervals:
        from scipy.ndimage import gaussian_filter1d

        odds = gaussian_filter1d(self.committee.read(episode), SMOOTHING, axis=0, mode="nearest")
        holds = _choose(odds, np.argsort(-odds, axis=1, kind="stable"), self.rivals)
        return runs(holds, episode, self.committee.tracer.step)

    def check(self) -> None:
        expect(self.committee.outputs == len(self.rivals), "an output for each hidden fluent")


@kernel
def _choose(odds: Floats, ranking: Ints, rivals: Bools) -> Bools:
    """At each step, the likely fluents, from the likeliest down, unless a rival already holds."""
    holds = np.zeros(odds.shape, dtype=np.bool_)
    for step in range(len(odds)):
        for place, fluent in enumerate(ranking[step]):
            if odds[step, fluent] < LIKELY:
                break
            holds[step, fluent] = True
            for other in ranking[step, :place]:
                if holds[step, other] and rivals[fluent, other]:
                    holds[step, fluent] = False
    return holds
