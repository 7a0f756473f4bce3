"""The training of the networks for `segment`, `watch` and `infer`."""

from collections.abc import Sequence

import numpy as np

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.live.ensemble import Ensemble
from playprint.activities.live.episodes import NONE, Episode, normalised_raster, raster
from playprint.activities.live.hidden_state import HiddenStateDecoder
from playprint.activities.live.segmenter import Segmenter
from playprint.activities.live.traces import TraceFilter
from playprint.activities.live.watcher import Watcher
from playprint.activities.training.clips import Clips
from playprint.activities.training.ensemble import (
    TrainingSequence,
    TrainingSettings,
    as_rows,
    fit_ensemble,
    fit_trace_filter,
)
from playprint.learning.probabilities import fit_temperature, softmax

ACTIVITY_TRAINING = TrainingSettings(epochs=7, noise=0.3)
# Rare goals take long to learn, and the noise keeps the network from learning episodes by heart.
HIDDEN_TRAINING = TrainingSettings(epochs=20, noise=0.5)

STEP_WEIGHT = 0.15  # Steps are far from independent, so each counts as this much of an observation.
SWITCH_COST = 2.0  # in log probability; it keeps the label from flickering
BOUNDARY_THRESHOLD = 0.6  # A likelier boundary cuts even between two activities of one class.
BOUNDARY_GAP = 10  # steps that such a cut must keep from any other
# An activity that is cut short or drawn out is unfamiliar as a whole, but sure from step to step.
LABEL_THRESHOLD = 0.8
PROBABILITY_FLOOR = 1e-3  # No single step or classifier can rule a label out.
# "None" is one class beside all activities, so the more they are, the more easily it beats each.
# The networks may therefore overrule the classifier only on this share of the real examples.
VETOED_SHARE = 0.01
VETO_EXAMPLES = 300  # enough to find that share

FOLDS = 6  # Each of the watcher's networks is calibrated on one of so many folds of the clips.
MIN_CLIPS_PER_CLASS = 4  # A rarer class is never held out.
MORE_LIKELY_THAN_NOT = 0.5  # A watch answers "none" unless one activity is this likely.
UNANSWERED = 0.25  # Where that is rare, the bar is lowered to leave this share of moments "none".
MAX_TICKS_PER_CALL = 32  # Of a longer gap in a series, only the end is followed tick by tick.

MAX_EPISODES = 1500  # This bounds the memory for learning hidden state.
MAX_FLUENTS = 400  # `infer` is not called in a frame, so it can read more fluents than a watch.
SMOOTHING = 1.0  # steps; the deviation of the Gaussian that removes flicker
# Below a half, so that of three likely goals one is still named. Exclusion keeps the others out.
HIDDEN_THRESHOLD = 0.4
MAX_OVERLAP = 0.02  # Fluents that overlap for less of their time than this exclude each other.


def fit_segmenter(clips: Clips, examples: Sequence[Episode], rng: np.random.Generator) -> Segmenter:
    ensemble = fit_ensemble(
        clips.trace_filter,
        lambda member, rng: clips.sequences(range(len(clips.labels)), rng),
        bidirectional=True,
        exclusive=clips.classes,
        settings=ACTIVITY_TRAINING,
        rng=rng,
    )
    return Segmenter(
        ensemble,
        STEP_WEIGHT,
        SWITCH_COST,
        BOUNDARY_THRESHOLD,
        BOUNDARY_GAP,
        LABEL_THRESHOLD,
        PROBABILITY_FLOOR,
        _none_threshold(ensemble, examples, rng),
    )


def _none_threshold(
    ensemble: Ensemble, examples: Sequence[Episode], rng: np.random.Generator
) -> float:
    """The mean probability of "none" that hardly any example of a known activity exceeds."""
    known, means = [example for example in examples if example.label != NONE], []
    for at in rng.permutation(len(known))[:VETO_EXAMPLES]:
        parts = [rows[:, ensemble.exclusive - 1] for _, rows in ensemble.probabilities(known[at])]
        means.append(np.concatenate(parts).mean(dtype=np.float64))
    return float(np.quantile(means, 1 - VETOED_SHARE)) if means else 0.0


def fit_watcher(clips: Clips, rng: np.random.Generator) -> Watcher:
    """Some clips are held out from each network, and calibrate the probabilities."""
    by_class = np.lexsort((rng.random(len(clips.labels)), np.array(clips.labels)))
    fold = np.argsort(by_class) % FOLDS
    fold[np.bincount(clips.labels)[clips.labels] < MIN_CLIPS_PER_CLASS] = -1

    def sequences(chosen: np.ndarray, rng: np.random.Generator) -> list[TrainingSequence]:
        made = clips.sequences(np.flatnonzero(chosen).tolist(), rng)
        return [sequence._replace(targets=sequence.targets[:, :-1]) for sequence in made]

    ensemble = fit_ensemble(
        clips.trace_filter,
        lambda member, rng: sequences(fold != member, rng),
        bidirectional=False,
        exclusive=clips.classes,
        settings=ACTIVITY_TRAINING,
        rng=rng,
    )
    scores, truths = [np.zeros((0, clips.classes))], [np.zeros(0, dtype=np.int64)]
    for member, network in enumerate(ensemble.networks):
        if (fold == member).any():
            rows, targets = as_rows(clips.trace_filter, sequences(fold == member, rng), False, rng)
            scores.append(network.predict(rows[::5]).astype(np.float64))
            truths.append(targets[::5, 0].astype(np.int64))
    held_out = np.concatenate(scores)
    temperature = fit_temperature(held_out, np.concatenate(truths))
    confidence = softmax(held_out / temperature).max(axis=1) if len(held_out) else np.ones(1)
    return Watcher(
        ensemble,
        temperature,
        min(MORE_LIKELY_THAN_NOT, float(np.quantile(confidence, UNANSWERED))),
        MAX_TICKS_PER_CALL,
    )


def fit_hidden_state(
    episodes: Sequence[Episode], encoder: Encoder, rng: np.random.Generator
) -> HiddenStateDecoder:
    # An episode without any hidden fluent was most likely recorded without them.
    known = [episode for episode in episodes if len(episode.hidden.fluent)] or list(episodes)
    known = [known[at] for at in np.sort(rng.permutation(len(known))[:MAX_EPISODES])]
    count = len(encoder.hidden)
    parts = [part for episode in known for part in episode.examples() or [episode]]
    targets = [normalised_raster(part, part.hidden, count, 12) for part in parts]
    trace_filter = fit_trace_filter(parts, targets, len(encoder.observable), MAX_FLUENTS)
    sequences = [_hidden_sequence(trace_filter, episode, count) for episode in known]
    ensemble = fit_ensemble(
        trace_filter,
        lambda *_: sequences,
        bidirectional=True,
        exclusive=0,
        settings=HIDDEN_TRAINING,
        rng=rng,
    )
    throughout = np.concatenate([each.targets > 0.75 for each in sequences]).astype(np.float32)
    overlap = throughout.T @ throughout
    excludes = overlap < MAX_OVERLAP * np.minimum.outer(np.diag(overlap), np.diag(overlap))
    return HiddenStateDecoder(ensemble, excludes, SMOOTHING, HIDDEN_THRESHOLD)


def _hidden_sequence(trace_filter: TraceFilter, episode: Episode, count: int) -> TrainingSequence:
    parts = trace_filter.unsettled(episode, trace_filter.followed(episode), episode.hidden)
    targets = [raster(episode, episode.hidden, count, trace_filter.step, part) for part in parts]
    return TrainingSequence(trace_filter.shares(episode, parts), np.concatenate(targets))
