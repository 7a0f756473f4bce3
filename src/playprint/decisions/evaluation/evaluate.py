"""One evaluation, from the tables to the figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Unpack

import polars as pl

from playprint.arguments import checked_choice, checked_seed
from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.evaluation.comparison import answers, baseline
from playprint.decisions.evaluation.identification import identification
from playprint.decisions.evaluation.learning_curve import learning_curve
from playprint.decisions.evaluation.metrics import calibration, outcomes, player_means, scores
from playprint.decisions.model import DecisionModel, with_fitted
from playprint.decisions.training.checks import warn_of_leakage
from playprint.decisions.training.encoder import fit_encoder
from playprint.decisions.training.pipeline import METHODS, fit_decisions
from playprint.errors import InputError
from playprint.learning.blas import single_threaded_blas
from playprint.model import Evaluation, Origin
from playprint.progress import announce
from playprint.tables import RoleOptions, Source, read_decisions

TRAINED_PERCENT = 70  # of each player's decisions, as in the evaluation of trajectories


@dataclass(frozen=True, kw_only=True, eq=False)
class DecisionEvaluation(Evaluation):
    """What `evaluate_decisions` found. Only `scores` and `by_player` cover all methods.

    Attributes:
        method: The first of the methods.
        tested_on: Which decisions were tested, in words.
        confidence: The level of the intervals in `scores`.
        counts: The players tested, and the decisions that were trained on and tested.
        scores: `log_loss` (natural), `accuracy` and the `gain` in log loss on the generic model.
            The first row is the commonest action, or chance for options. Then comes a row for each
            method and `model_of`: generic (the population), wrong (another player's profile),
            frozen (the player's own, as fitted) and own (which also learns during the test).
        by_player: The same rows' `log_loss` and `accuracy` for each player.
        learning_curve: The `log_loss` of players who start the test with an empty profile, by
            decisions learned, beside the generic and their own on the same decisions. The
            population has seen their training decisions.
        calibration: Options in bands of `predicted` probability, and the share `observed` taken.
        identification: By the `decisions` in a run, the `accuracy` of naming its player beside
            `chance`, and the mean `probability` that was claimed. Empty with one player.
        model: The first method's model, fitted on the training decisions.

    Example:
        >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 10})
        >>> evaluate_decisions(hands, methods="auto").counts
        {'players': 1, 'trained': 14, 'tested': 6}
    """

    method: str
    tested_on: str
    confidence: float
    counts: dict[str, int]
    scores: pl.DataFrame
    by_player: pl.DataFrame
    learning_curve: pl.DataFrame
    calibration: pl.DataFrame
    identification: pl.DataFrame
    model: DecisionModel


def evaluate_decisions(
    decisions: Source,
    *,
    test: Source | None = None,
    methods: str | Sequence[str] = METHODS,
    confidence: float = 0.95,
    seed: int = 0,
    **roles: Unpack[RoleOptions],
) -> DecisionEvaluation:
    """Fit each method, then go through later decisions in order: predict each, and then learn it.

    Args:
        decisions: As for `DecisionModel.fit`.
        test: Later decisions, whose episodes go on from `decisions`. By default each player's
            last 30% are tested.
        methods: Those to compare. The first is also tested on calibration, identification and the
            learning of new players.
        confidence: The level of the intervals, which are over players.
        seed: Of the fits and the intervals.
        **roles: How to read the tables, as for `DecisionModel.fit`.

    Returns:
        The figures, and the first method's model.

    Raises:
        InputError: A table cannot be read, a value is not allowed, or no decision is left to test.

    Example:
        >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 10})
        >>> scores = evaluate_decisions(hands, methods="auto").scores
        >>> scores["method"].unique(maintain_order=True).to_list()
        ['commonest action', 'auto']
    """
    seed = checked_seed(seed)
    named = [methods] if isinstance(methods, str) else list(dict.fromkeys(methods)) or METHODS
    lead, *others = (checked_choice("method", method, METHODS) for method in named)
    if not (isinstance(confidence, Real) and 0 < confidence < 1):
        raise InputError(f"confidence is {confidence!r}; give a share such as 0.95")

    table = read_decisions(decisions, **roles)
    encoder = fit_encoder(table)
    train = encoder.decisions(table, {}, to_learn=True)
    warn_of_leakage(encoder, train, table.source)
    if test is None:
        train, tested = _by_time(train, table.source)
        tested_on = f"each player's last {100 - TRAINED_PERCENT}%, after learning the earlier ones"
    else:
        other = read_decisions(test, roles=table.lasting_roles)
        tested, tested_on = encoder.decisions(other, train.histories(), to_learn=True), other.source
        del other
    origin = Origin.of(table)
    del table  # It takes more memory than all that follows.

    name, log_odds = baseline(train, tested)
    means, losses = [player_means(outcomes(tested, log_odds), name, "generic")], {}
    fits = {method: fit_decisions(method, encoder, train, seed) for method in (lead, *others)}
    with single_threaded_blas():
        for method, fitted in fits.items():
            announce(f"Testing {method}")
            for model_of, log_odds in answers(fitted, tested, seed):
                means.append(player_means(outcomes(tested, log_odds), method, model_of))
                if method == lead:
                    losses[model_of] = -log_odds[tested.taken]
                if (method, model_of) == (lead, "own"):
                    bands = calibration(tested, log_odds)
        announce("Teaching newcomers")
        curve = learning_curve(fits[lead], tested, losses["generic"], losses["own"])
    announce("Identifying players")
    by_player = pl.concat(means)
    model = with_fitted(DecisionModel(method=lead, seed=seed), fits[lead], origin)
    return DecisionEvaluation(
        method=lead,
        tested_on=tested_on,
        confidence=float(confidence),
        counts={"players": len(means[0]), "trained": len(train), "tested": len(tested)},
        scores=scores(by_player, confidence, seed),
        by_player=by_player,
        learning_curve=curve,
        calibration=bands,
        identification=identification(fits[lead], tested, seed),
        model=model,
    )


def _by_time(decisions: Decisions, source: str) -> tuple[Decisions, Decisions]:
    first = 100 * pl.int_range(pl.len()) < TRAINED_PERCENT * pl.len().cast(pl.Int64)
    early = decisions.keys.select(first.over("player")).to_series().to_numpy()
    if early.all():
        raise InputError(
            f"{source} leaves no decision to test after each player's first {TRAINED_PERCENT}%; "
            "it needs more decisions a player, or a table of others as --test"
        )
    return decisions.take(early), decisions.take(~early)
