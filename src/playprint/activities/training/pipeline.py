"""The order of training: the classifier, and then each other part, added to what is fitted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from playprint.activities.encoding.encoder import Encoder, require_labels
from playprint.activities.fitted import FittedActivities, Relations
from playprint.activities.live.episodes import Episode
from playprint.activities.papers.cave import CaveMethod, hidden_relations, whole_sequence
from playprint.activities.training.checks import warn_of_leakage, warn_of_numeric_labels
from playprint.activities.training.classifier import fit_auto
from playprint.activities.training.clips import Clips
from playprint.activities.training.encoder import fit_encoder
from playprint.activities.training.summaries import fit_summaries
from playprint.activities.training.timelines import fit_hidden_state, fit_segmenter, fit_watcher
from playprint.kernels import Ints
from playprint.learning.blas import single_threaded_blas
from playprint.progress import announce
from playprint.tables import Table

# Each part draws from a random stream of its own, so it is the same whichever others are fitted.
# The numbers are arbitrary, but another one would give another model for the same seed.
SUMMARIES_STREAM = 1895962685
SEGMENTER_STREAM = 2065384507
WATCHER_STREAM = 2223701730
HIDDEN_RELATIONS_STREAM = 630668145
HIDDEN_STATE_STREAM = 2626017333


class TrainingSet(NamedTuple):
    """`examples` are the labelled activities of `episodes`, and `classes` index their `labels`."""

    encoder: Encoder
    episodes: Sequence[Episode]
    examples: Sequence[Episode]
    labels: tuple[str, ...]
    classes: Ints
    seed: int

    @classmethod
    def of(cls, encoder: Encoder, episodes: Sequence[Episode], seed: int) -> Self:
        examples = [example for episode in episodes for example in episode.examples()]
        labels = sorted({example.label or "" for example in examples})
        position = {label: index for index, label in enumerate(labels)}
        classes = np.array([position[example.label or ""] for example in examples], dtype=np.int64)
        return cls(encoder, episodes, examples, tuple(labels), classes, seed)

    def clips(self, rng: np.random.Generator) -> Clips:
        return Clips.of(self.episodes, self.labels, len(self.encoder.observable), rng)


def training_set(table: Table, method: str, levels: int, seed: int) -> TrainingSet:
    """Encode a labelled table, and warn of labels that are numbers, or that fluents leak."""
    require_labels(table)
    encoder = fit_encoder(table, levels=levels, derive=method == "auto")
    data = TrainingSet.of(encoder, encoder.labelled_episodes(table), seed)
    warn_of_numeric_labels(data.labels, len(data.examples), table.source)
    warn_of_leakage(data.examples, data.classes, encoder)
    return data


def fit_classifier(data: TrainingSet, method: str, window: float) -> FittedActivities:
    """A model that can only predict."""
    announce("Learning the activities")
    with single_threaded_blas():
        classifier = (
            CaveMethod.fit(data.examples, data.classes, window, data.seed)
            if method == "cave"
            else fit_auto(data.examples, data.classes, data.encoder, data.seed)
        )
    return FittedActivities(data.encoder, data.labels, np.bincount(data.classes), classifier)


def with_all_parts(fitted: FittedActivities, data: TrainingSet) -> FittedActivities:
    for add in (_with_summaries, with_segmenter, _with_watcher, with_hidden_state):
        fitted = add(fitted, data)
    return fitted


def with_segmenter(fitted: FittedActivities, data: TrainingSet) -> FittedActivities:
    with _step("Learning to segment", data.seed, SEGMENTER_STREAM) as rng:
        return replace(fitted, segmenter=fit_segmenter(data.clips(rng), data.examples, rng))


def with_hidden_state(fitted: FittedActivities, data: TrainingSet) -> FittedActivities:
    """Add what `infer` needs, if there are hidden fluents."""
    encoder, method = data.encoder, fitted.method
    if not encoder.hidden:
        return fitted
    if not isinstance(method, CaveMethod):
        with _step("Learning the hidden state", data.seed, HIDDEN_STATE_STREAM) as rng:
            return replace(fitted, hidden_state=fit_hidden_state(data.episodes, encoder, rng))
    fitted = fitted if fitted.summaries else _with_summaries(fitted, data)
    counts = (len(encoder.observable), len(encoder.hidden))
    with _step("Learning the hidden relations", data.seed, HIDDEN_RELATIONS_STREAM) as rng:
        whole = [whole_sequence(each, counts[0], method.window) for each in data.examples]
        found = hidden_relations(whole, data.classes, counts, rng)
    return replace(fitted, hidden_relations=tuple(map(Relations, found)))


def _with_summaries(fitted: FittedActivities, data: TrainingSet) -> FittedActivities:
    with _step("Learning the signatures", data.seed, SUMMARIES_STREAM) as rng:
        summaries = fit_summaries(data.examples, data.classes, data.encoder, rng)
    return replace(fitted, summaries=summaries)


def _with_watcher(fitted: FittedActivities, data: TrainingSet) -> FittedActivities:
    with _step("Learning to watch", data.seed, WATCHER_STREAM) as rng:
        return replace(fitted, watcher=fit_watcher(data.clips(rng), rng))


@contextmanager
def _step(progress: str, seed: int, stream: int) -> Iterator[np.random.Generator]:
    announce(progress)
    with single_threaded_blas():
        yield np.random.default_rng([seed, stream])
