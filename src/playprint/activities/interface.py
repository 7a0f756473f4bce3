"""What the server and the reports need of a model or an evaluation, beyond the public API."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playprint.activities.analysis.explanations import description, evidence, salient_phrases
from playprint.activities.analysis.phrasebook import Phrasebook
from playprint.activities.evaluation.evaluate import ActivityEvaluation
from playprint.activities.live.channels import CATEGORY
from playprint.activities.live.episodes import NONE, Episode
from playprint.activities.model import ActivityModel
from playprint.kernels import Singles

Span = tuple[int, float, float]
"""A row of a timeline, and a start and an end in seconds from the episode's beginning."""


@dataclass(frozen=True)
class Inputs:
    """What a model reads. A model of intervals has no `channels`.

    `tick` and `step` are in seconds. The work of a call grows with the steps that its episodes
    span, so `step` is infinite where their length makes no difference.
    """

    channels: Sequence[str] | None
    fluents: Sequence[str]
    tick: float
    step: float
    can_watch: bool
    can_infer: bool


@dataclass(frozen=True)
class ActivitySummary:
    """The occupancy of one activity's salient `fluents`, of which the last few are `hidden`.

    Fluents are short phrases. Each of the `relations` is in words, with its share of this
    activity's examples and of others. Of both, those that tell a reader most come first.
    """

    label: str
    description: str
    fluents: Sequence[str]
    hidden: int
    occupancy: Singles
    relations: Sequence[tuple[str, float, float]]


@dataclass(frozen=True)
class ExplainedExample:
    """A tested example, with the spans of the `fluents` that mark the label it was given."""

    label: str | None
    predicted: str
    probability: float
    fluents: Sequence[str]
    spans: Sequence[Span]
    reasons: Sequence[str]


@dataclass(frozen=True)
class Comparison:
    """A true timeline and the model's, with a name for each row."""

    label: str
    rows: Sequence[str]
    true: Sequence[Span]
    found: Sequence[Span]


def inputs_of(model: ActivityModel) -> Inputs:
    """The names and the clock that a call to this model must use."""
    encoder, segmenter = model._fitted.encoder, model._fitted.segmenter
    channels = encoder.discretizer.channels.names if encoder.discretizer else None
    ticks = segmenter.ensemble.trace_filter.step if segmenter else math.inf
    step, whole = encoder.tick * (1 if encoder.discretizer else ticks), segmenter is not None
    return Inputs(
        channels, encoder.observable, encoder.tick, step, whole, whole and bool(encoder.hidden)
    )


def numeric_channels(model: ActivityModel) -> list[str]:
    """Those that the model knows as numbers, or as true and false."""
    discretizer = model._fitted.encoder.discretizer
    channels = discretizer.channels.items if discretizer else ()
    return [each.name for each in channels if each.type != CATEGORY]


def activity_summaries(model: ActivityModel, hidden: int) -> list[ActivitySummary]:
    """Each activity, with its most distinctive `hidden` fluents. None after `classifier_only`."""
    fitted, encoder, found = model._fitted, model._fitted.encoder, list[ActivitySummary]()
    if not fitted.summaries:
        return found
    usual = np.mean([summary.hidden_occupancy for summary in fitted.summaries], axis=0)
    phrases = Phrasebook(encoder.observable, encoder.discretizer)
    hidden_phrases = Phrasebook(encoder.hidden, encoder.hidden_discretizer)
    for label, summary in zip(fitted.labels, fitted.summaries, strict=True):
        chosen = np.argsort((usual - summary.hidden_occupancy).mean(axis=1), kind="stable")[:hidden]
        marks = salient_phrases(summary, phrases)
        names = [each.label for each in (*marks, *(hidden_phrases[f] for f in chosen))]
        occupancy = np.vstack([*marks.values(), summary.hidden_occupancy[chosen]])
        related = zip(map(phrases.relation, summary.relations), summary.shares, strict=True)
        relations = [
            (phrase.clause, own, others)
            for phrase, (own, others) in sorted(related, key=lambda each: each[0].interest)
        ]
        text = description(summary, phrases)
        found.append(ActivitySummary(label, text, names, len(chosen), occupancy, relations))
    return found


def explained_examples(evaluation: ActivityEvaluation, count: int) -> Iterator[ExplainedExample]:
    """A tested example of each of the first `count` labels."""
    fitted, examples = evaluation.model._fitted, evaluation._first_fold.examples
    chosen = [examples[at] for at in _one_of_each(examples)[:count]]
    phrases = Phrasebook(fitted.encoder.observable, fitted.encoder.discretizer)
    names = phrases.labels()
    for episode, row in zip(chosen, fitted.method.predict(chosen).probabilities, strict=True):
        predicted = int(row.argmax())
        rows = [each.label for each in salient_phrases(fitted.summaries[predicted], phrases)]
        intervals = (
            (names[f], start, end) for f, start, end in zip(*episode.observable, strict=True)
        )
        shown = (phrase for phrase, _, _ in evidence(fitted, episode, predicted))
        yield ExplainedExample(
            episode.label,
            fitted.labels[predicted],
            row.max(),
            rows,
            _spans(intervals, rows, episode, fitted.encoder.tick),
            [each.clause for each in sorted(shown, key=lambda each: each.interest)],
        )


def segmented_recording(evaluation: ActivityEvaluation, count: int) -> Comparison:
    """The first `count` activities of a tested recording, and the segments found in that time."""
    recording, tick = evaluation._first_fold.recording, evaluation.model._fitted.encoder.tick
    end = recording.activities[:count][-1].end
    true, found = (
        [(each.label or NONE, each.start, min(each.end, end)) for each in own if each.start < end]
        for own in (recording.activities, evaluation._first_fold.segments)
    )
    rows = sorted({label for label, _, _ in (*true, *found)})
    return Comparison("", rows, *(_spans(each, rows, recording, tick) for each in (true, found)))


def hidden_timelines(
    evaluation: ActivityEvaluation, count: int, fluents: int
) -> Iterator[Comparison]:
    """The longest-lasting hidden `fluents` in a tested example of each of `count` labels."""
    encoder, fold = evaluation.model._fitted.encoder, evaluation._first_fold
    phrases = Phrasebook(encoder.hidden, encoder.hidden_discretizer)
    for at in _one_of_each(fold.examples)[:count]:
        episode = fold.examples[at]
        both = episode.hidden, fold.inferred[at]
        fluent, start, end = map(np.concatenate, zip(*both, strict=True))
        # Lasting fluents, such as goals, can be read in a picture; flickering ones cannot.
        time, changes = (np.bincount(fluent, w, len(encoder.hidden)) for w in (end - start, None))
        lasting = np.argsort(-time / np.maximum(changes, 1) ** 2, kind="stable")
        rows = sorted(f for f in lasting[:fluents] if changes[f])
        spans = (_spans(zip(*own, strict=True), rows, episode, encoder.tick) for own in both)
        yield Comparison(episode.label or "", [phrases[f].label for f in rows], *spans)


def _spans(
    intervals: Iterable[tuple[Any, ...]], rows: list[Any], episode: Episode, tick: float
) -> list[Span]:
    return [
        (rows.index(key), (start - episode.first) * tick, (end - episode.first) * tick)
        for key, start, end in intervals
        if key in rows
    ]


def _one_of_each(examples: Sequence[Episode]) -> list[int]:
    """The first example of each label."""
    firsts = {episode.label: at for at, episode in reversed(list(enumerate(examples)))}
    return [firsts[name] for name in sorted(firsts, key=str)]
