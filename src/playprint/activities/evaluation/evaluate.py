"""One evaluation, from the table to the figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl

from playprint.activities.evaluation.hidden_state import f1_table, relation_overlaps, tick_counts
from playprint.activities.evaluation.recordings import joined, ticks_right
from playprint.activities.fitted import METHODS, FittedActivities
from playprint.activities.live.episodes import Activity, Episode
from playprint.activities.live.intervals import Intervals
from playprint.activities.model import ActivityModel, adopt
from playprint.activities.papers.allen import WINDOW
from playprint.activities.training.pipeline import (
    TrainingSet,
    fit_classifier,
    training_set,
    with_all_parts,
    with_hidden_state,
    with_segmenter,
)
from playprint.arguments import checked_choice, checked_whole
from playprint.errors import InputError
from playprint.kernels import Floats
from playprint.model import Evaluation
from playprint.progress import counted
from playprint.tables import RoleOptions, Source, Table, read_episodes

TIMELINE_FOLDS = 2  # Each trains networks, so only the first folds test timelines.
CALIBRATION_BINS = 10  # the usual number, for the expected calibration error


class FirstFold(NamedTuple):
    """What the report draws, from the first method's first fold."""

    examples: Sequence[Episode]
    inferred: Sequence[Intervals]
    recording: Episode
    segments: Sequence[Activity]


@dataclass(frozen=True, kw_only=True, eq=False)
class ActivityEvaluation(Evaluation):
    """What `evaluate_activities` found.

    Attributes:
        method: The first of the methods.
        tested_on: Which examples were tested, in words.
        counts: The labels, and the examples that were tested.
        scores: For each method: accuracy with a 95% interval, log loss and calibration error.
        confusion: How often each `label` was `predicted` as each, for each method.
        segmentation: The share of ticks that the first method labels rightly in long recordings.
        hidden: For each method and hidden fluent, F1 over ticks.
        hidden_relations: The paper's Table 6, for `cave`; the signature None is class-blind.
        model: The first method's model, from the first fold.

    Example:
        >>> import playprint as pp
        >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
        >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
        >>> pp.evaluate_activities(log, test=log, methods="auto").counts
        {'labels': 2, 'tested': 2}
    """

    method: str
    tested_on: str
    counts: dict[str, int]
    scores: pl.DataFrame
    confusion: pl.DataFrame
    segmentation: float
    hidden: pl.DataFrame
    hidden_relations: pl.DataFrame
    model: ActivityModel
    _first_fold: FirstFold = field(repr=False)


class _Fold(NamedTuple):
    fitted: FittedActivities
    training: TrainingSet
    examples: Sequence[Episode]
    recordings: Sequence[Episode]


