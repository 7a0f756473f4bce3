"""Everything that an activity model has learned."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import field
from typing import NamedTuple, Self, TypeVar

import numpy as np

from playprint.activities.auto.recogniser import AutoRecogniser
from playprint.activities.cave.allen import decode, is_relation
from playprint.activities.cave.recogniser import CaveRecogniser, hidden_relations, whole_sequence
from playprint.activities.episodes import Episode, runs
from playprint.activities.intake import Intake
from playprint.activities.intervals import Intervals
from playprint.activities.portraits import STEPS, Portrait, portray
from playprint.activities.timelines.inference import Inference
from playprint.activities.timelines.joins import Pieces
from playprint.activities.timelines.segmenter import Segmenter
from playprint.activities.timelines.watcher import Watcher
from playprint.errors import InputError
from playprint.kernels import Ints
from playprint.learning.blas import single_threaded_blas
from playprint.progress import announce
from playprint.storage.layout import Shape, expect, storable, stored

METHODS = ("auto", "cave")
_Part = TypeVar("_Part")


class Training(NamedTuple):
    episodes: Sequence[Episode]
    examples: Sequence[Episode]
    classes: Ints
    seed: int


@storable
class Relations:
    codes: Ints = stored("codes", Shape("codes"))


@storable(frozen=False)
class ActivityState:
    """The classifier is fitted at once. The other parts take far longer, and many users need none
    of them, so each is fitted from `training` when it is first asked for, or by `complete`.
    """

    intake: Intake = stored("intake")
    labels: tuple[str, ...] = stored("labels")
    counts: Ints = stored("counts", Shape("labels"))
    recogniser: AutoRecogniser | CaveRecogniser = stored("recogniser")
    portraits: tuple[Portrait, ...] = stored("portraits", default=())
    inferred_relations: tuple[Relations, ...] = stored("inferred_relations", default=())
    segmenter: Segmenter | None = stored("segmenter", default=None)
    watcher: Watcher | None = stored("watcher", default=None)
    inference: Inference | None = stored("inference", default=None)
    training: Training | None = field(default=None, init=False)

    @classmethod
    def fit(
        cls, method: str, episodes: Sequence[Episode], intake: Intake, window: float, seed: int
    ) -> Self:
        examples = [example for episode in episodes for example in episode.examples()]
        labels = sorted({example.label or "" for example in examples})
        position = {label: index for index, label in enumerate(labels)}
        classes = np.array([position[example.label or ""] for example in examples], dtype=np.int64)
        announce("Learning the activities")
        recogniser: AutoRecogniser | CaveRecogniser
        with single_threaded_blas():
            if method == "cave":
                recogniser = CaveRecogniser.fit(examples, classes, window, seed)
            else:
                recogniser = AutoRecogniser.fit(examples, classes, intake, seed)
        state = cls(intake, tuple(labels), np.bincount(classes), recogniser)
        state.training = Training(episodes, examples, classes, seed)
        return state

    def need_portraits(self) -> tuple[Portrait, ...]:
        self.portraits = self.portraits or self._fit(
            "Learning the signatures",
            lambda t, rng: portray(t.examples, t.classes, self.intake, rng),
        )
        return self.portraits

    def need_segmenter(self) -> Segmenter:
        self.segmenter = self.segmenter or self._fit(
            "Learning to segment", lambda t, rng: Segmenter.fit(self._pieces(t, rng), rng)
        )
        return self.segmenter

    def need_watcher(self) -> Watcher:
        self.watcher = self.watcher or self._fit(
            "Learning to watch", lambda t, rng: Watcher.fit(self._pieces(t, rng), rng)
        )
        return self.watcher

    def need_inferred_relations(self) -> tuple[Relations, ...]:
        """The paper's inference, which only `cave` has."""
        recogniser, counts = self.recogniser, (len(self.intake.seen), len(self.intake.hidden))
        if (
            isinstance(recogniser, CaveRecogniser)
            and self.intake.hidden
            and not self.inferred_relations
        ):

            def fit(training: Training, rng: np.random.Generator) -> tuple[Relations, ...]:
                whole = [whole_sequence(e, counts[0], recogniser.window) for e in training.examples]
                return tuple(map(Relations, hidden_relations(whole, training.classes, counts, rng)))

            self.inferred_relations = self._fit("Learning the hidden relations", fit)
        return self.inferred_relations

    def infer(self, episodes: Sequence[Episode]) -> list[Intervals]:
        """Each episode's hidden fluents. `cave` lays those of its class's signature over it."""
        if not self.intake.hidden:
            raise InputError(
                "the model knows no hidden fluents; fit it with --hidden, or with a column hidden"
            )
        if isinstance(self.recogniser, CaveRecogniser):
            portraits, odds = self.need_portraits(), self.recogniser.judge(episodes).probabilities
            return [
                runs(portraits[label].hidden_course.T > 0.5, episode, episode.ticks / STEPS)
                for label, episode in zip(odds.argmax(axis=1), episodes, strict=True)
            ]
        self.inference = self.inference or self._fit(
            "Learning the hidden state", lambda t, rng: Inference.fit(t.episodes, self.intake, rng)
        )
        return [self.inference.infer(episode) for episode in episodes]

    def complete(self) -> None:
        """Fit every part, and let go of the training data."""
        if self.training:
            self.need_portraits()
            self.need_inferred_relations()
            self.need_segmenter()
            self.need_watcher()
            if self.intake.hidden:
                self.infer(self.training.examples[:1])
            self.training = None

    def _fit(self, step: str, fit: Callable[[Training, np.random.Generator], _Part]) -> _Part:
        assert self.training, "a complete model has all its parts"
        announce(step)
        # Each part has a stream of its own, so the order in which they are needed changes nothing.
        with single_threaded_blas():
            return fit(
                self.training,
                np.random.default_rng([self.training.seed, zlib.crc32(step.encode())]),
            )

    def _pieces(self, training: Training, rng: np.random.Generator) -> Pieces:
        return Pieces.of(training.episodes, self.labels, len(self.intake.seen), rng)

    def sizes(self) -> dict[str, int]:
        intake = self.intake
        return {"labels": len(self.labels), "seen": len(intake.seen), "hidden": len(intake.hidden)}

    def check(self) -> None:
        seen, hidden, classes = len(self.intake.seen), len(self.intake.hidden), len(self.labels)
        expect(classes and len(self.portraits) == classes, "a portrait of each class")
        for part in (self.segmenter, self.watcher):
            expect(part and part.committee.exclusive == classes + 1, "networks for these classes")
        committees = [
            part.committee for part in (self.segmenter, self.watcher, self.inference) if part
        ]
        expect(all(each.tracer.fluents == seen for each in committees), "traces of these fluents")
        if isinstance(self.recogniser, CaveRecogniser):
            signatures = self.recogniser.signatures
            expect(len(signatures) == classes, "a signature of each class")
            expect(all(each.fluent_count <= seen for each in signatures), "known fluents")
            expect(
                len(self.inferred_relations) == classes * bool(hidden), "relations for each class"
            )
        else:
            expect(self.recogniser.likeness.fits(self.intake), "views of these fluents and signals")
            expect(bool(self.inference) == bool(hidden), "a network for the hidden fluents")
        for relations in self.inferred_relations:
            first, _, second = decode(relations.codes)
            known = is_relation(relations.codes) & (np.maximum(first, second) < seen + hidden)
            expect(known.all(), "relations between known fluents")
