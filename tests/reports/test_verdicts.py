from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import playprint as pp
from playprint.reports.players import Selection
from playprint.reports.verdicts import grade
from playprint.reports.writing import chapter_of


def verdict(evaluation):
    return chapter_of(evaluation, Selection()).verdict


@pytest.mark.parametrize(
    ("error", "tested", "expected"),
    [(0.5, 20, "good"), (0.8, 20, "fair"), (0.97, 20, "poor"), (2, 20, "poor"), (0, 19, "unsure")],
)
def test_a_model_is_graded_beside_a_simple_rule(error, tested, expected):
    assert grade(error, 1.0, tested) == expected


def test_decisions_at_random_are_not_called_good():
    rng = np.random.default_rng(0)
    noise = pl.DataFrame(
        {"player": np.repeat(list("abcd"), 400), "action": rng.choice(list("xyz"), 1600)}
    )
    chapter = chapter_of(pp.evaluate_decisions(noise, methods="auto"), Selection())
    assert chapter.verdict.answer == "No."


def test_a_single_action_is_no_feat():
    same = pl.DataFrame({"player": "ann", "action": ["call"] * 100})
    assert verdict(pp.evaluate_decisions(same, methods="auto")).grade == "trivial"


@pytest.mark.parametrize(
    ("moving", "fighting", "expected", "quoted"),
    [
        ((0.41, 0.8), None, "good", "no better than guessing"),
        ((1.0, 1.0), None, "poor", "100%"),
        ((0.62, 0.4), (0.8, 0.6), "fair", "fighting. It is right 80%"),
        ((0.97, 0.85), (0.7, 0.5), "poor", "moving. It is right 97%"),
    ],
)
def test_a_bot_is_graded_by_what_it_does_worse(subjects, moving, fighting, expected, quoted):
    evaluation = subjects["bots"]
    scores = [
        evaluation.scores.with_columns(auc=pl.Series([*aucs, None])) if aucs else evaluation.fights
        for aucs in (moving, fighting)
    ]
    tells = evaluation.tells.clear()
    found = verdict(replace(evaluation, scores=scores[0], fights=scores[1], tells=tells))
    assert found.grade == expected
    assert quoted in found.text


def test_a_ghost_that_hits_what_players_avoid_is_not_called_good(subjects):
    evaluation = subjects["trajectories"]
    shares = {"people": 0.0, "straight line": 0.7, "auto": 0.3, "auto samples": 0.4}
    rows = [
        {"kind": "rock", "reaction": "avoids", "paths": k, "share": v} for k, v in shares.items()
    ]
    hits = pl.DataFrame(rows, evaluation.hits.schema)
    assert verdict(evaluation).grade == "good"
    found = verdict(replace(evaluation, hits=hits))
    assert found.grade == "fair"
    assert "too near rock in 40%" in found.text


def test_foreseeing_wins_is_no_feat_where_nearly_all_games_are_won():
    rng = np.random.default_rng(0)
    games = pl.DataFrame({"n_tanks": rng.integers(0, 5, 200), "outcome": rng.random(200) < 0.9})
    games = games.with_row_index("game").with_columns(pl.col("outcome").cast(int), player=0, t=0)
    found = verdict(pp.evaluate_strategy(games))
    assert found.grade == "poor"
    assert "the commoner outcome gets" in found.text


def test_strategy_is_graded_on_its_worst_map(subjects):
    rows = [
        (name, mode, 50, score, score - 0.05, score + 0.05)
        for name, own in (("a", 0.95), ("b", 0.95), ("c", 0.1))
        for mode, score in (("auto", own), ("fixed", 0.5))
    ]
    evaluation = subjects["strategy"]
    modes = pl.DataFrame(rows, evaluation.modes.columns, orient="row")
    found = verdict(replace(evaluation, modes=modes))
    assert found.grade == "poor"
    assert "on c, its worst of 3 maps, the AI wins 10%" in found.text
