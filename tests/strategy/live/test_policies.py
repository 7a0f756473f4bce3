"""How well each mode plays the toy game."""

import copy

import numpy as np
import polars as pl
import pytest
import skirmish
from hypothesis import given
from hypothesis import strategies as st
from skirmish import COUNTER, KINDS, STRATEGIES, opening

import playprint as pp
from playprint.strategy.live.difficulty import NEW_PROFILE
from playprint.strategy.training.pipeline import CONTROLLER


@pytest.fixture(scope="module")
def scores(veteran):
    modes = ("auto", "om", "basic", "fixed", "blind", "disabled")
    return {mode: skirmish.series(veteran, 120, mode=mode).mean() for mode in modes}


def _facing(model, kind, **settings):
    """A match at the start of the second phase, and what is played in it."""
    match = model.start(**{"seed": 0, **settings})
    first = match.observe(0, opening(), opening())
    for t in (1, 2, 3):
        own = opening(phase=t // 3, **({} if first == "idle" else {f"n_{first}": t}))
        strategy = match.observe(t, own, opening(phase=t // 3, **{f"n_{kind}": t}))
    return match, strategy


def test_auto_beats_every_way_of_ignoring_the_opponent(scores):
    assert scores["auto"] > 0.88
    assert scores["auto"] > max(scores["fixed"], scores["blind"]) + 0.25


def test_opponent_models_improve_the_papers_method(scores):
    assert scores["om"] > scores["basic"] > scores["disabled"] + 0.2


def test_where_opponents_are_all_alike_auto_is_no_worse_than_the_blind_plan():
    games = skirmish.matches(600)
    model = pp.StrategyModel().fit(games.filter(pl.col("game").str.slice(1).cast(int) % 3 == 0))
    auto, blind = (skirmish.series(model, 60, kinds=KINDS[:1], mode=m) for m in ("auto", "blind"))
    assert auto.mean() >= blind.mean() - 0.02 > 0.85


@pytest.mark.parametrize("kind", KINDS)
def test_auto_answers_what_it_sees_and_names_games_like_this_one(veteran, kind):
    match, strategy = _facing(veteran, kind)
    reasons = match.reasons()
    assert strategy == COUNTER[kind]
    assert reasons.columns == ["game", "opponent", "t", "strategy", "outcome"]
    assert len(reasons) == 5
    assert reasons.select("opponent", "t", "strategy").unique().rows() == [
        (f"likes {kind}", 3, strategy)
    ]
    logged = skirmish.matches(600).filter(player="ai").cast({"t": float})
    assert len(reasons.join(logged, on=["game", "t", "strategy", "outcome"])) == 5
    assert match.style.startswith((f"gets {kind}", f"adds {kind}", f"has more {kind}"))


@pytest.mark.parametrize(
    ("mode", "count"), [("om", 5), ("basic", 5), ("fixed", 0), ("disabled", 0)]
)
def test_only_an_adapting_mode_has_reasons(veteran, mode, count):
    assert veteran.start(mode=mode, seed=0).reasons().is_empty()
    assert len(_facing(veteran, "pikes", mode=mode)[0].reasons()) == count


@pytest.mark.parametrize("mode", ["fixed", "disabled"])
def test_the_controls_keep_one_strategy(veteran, mode):
    assert (
        veteran.start(mode=mode, seed=0).observe(0, opening(), opening())
        == (_facing(veteran, "riders", mode=mode)[1])
    )


def test_exploring_tries_every_strategy_but_mostly_the_best(veteran):
    tried = [_facing(veteran, "pikes", mode="explore", seed=seed)[1] for seed in range(80)]
    assert set(tried) == set(STRATEGIES)
    assert tried.count("archers") > 40


def test_a_known_opponent_is_answered_before_anything_shows():
    games = skirmish.matches(600).filter(pl.col("t") >= 3).with_columns(pl.col("^n_.*$") * 0)
    model = pp.StrategyModel().fit(games)
    for kind in KINDS:
        match = model.start(opponent=f"likes {kind}")
        assert match.observe(0, opening(phase=1), opening(phase=1)) == COUNTER[kind]


@pytest.mark.parametrize(("mode", "win_rate"), [("auto", 0.3), ("auto", 0.7), ("om", 0.5)])
def test_a_win_rate_follows_an_opponent_who_improves(veteran, mode, win_rate):
    model, settings = copy.deepcopy(veteran), {"mode": mode, "win_rate": win_rate, "opponent": "p"}
    for seed, skill in enumerate((-0.6, 0, 0.5)):
        outcomes = skirmish.series(model, 40, kinds=["riders"], skill=skill, seed=seed, **settings)
        assert outcomes.mean() == pytest.approx(win_rate, abs=0.11)


def test_each_opponent_has_a_score_of_their_own_which_is_saved(veteran, tmp_path):
    model = copy.deepcopy(veteran)
    for _ in range(4):
        model.start(opponent="a.b/名前", win_rate=0.5).finish(0)
        model.start(opponent="weak", win_rate=0.5).finish(1)
    model.save(tmp_path / "m.playprint")
    model = pp.load(tmp_path / "m.playprint")
    assert _facing(model, "pikes", opponent="a.b/名前", win_rate=0.5)[1] == "archers"
    assert _facing(model, "pikes", opponent="weak", win_rate=0.5)[1] in ("riders", "idle")
    model.forget("weak")
    assert set(model._fitted.profiles) == {"a.b/名前"}


@pytest.mark.parametrize("mode", ["auto", "om"])
def test_a_higher_fitness_wins_more(veteran, mode):
    low, tie, high = (
        skirmish.series(veteran, 45, mode=mode, fitness=goal).mean() for goal in (-100, 0, 100)
    )
    assert low + 0.15 < tie < high - 0.15


@given(st.floats(0.05, 0.95), st.lists(st.sampled_from([0, 0.5, 1]), max_size=60))
def test_no_run_of_outcomes_leaves_a_lasting_deficit(win_rate, outcomes):
    profile = NEW_PROFILE
    for outcome in outcomes:
        profile = CONTROLLER.updated(profile, win_rate, outcome)
        assert 0 <= CONTROLLER.target(profile, win_rate) <= 1
    for _ in range(int(np.ceil(4 / win_rate))):
        profile = CONTROLLER.updated(profile, win_rate, 0)
    assert CONTROLLER.target(profile, win_rate) > win_rate
