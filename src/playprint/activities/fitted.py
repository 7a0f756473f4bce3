"""Everything that an activity model has learned: the root of its file."""

from collections.abc import Sequence

import numpy as np

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.live.classifier import AutoMethod
from playprint.activities.live.episodes import NONE, Activity, Episode, runs
from playprint.activities.live.hidden_state import HiddenStateDecoder
from playprint.activities.live.intervals import Intervals
from playprint.activities.live.segmenter import Segmenter
from playprint.activities.live.watcher import Watcher
from playprint.activities.papers.allen import decode, is_relation
from playprint.activities.papers.cave import CaveMethod
from playprint.kernels import Floats, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

METHODS = ("auto", "cave")


@storable
class ClassSummary:
    """The `salient` fluents, most salient first, with their mean occupancy from start to end.

    `relations` are the relations of their signature that other classes lack most, and `shares` say
    in what share of this class's episodes, and of the others', each is found.
    """

    salient: Ints = stored("salient", Shape("salient", into="observable"))
    occupancy: Singles = stored("occupancy", Shape("salient", "steps"))
    hidden_occupancy: Singles = stored("hidden_occupancy", Shape("hidden", "steps"))
    relations: Ints = stored("relations", Shape("relations"))
    shares: Floats = stored("shares", Shape("relations", 2))
    intervals_per_fluent: int = stored("intervals_per_fluent")

    def check(self) -> None:
        first, _, second = decode(self.relations)
        among = np.isin(first, self.salient) & np.isin(second, self.salient)
        expect((is_relation(self.relations) & among).all(), "relations between the salient fluents")
        steps = self.occupancy.shape[1]
        expect(steps and steps % 3 == 0 and self.intervals_per_fluent > 0, "steps in thirds")


@storable
class Relations:
    codes: Ints = stored("codes", Shape("codes"))


@storable
class FittedActivities:
    """A model that was fitted with `classifier_only` has none of the parts after `method`.

    Hidden state is inferred by `hidden_state` for `auto`, and from the summaries for `cave`, which
    also has the paper's `hidden_relations`.
    """

    encoder: Encoder = stored("encoder")
    labels: tuple[str, ...] = stored("labels")
    counts: Ints = stored("counts", Shape("labels"))
    method: AutoMethod | CaveMethod = stored("method")
    summaries: tuple[ClassSummary, ...] = stored("summaries", default=())
    hidden_relations: tuple[Relations, ...] = stored("hidden_relations", default=())
    segmenter: Segmenter | None = stored("segmenter", default=None)
    watcher: Watcher | None = stored("watcher", default=None)
    hidden_state: HiddenStateDecoder | None = stored("hidden_state", default=None)

    def segment(self, episode: Episode) -> list[Activity]:
        assert self.segmenter
        labels, spans = (*self.labels, NONE), self.segmenter.segment(episode, self.method.predict)
        return [Activity(labels[label], start, end) for label, start, end in spans]

    def infer(self, episodes: Sequence[Episode]) -> list[Intervals]:
        """Each episode's hidden fluents. `cave` lays the usual ones of its class over it."""
        if self.hidden_state:
            return [self.hidden_state.infer(episode) for episode in episodes]
        classes = self.method.predict(episodes).probabilities.argmax(axis=1)
        usual = [summary.hidden_occupancy.T > 0.5 for summary in self.summaries]
        return [
            runs(holds, np.arange(len(holds) + 1), episode, episode.ticks / len(holds))
            for holds, episode in zip((usual[label] for label in classes), episodes, strict=True)
        ]

    def sizes(self) -> dict[str, int]:
        encoder = self.encoder
        return {
            "labels": len(self.labels),
            "observable": len(encoder.observable),
            "hidden": len(encoder.hidden),
        }

    def check(self) -> None:
        observable, hidden, classes = (
            len(self.encoder.observable),
            len(self.encoder.hidden),
            len(self.labels),
        )
        whole, cave = bool(self.summaries), isinstance(self.method, CaveMethod)
        expect(classes and len(self.summaries) == classes * whole, "a summary of each class")
        for part in (self.segmenter, self.watcher):
            known = part.ensemble.exclusive == classes + 1 and whole if part else not whole
            expect(known, "networks for these classes")
        parts = (self.segmenter, self.watcher, self.hidden_state)
        traced = {each.ensemble.trace_filter.fluents for each in parts if each}
        expect(traced <= {observable}, "traces of these fluents")
        infers = whole and hidden > 0
        expect(len(self.hidden_relations) == classes * (infers and cave), "relations of each class")
        expect(bool(self.hidden_state) == (infers and not cave), "a network for the hidden fluents")
        if isinstance(self.method, CaveMethod):
            signatures = self.method.signatures
            expect(len(signatures) == classes, "a signature of each class")
            expect(all(each.fluent_count <= observable for each in signatures), "known fluents")
        else:
            signals = len(self.encoder.discretizer.used) if self.encoder.discretizer else 0
            expect(
                self.method.kernel.accepts(observable, signals),
                "views of these fluents and signals",
            )
        for relations in self.hidden_relations:
            first, _, second = decode(relations.codes)
            valid = is_relation(relations.codes) & (np.maximum(first, second) < observable + hidden)
            expect(valid.all(), "relations between known fluents")
