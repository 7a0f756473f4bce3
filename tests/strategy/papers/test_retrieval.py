"""The parts of the paper's method, against plain versions and the paper's own example."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import skirmish
from hypothesis import given
from hypothesis import strategies as st
from skirmish import opening

import playprint as pp
from playprint.strategy.live.features import signatures_at
from playprint.strategy.papers.fitness import temporal_differences
from playprint.strategy.papers.index import GameIndex, strategic_features
from playprint.strategy.papers.selection import Selector, accumulated_differences

SEEDS = st.integers(0, 2**32 - 1)


def _parts(model):
    fitted = model._fitted
    return fitted, fitted.cases[""], fitted.case_bases[""].game_index


def _selector(model, index):
    fitted, cases, _ = _parts(model)
    return Selector(fitted.maps[""].retrieval, cases, index, fitted.fitness, fitted.encoder)


def _index(count, then, final):
    """Cases that stand at `then` after one step, and end at `final`."""
    curves = np.array([np.zeros(count), then], dtype=np.float32)
    return GameIndex(curves, np.ones(count, int), np.array(final, float), np.zeros(count, int))


def _retrieved(model, index, now, goal, style=None):
    rng = np.random.default_rng(0)
    choice = _selector(model, index).select(np.array([0.0, now]), np.zeros(6), goal, style, rng)
    return set(_parts(model)[1].game[choice.evidence()[0]])


@given(SEEDS)
def test_temporal_differences_follow_suttons_rule(seed):
    rng = np.random.default_rng(seed)
    games = [rng.normal(size=(n, 3)).astype(np.float32) for n in rng.integers(1, 6, 4)]
    outcomes, weights = rng.choice([0, 0.5, 1], 4), np.zeros(3)
    for turn, (states, outcome) in enumerate(2 * list(zip(games, outcomes, strict=True))):
        values = np.append(1 / (1 + np.exp(-states @ weights)), outcome)
        slopes = (values * (1 - values))[:-1, None] * states
        for t, td_error in enumerate(np.diff(values)):
            trace = sum(0.95 ** (t - k) * slopes[k] for k in range(t + 1))
            weights += 0.3 * (1 - turn / 8) / len(states) * td_error * trace
    offsets = np.cumsum([0, *map(len, games)])
    assert temporal_differences(np.vstack(games), offsets, outcomes, 2) == pytest.approx(weights)


def test_unit_weights_reflect_playing_strength():
    counts = np.random.default_rng(0).integers(0, 6, (200, 2, 3))
    strength = counts @ [3, 1, 0]
    rows = [
        (game, side, 0, (np.sign(strength[game, side] - strength[game, 1 - side]) + 1) / 2, *own)
        for game in range(200)
        for side, own in enumerate(counts[game].tolist())
    ]
    names = ["game", "player", "t", "outcome", "n_a_tank", "n_b_scout", "n_c_flag"]
    tank, scout, flag = (
        pp.StrategyModel().fit(pl.DataFrame(rows, names, orient="row"))._fitted.fitness.units
    )
    assert tank > 2 * scout > 6 * abs(flag)


def test_fitness_is_zero_sum_and_weighs_safety_by_phase(veteran):
    fitness, even = veteran._fitted.fitness, np.array([1.0, 1, 1, 20])
    safer = even + np.array([0, 0, 0, 3])
    assert fitness.of(even, even, 1) == 0 == fitness.of(safer, even, 0)
    assert 0 < fitness.of(safer, even, 1) < fitness.of(safer, even, 2) < 100
    assert fitness.of(even, safer, 2) == -fitness.of(safer, even, 2)


def test_there_are_six_strategic_features(few):
    fitted = pp.StrategyModel().fit(few.with_columns(economy=1, positions=1))._fitted
    assert fitted.encoder.names == [
        "economy",
        "n_archers",
        "n_pikes",
        "n_riders",
        "positions",
        "safety",
    ]
    own = np.array([7.0, 1, 2, 3, 5, 4])
    found = strategic_features(fitted.fitness, fitted.encoder, own, np.zeros(6), 2)
    assert found == pytest.approx(
        [own @ fitted.fitness.units, 4 * fitted.fitness.safety[5], 2, 5, 7, 6]
    )


def test_a_game_is_indexed_by_its_fitness_at_each_step(veteran):
    fitted, cases, index = _parts(veteran)
    for game in (0, 17, 599):
        plain = [
            fitted.fitness.of(*cases.states[r], cases.phase[r, 0])
            for r in range(*cases.offsets[game : game + 2])
        ]
        assert index.curves[:12, game] == pytest.approx(plain + plain[-1:] * 2, abs=1e-4)


@given(SEEDS, st.integers(1, 9))
def test_differences_accumulate_up_to_the_present(seed, steps):
    rng = np.random.default_rng(seed)
    curves, curve = rng.normal(size=(6, 5)).astype(np.float32), rng.normal(size=steps)
    plain = np.abs(curves[:steps] - curve[:6, None]).sum(axis=0)
    assert accumulated_differences(curves, curve) == pytest.approx(plain, abs=1e-4)


def test_the_papers_example_of_compensation(novice):
    """This game stands at -5. One that stood at +5 and ended at +10 is expected to end at 0."""
    index = _index(30, then=[5] * 30, final=[0] * 10 + [10] * 5 + [20] * 15)
    assert _retrieved(novice, index, now=-5, goal=0) == set(range(10, 15))


def test_five_of_the_fifty_most_similar_games_are_selected(veteran):
    # The less similar a game is, the better it ends, so the best of the fifty are their last.
    unlike = np.arange(600) / 20
    index = _index(600, then=unlike, final=3 * unlike)
    assert _retrieved(veteran, index, now=0, goal=100) == set(range(45, 50))
    by_style = replace(index, style=np.arange(600) % 2)
    assert _retrieved(veteran, by_style, now=0, goal=100, style=1) == set(range(91, 100, 2))


def test_games_that_had_ended_by_now_are_not_preselected(novice):
    index = _index(30, then=[0] * 30, final=[100] * 5 + [50] * 5 + [0] * 20)
    ended = replace(index, lasts=(np.arange(30) >= 5).astype(int))
    assert _retrieved(novice, index, now=0, goal=100) == set(range(5))
    assert _retrieved(novice, ended, now=0, goal=100) == set(range(5, 10))


def test_the_strategy_is_that_of_the_most_similar_observation(novice):
    fitted, cases, _ = _parts(novice)
    selector = _selector(novice, _index(30, then=[0] * 30, final=[100] * 5 + [0] * 25))
    for row in (15, 27, 48):
        now = strategic_features(
            fitted.fitness, fitted.encoder, *cases.states[row], cases.phase[row, 0]
        )
        choice = selector.select(np.zeros(2), now, 100, None, np.random.default_rng(0))
        assert (choice.evidence()[0][0], choice.strategy) == (row, cases.strategy[row, 0])


def test_the_first_strategy_is_the_best_against_the_likeliest_opponent():
    games = skirmish.matches(600).filter(pl.col("t") >= 3)
    number = pl.col("game").str.slice(1).cast(int)
    games = games.filter((number % 3 == 1) | (number < 300)).drop("safety", "n_archers")
    model = pp.StrategyModel(method="om", styles=3).fit(games)
    sides = opening(phase=1), opening(phase=1)
    assert model.start().observe(0, *sides) == skirmish.COUNTER["riders"]
    known = model.start(opponent="likes pikes")
    assert known.observe(0, *sides) == skirmish.COUNTER["pikes"]


@pytest.mark.parametrize(
    ("mode", "kind", "times"),
    [("basic", "riders", [3, 6]), ("om", "pikes", [3, 6]), ("om", "riders", [2, 3, 6])],
)
def test_selection_is_at_a_new_phase_and_at_an_unexpected_opponent(
    few, monkeypatch, mode, kind, times
):
    model, select, steps = pp.StrategyModel(classify_at=2).fit(few), Selector.select, []

    def noted(self, curve, *rest):
        steps.append(len(curve) - 1)
        return select(self, curve, *rest)

    monkeypatch.setattr(Selector, "select", noted)
    skirmish.series(model, 1, kinds=[kind], mode=mode, opponent="likes pikes")
    assert steps == times


def test_empty_opponent_models_are_dropped(few):
    styles = pp.StrategyModel(styles=20).fit(few)._fitted.maps[""].retrieval.opponent_models
    assert len(np.unique(styles.centres[-1], axis=0)) == 3
    assert styles.shares == pytest.approx([1 / 3] * 3)


def test_first_events_are_those_of_a_plain_search(novice):
    fitted, cases, _ = _parts(novice)
    rows = np.arange(60).repeat(2)
    sides = np.arange(120) % 2
    events = signatures_at(cases, fitted.timing, rows, sides, cases.t[rows])[:, 1]
    for row, side, found in zip(rows, sides, events, strict=True):
        past = cases.states[cases.firsts[cases.game[row]] : row + 1, side]
        assert list(found) == [[*risen, True].index(True) for risen in (past > past[0]).T]