def evaluate_activities(
    episodes: Source,
    *,
    test: Source | None = None,
    methods: str | Sequence[str] = METHODS,
    folds: int = 10,
    seed: int = 0,
    window: float = WINDOW,
    levels: int = 5,
    **roles: Unpack[RoleOptions],
) -> ActivityEvaluation:
    """Measure recognition, segmentation and hidden state on examples that were not learned.

    Args:
        episodes: Intervals or a series, with a column `label`: a frame, or files.
        test: Episodes to test on. By default, stratified cross-validation over the examples.
        methods: `auto`, `cave` or both. The first is also tested on long recordings.
        folds: How many folds, without `test`. Timelines are tested in the first two.
        seed: Fixes every random choice.
        window: Intervals fewer ticks apart than this are related.
        levels: How many levels a number is graded into: 3 or 5.
        **roles: How to read the columns, as for `read_episodes`.

    Returns:
        The figures, and the first method's model from the first fold.

    Raises:
        InputError: A setting is not one of its allowed values, or a table cannot be read, has no
            labels, or has too few examples to hold one out.

    Example:
        >>> import playprint as pp
        >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
        >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
        >>> pp.evaluate_activities(log, test=log, methods="auto").scores["accuracy"].item()
        1.0
    """
    named = [methods] if isinstance(methods, str) else list(dict.fromkeys(methods)) or METHODS
    folds = checked_whole("folds", folds, least=2)
    settings: dict[str, Any] = {"seed": seed, "window": window, "levels": levels}
    models = [ActivityModel(method=checked_choice("method", m, METHODS), **settings) for m in named]
    table = read_episodes(episodes, **roles)
    other = None if test is None else read_episodes(test, roles=table.lasting_roles)

    results = [_MethodResults(model, table, segments=model is models[0]) for model in models]
    for result in results:
        for fold in _folds(result.model, table, other, folds):
            result.add(fold)

    first, answered = results[0], pl.concat(each for result in results for each in result.answers)
    assert first.first_fold
    everything = f"all examples, by stratified {folds}-fold cross-validation"
    return ActivityEvaluation(
        method=first.model.method,
        tested_on=other.source if other else everything,
        counts={"labels": answered["label"].n_unique(), "tested": len(answered) // len(models)},
        scores=pl.DataFrame(map(_score, answered.partition_by("method"))),
        confusion=answered.group_by("method", "label", "predicted").len("count").sort(pl.all()),
        segmentation=first.ticks_right / first.ticks,
        hidden=pl.concat(result.hidden_scores() for result in results),
        hidden_relations=_overlap_table([each for result in results for each in result.overlaps]),
        model=first.model,
        _first_fold=first.first_fold,
    )


class _MethodResults:
    """What one method did, fold by fold. If it `segments`, `model` is from its first fold."""

    def __init__(self, model: ActivityModel, table: Table, *, segments: bool) -> None:
        self.model, self._table, self._segments = model, table, segments
        self.answers: list[pl.DataFrame] = []
        self.overlaps: list[pl.DataFrame] = []
        self.ticks_right = self.ticks = 0.0
        self.first_fold: FirstFold | None = None
        self._hidden: tuple[str, ...] = ()
        self._counts: list[Floats] = []

    def add(self, fold: _Fold) -> None:
        """The fold comes with a classifier. Only the parts that are tested or kept are added."""
        fitted, training, examples, recordings = fold
        self.answers.append(_answers(self.model.method, fitted, examples))
        if len(self.answers) > TIMELINE_FOLDS:
            return
        if self._segments and self.first_fold is None:
            fitted = with_all_parts(fitted, training)
            adopt(self.model, fitted, self._table)
        else:
            fitted = with_hidden_state(fitted, training)
            fitted = with_segmenter(fitted, training) if self._segments else fitted
        self._hidden = fitted.encoder.hidden
        if inferred := fitted.infer(examples) if self._hidden else []:
            self._counts.append(tick_counts(examples, inferred, len(self._hidden)))
            if self.model.method == "cave":
                self.overlaps.append(relation_overlaps(fitted, training.examples, examples))
        for recording in recordings if self._segments else ():
            segments = fitted.segment(recording)
            self.ticks_right += ticks_right(recording.activities, segments)
            self.ticks += recording.ticks
            if self.first_fold is None:
                self.first_fold = FirstFold(examples, inferred, recording, segments)

    def hidden_scores(self) -> pl.DataFrame:
        counts = np.sum(self._counts, axis=0) if self._counts else np.zeros((4, 0))
        return f1_table(self.model.method, self._hidden, counts)


def _folds(model: ActivityModel, table: Table, test: Table | None, folds: int) -> Iterator[_Fold]:
    encoder, episodes, examples, _, classes, _ = training_set(
        table, model.method, model.levels, model.seed
    )
    rng = np.random.default_rng(model.seed)
    if test is None:
        fold = np.argsort(np.lexsort((rng.random(len(classes)), classes))) % folds
        if len(examples) < 2:
            raise InputError(f"{table.source} has one example; an evaluation needs more, or --test")
        splits = [
            tuple(
                [examples[row] for row in np.flatnonzero(side).tolist()]
                for side in (fold != each, fold == each)
            )
            for each in np.unique(fold)
        ]
    else:
        splits = [(list(episodes), encoder.labelled_episodes(test))]
    for train, tested in counted(f"Testing {model.method}", splits):
        training = TrainingSet.of(encoder, train, model.seed)
        fitted = fit_classifier(training, model.method, model.window)
        parts = [example for episode in tested for example in episode.examples()]
        real = [episode for episode in tested if len(episode.activities) > 1]
        yield _Fold(
            fitted,
            training,
            parts,
            real or [joined([parts[at] for at in rng.permutation(len(parts))])],
        )


def _answers(method: str, fitted: FittedActivities, examples: Sequence[Episode]) -> pl.DataFrame:
    probabilities, position = fitted.method.predict(examples).probabilities, fitted.labels
    truths = [example.label for example in examples]
    of_truth = [
        row[position.index(t)] if t in position else 0.0
        for row, t in zip(probabilities, truths, strict=True)
    ]
    columns = {
        "method": method,
        "label": truths,
        "predicted": [position[best] for best in probabilities.argmax(axis=1)],
        "probability": probabilities.max(axis=1),
        "loss": -np.log(np.maximum(of_truth, 1e-6)),
    }
    return pl.DataFrame(columns)


def _score(answers: pl.DataFrame) -> dict[str, Any]:
    from scipy.stats import binomtest

    right = (answers["label"] == answers["predicted"]).to_numpy()
    stated = answers["probability"].to_numpy()
    interval = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    gaps = np.bincount(
        (stated * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1), stated - right
    )
    return {
        "method": answers["method"][0],
        "accuracy": float(right.mean()),
        "accuracy_low": float(interval.low),
        "accuracy_high": float(interval.high),
        "log_loss": float(answers["loss"].to_numpy().mean()),
        "calibration_error": float(np.abs(gaps).sum() / len(right)),
    }


def _overlap_table(overlaps: list[pl.DataFrame]) -> pl.DataFrame:
    if not overlaps:
        return pl.DataFrame(
            schema={"label": pl.String, "signature": pl.String, "overlap": pl.Float64}
        )
    return (
        pl.concat(overlaps)
        .group_by("label", "signature")
        .agg(pl.mean("overlap"))
        .sort("label", "signature", nulls_last=True)
    )
