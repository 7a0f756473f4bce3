"""One evaluation, from the table to the figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl

from playprint.activities.cave.allen import WINDOW
from playprint.activities.episodes import Activity, Episode
from playprint.activities.evaluation.hidden_state import f1_table, relation_overlaps, tick_counts
from playprint.activities.evaluation.recordings import joined, segmented, ticks_right
from playprint.activities.fitted import METHODS, ActivityState
from playprint.activities.giveaways import warn_of_giveaways
from playprint.activities.intervals import Intervals
from playprint.activities.model import ActivityModel
from playprint.arguments import checked_choice, checked_whole
from playprint.errors import InputError
from playprint.kernels import Floats
from playprint.model import Evaluation
from playprint.progress import counted
from playprint.tables import RoleOptions, Source, Table, read_episodes

TIMELINE_FOLDS = 2  # Each trains networks, so only the first folds test timelines.
CALIBRATION_BINS = 10


class Shown(NamedTuple):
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
    _shown: Shown = field(repr=False)


class _Fold(NamedTuple):
    state: ActivityState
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
    """Measure each method by stratified cross-validation over examples, or on `test`."""
    named = [methods] if isinstance(methods, str) else list(dict.fromkeys(methods)) or METHODS
    folds = checked_whole("folds", folds, least=2)
    settings: dict[str, Any] = {"seed": seed, "window": window, "levels": levels}
    models = [ActivityModel(method=checked_choice("method", m, METHODS), **settings) for m in named]
    table = read_episodes(episodes, **roles)
    other = None if test is None else read_episodes(test, roles=table.lasting_roles)

    trials = [_Trial(model, table, segments=model is models[0]) for model in models]
    for trial in trials:
        for fold in _folds(trial.model, table, other, folds):
            trial.add(fold)

    first, answered = trials[0], pl.concat(each for trial in trials for each in trial.answers)
    assert first.shown
    everything = f"all examples, by stratified {folds}-fold cross-validation"
    return ActivityEvaluation(
        method=first.model.method,
        tested_on=other.source if other else everything,
        counts={"labels": answered["label"].n_unique(), "tested": len(answered) // len(models)},
        scores=pl.DataFrame(map(_score, answered.partition_by("method"))),
        confusion=answered.group_by("method", "label", "predicted").len("count").sort(pl.all()),
        segmentation=first.ticks_right / first.ticks,
        hidden=pl.concat(trial.hidden_scores() for trial in trials),
        hidden_relations=_overlap_table([each for trial in trials for each in trial.overlaps]),
        model=first.model,
        _shown=first.shown,
    )


class _Trial:
    """What one method did, fold by fold. One that `segments` gives its first fold to `model`."""

    def __init__(self, model: ActivityModel, table: Table, *, segments: bool) -> None:
        self.model, self._table, self._segments = model, table, segments
        self.answers: list[pl.DataFrame] = []
        self.overlaps: list[pl.DataFrame] = []
        self.ticks_right = self.ticks = 0.0
        self.shown: Shown | None = None
        self._hidden: tuple[str, ...] = ()
        self._counts: list[Floats] = []

    def add(self, fold: _Fold) -> None:
        state, examples, recordings = fold
        self.answers.append(_answers(self.model.method, state, examples))
        if len(self.answers) > TIMELINE_FOLDS:
            return
        self._hidden = state.intake.hidden
        if inferred := state.infer(examples) if self._hidden else []:
            self._counts.append(tick_counts(examples, inferred, len(self._hidden)))
            if self.model.method == "cave":
                self.overlaps.append(relation_overlaps(state, examples))
        for recording in recordings if self._segments else ():
            segments = segmented(state, recording)
            self.ticks_right += ticks_right(recording.activities, segments)
            self.ticks += recording.ticks
            if self.shown is None:
                self.shown = Shown(examples, inferred, recording, segments)
                self.model._adopt(state, self._table.lasting_roles, self._table.clock)

    def hidden_scores(self) -> pl.DataFrame:
        counts = np.sum(self._counts, axis=0) if self._counts else np.zeros((4, 0))
        return f1_table(self.model.method, self._hidden, counts)


def _folds(model: ActivityModel, table: Table, test: Table | None, folds: int) -> Iterator[_Fold]:
    intake, episodes = model._labelled(table)
    examples = [example for episode in episodes for example in episode.examples()]
    classes = np.unique([example.label or "" for example in examples], return_inverse=True)[1]
    warn_of_giveaways(examples, classes, intake)
    rng = np.random.default_rng(model.seed)
    if test is None:
        fold = np.argsort(np.lexsort((rng.random(len(classes)), classes))) % folds
        if len(examples) < 2:
            raise InputError(f"{table.source} has one example; an evaluation needs more, or --test")
        splits = [
            tuple(
                [examples[row] for row in np.flatnonzero(side)]
                for side in (fold != each, fold == each)
            )
            for each in np.unique(fold)
        ]
    else:
        splits = [(episodes, model._labelled(test, intake)[1])]
    for train, tested in counted(f"Testing {model.method}", splits):
        state = ActivityState.fit(model.method, train, intake, model.window, model.seed)
        parts = [example for episode in tested for example in episode.examples()]
        real = [episode for episode in tested if len(episode.activities) > 1]
        yield _Fold(
            state, parts, real or [joined([parts[at] for at in rng.permutation(len(parts))])]
        )


def _answers(method: str, state: ActivityState, examples: Sequence[Episode]) -> pl.DataFrame:
    odds, position = state.recogniser.judge(examples).probabilities, state.labels
    truths = [example.label for example in examples]
    of_truth = [
        row[position.index(t)] if t in position else 0.0
        for row, t in zip(odds, truths, strict=True)
    ]
    columns = {
        "method": method,
        "label": truths,
        "predicted": [position[best] for best in odds.argmax(axis=1)],
        "probability": odds.max(axis=1),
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
