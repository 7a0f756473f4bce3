"""One evaluation, from the tables to the figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Unpack

import numpy as np
import polars as pl

from playprint.arguments import checked_choice, checked_seed, checked_whole
from playprint.errors import InputError
from playprint.model import Evaluation
from playprint.tables import RoleOptions, Source, Table, read_strokes
from playprint.trajectories.analysis.insights import insights, learning_insights
from playprint.trajectories.encoding.encoder import Encoder, objects_beside
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.evaluation import splits
from playprint.trajectories.evaluation.comparison import candidates, errors, sampled, scores
from playprint.trajectories.evaluation.hits import HitCounter, checked_distances, targets
from playprint.trajectories.evaluation.learning_curve import learning_curve
from playprint.trajectories.evaluation.metrics import identification, sample_auc
from playprint.trajectories.model import TrajectoryModel, with_fitted
from playprint.trajectories.papers.clusters import ClustersMethod
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.training.checks import warn_of_leakage
from playprint.trajectories.training.pipeline import METHODS, fit_method, fit_model


@dataclass(frozen=True, kw_only=True, eq=False)
class TrajectoryEvaluation(Evaluation):
    """What `evaluate_trajectories` found. Only scores and hits cover all methods and folds.

    Attributes:
        method: The first of the methods.
        tested_on: Which strokes were tested, in words.
        confidence: The level of the intervals in `scores`.
        counts: The players, and the strokes that were trained on, tested, and left out as short.
        scores: A row for each method and `model_of` (own, generic or wrong player).
        by_player: The same rows' mean ACD for each player.
        hits: The `share` of `paths` (people's, the straight line, a method's best guesses, or the
            first one's samples) that come within `distance` of each `kind` that is heeded. Where a
            categorical `context` changes the `reaction`, further rows are for each `value` of it.
        identification: The accuracy from blocks of ten strokes, beside chance.
        sample_auc: How well samples can be told from real strokes; 0.5 is not at all.
        learning_curve: The ACD of players who were not in the fit, by strokes learned.
        insights: The correlations of zone scores with players' differences, for each `method`.
        model: The first method's model, fitted on the training strokes.

    Example:
        >>> from playprint.games.space_navigator import simulate
        >>> strokes = simulate(players=1, games=1).strokes.head(1000)
        >>> evaluation = evaluate_trajectories(strokes, methods="neighbours")
        >>> evaluation.method, evaluation.counts["players"]
        ('neighbours', 1)
    """

    method: str
    tested_on: str
    confidence: float
    counts: dict[str, int]
    scores: pl.DataFrame
    by_player: pl.DataFrame
    hits: pl.DataFrame
    identification: dict[str, float] | None
    sample_auc: float | None
    learning_curve: pl.DataFrame
    insights: pl.DataFrame
    model: TrajectoryModel
    _test: Strokes = field(repr=False)


def evaluate_trajectories(
    strokes: Source,
    *,
    test: Source | None = None,
    objects: Source | None = None,
    test_objects: Source | None = None,
    methods: str | Sequence[str] = METHODS,
    train_episodes: int | None = None,
    folds: int | None = None,
    min_length: float = 0.0,
    hit_distance: Mapping[str, float] | None = None,
    confidence: float = 0.95,
    seed: int = 0,
    paper: PaperSettings | Mapping[str, float | None] | None = None,
    **roles: Unpack[RoleOptions],
) -> TrajectoryEvaluation:
    """Compare the methods with each other and with a straight line, on strokes they did not see.

    Give at most one of `test`, `train_episodes` and `folds`; without any, each player's last 30%
    are tested.

    Args:
        strokes: As for `TrajectoryModel.fit`.
        test: Other strokes to test on.
        objects: What was in view when each stroke began, in both tables.
        test_objects: The objects of `test`, if `objects` does not hold them.
        methods: Those to compare. The first is also tested on identification, samples and the
            learning of new players.
        train_episodes: Train on each player's first so many episodes, and test on the rest.
        folds: Cross-validate within each player, in so many folds.
        min_length: Test strokes whose ends are nearer than this are left out.
        hit_distance: By kind, how near to an object's edge counts as a hit. By default touching,
            or without a radius where people's training strokes differ most from straight lines.
        confidence: The level of the intervals, which are over players.
        seed: Of the fits, the folds and the intervals.
        paper: The settings of the papers' methods, as for `TrajectoryModel`.
        **roles: How to read the tables, as for `TrajectoryModel.fit`.

    Returns:
        The figures, and the first method's model.

    Raises:
        InputError: A table cannot be read, options conflict, or no stroke is left to test.

    Example:
        >>> from playprint.games.space_navigator import simulate
        >>> strokes = simulate(players=1, games=1).strokes.head(1000)
        >>> evaluation = evaluate_trajectories(strokes, methods="neighbours")
        >>> evaluation.scores["method"].unique(maintain_order=True).to_list()
        ['straight line', 'own strokes', 'neighbours']
    """
    seed, settings = checked_seed(seed), PaperSettings.of(paper)
    named = [methods] if isinstance(methods, str) else list(dict.fromkeys(methods)) or METHODS
    lead, *others = (checked_choice("method", method, METHODS) for method in named)
    _check_protocol(test, train_episodes, folds, confidence)

    table = read_strokes(strokes, **roles)
    objects_table = objects_beside(table, objects, roles)
    encoder = Encoder.fit(table, objects_table, with_context="auto" in named)
    distances = checked_distances(hit_distance, encoder.kinds)
    everything = encoder.strokes(table, objects_table)
    warn_of_leakage(everything, encoder.context)
    if test is not None:
        other = read_strokes(test, roles=table.lasting_roles)
        if test_objects is not None:
            objects_table = objects_beside(other, test_objects)
        elif objects_table is not None:
            _refuse_shared_ids(table, other, objects_table)
        protocol = splits.Protocol(
            other.source, [(everything, encoder.strokes(other, objects_table))]
        )
    elif train_episodes:
        protocol = splits.by_episodes(everything, table, train_episodes)
    else:
        protocol = splits.by_folds(everything, folds, seed) if folds else splits.by_time(everything)
    usable = [
        (train, tested.take(tested.lengths >= min_length))
        for train, tested in protocol.splits
        if len(train) and (tested.lengths >= min_length).any()
    ]
    if not usable:
        given = {"--min-length": min_length, "--train-episodes": train_episodes}
        raise InputError(
            f"{table.source} leaves no stroke to test ({protocol.description}); it needs more "
            f"strokes a player{''.join(f', or a lower {flag}' for flag in given if given[flag])}"
        )

    fit = partial(fit_method, encoder=encoder, settings=settings, seed=seed)
    train, tested = usable[0]
    first = {method: fit(method, train) for method in (lead, *others)}
    fitted = fit_model(first[lead], train, encoder, seed)
    hits = HitCounter(targets(fitted, first.get("auto"), train, distances), encoder.kinds)
    parts = []
    for fold, (fold_train, fold_test) in enumerate(usable):
        trained = {method: fit(method, fold_train) for method in first} if fold else first
        hits.add_people(fold_test)
        parts.append(errors(list(candidates(trained, fold_train, seed)), fold_test, hits))
        hits.add(f"{lead} samples", sampled(trained[lead], fold_test, seed), fold_test)
    measured = pl.concat(parts)

    correlations = {lead: insights(fitted)}
    if (clusters := first.get("clusters")) and isinstance(clusters.method, ClustersMethod):
        profiles = list(clusters.profiles.values())
        correlations["clusters"] = learning_insights(clusters.method, profiles, encoder.kinds)
    model = TrajectoryModel(method=lead, seed=seed, paper=None if lead == "auto" else settings)
    count = sum(len(part) for _, part in usable)
    return TrajectoryEvaluation(
        method=lead,
        tested_on=protocol.description,
        confidence=confidence,
        counts={
            "players": measured["player"].n_unique(),
            "trained": len(train),
            "tested": count,
            "short": sum(int(np.sum(part.lengths < min_length)) for _, part in protocol.splits),
        },
        scores=scores(measured, confidence, seed),
        by_player=measured.group_by("player", "method", "model_of", maintain_order=True).agg(
            pl.mean("acd"), strokes=pl.len()
        ),
        hits=hits.table(),
        identification=identification(fitted, tested),
        sample_auc=sample_auc(fitted, tested, seed),
        learning_curve=learning_curve(partial(fit, lead), first[lead], train, tested, seed),
        insights=pl.concat(
            rows.select(pl.lit(method).alias("method"), pl.all())
            for method, rows in correlations.items()
        ),
        model=with_fitted(model, fitted, table),
        _test=tested,
    )


def _refuse_shared_ids(train: Table, test: Table, objects: Table) -> None:
    keys = [key for key in objects.keys if key in train.keys and key in test.keys]
    first, second = (table.firsts() for table in (train, test))
    shared = first.join(second, on=keys).filter(
        (pl.col("x") != pl.col("x_right")) | (pl.col("y") != pl.col("y_right"))
    )
    if len(shared):
        raise InputError(
            f"stroke {shared['stroke'][0]} is in both {train.source} and {test.source}, so "
            f"{objects.source} could mean either; give the test's own with --test-objects"
        )


def _check_protocol(
    test: Source | None, train_episodes: int | None, folds: int | None, confidence: float
) -> None:
    if sum(option is not None for option in (test, train_episodes, folds)) > 1:
        raise InputError("give only one of test, train_episodes and folds")
    for name, value, least in (("train_episodes", train_episodes, 1), ("folds", folds, 2)):
        if value is not None:
            checked_whole(name, value, least=least)
    if not 0 < confidence < 1:
        raise InputError(f"confidence is {confidence!r}; give a share such as 0.95")
