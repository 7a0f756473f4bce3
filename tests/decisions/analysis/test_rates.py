"""Players whose rate of an action the population can read off their history."""

import numpy as np
import polars as pl
import pytest

import playprint as pp
from playprint.decisions.analysis import rates
from playprint.decisions.interface import prepare_shares, traits_of
from playprint.decisions.live.habits import Contexts, Habits

RATES = [0.9] * 3 + [0.2] * 3


def table_of(raises):
    rows = [(f"p{at}", "raise" if r else "fold") for at, own in enumerate(raises) for r in own]
    return pl.DataFrame(rows, ["player", "action"], orient="row")


def raisers(shares, counts, seed=0):
    rng = np.random.default_rng(seed)
    return table_of(rng.random(count) < share for share, count in zip(shares, counts, strict=True))


@pytest.fixture(scope="module")
def model():
    return pp.DecisionModel().fit(raisers(RATES, [200] * 6))


def test_the_plainest_difference_is_named_and_makes_two_types(model):
    styles = model.styles()
    for rate, words in zip(RATES, styles["description"], strict=True):
        assert words.startswith("chooses raise")
        assert ("more often" in words) == (rate > 0.5)
    first, *_, last = types = styles["type"].to_list()
    assert first != last
    assert types == [first] * 3 + [last] * 3


def test_vectors_part_the_players_and_their_further_play(model):
    for vectors in (model.vectors(), model.vectors(raisers(RATES, [200] * 6, seed=1))):
        raising = vectors["chooses raise"]
        assert raising[:3].min() > 0.5 > -0.5 > raising[3:].max()


def test_the_figures_are_the_players_own_even_beside_a_busy_player():
    table = raisers([0.9] + [0.2] * 5, [1000] + [60] * 5)
    model = pp.DecisionModel().fit(table)
    true = dict(table.group_by("player").agg((pl.col("action") == "raise").mean()).iter_rows())
    for player, traits in zip(model.players, traits_of(model, model.players, 3), strict=True):
        shown = next(
            t.own for t in traits if (t.measure.name, t.situation) == ("chooses raise", "")
        )
        shares = prepare_shares(model, player)()
        # A rate from 60 decisions is shrunk towards the population's, which is 50 points away.
        assert shown == pytest.approx(true[player], abs=0.15)
        assert shares.own[shares.actions.index("raise")] == pytest.approx(shown)


def test_newcomers_between_the_two_kinds_mostly_lie_between_them(model):
    vectors = model.vectors(raisers([0.55] * 10, [300] * 10, seed=2))
    known = model.vectors()["chooses raise"]
    assert vectors["chooses raise"].abs().median() < 0.6 * known.abs().mean()


@pytest.mark.parametrize("stay", [0.5, 0.8, 0.95])
def test_players_who_all_have_streaks_are_alike(stay):
    switches = np.random.default_rng(0).random((8, 200)) > stay
    model = pp.DecisionModel().fit(table_of(switches.cumsum(axis=1) % 2))
    assert set(model.styles()["description"]) == {"much like the others"}
    assert len(model.types()) == 1


@pytest.mark.parametrize("length", [25, 50])
def test_players_who_all_have_the_same_moods_are_alike(length):
    rng = np.random.default_rng(0)
    shares = rng.choice([0.9, 0.2], (6, 600 // length)).repeat(length, axis=1)
    model = pp.DecisionModel().fit(table_of(rng.random(shares.shape) < shares))
    assert set(model.styles()["description"]) == {"much like the others"}


def test_a_measure_that_never_varies_is_no_trait():
    model = pp.DecisionModel().fit(pl.DataFrame({"player": ["ann", "bob"] * 40, "action": "x"}))
    assert traits_of(model, model.players, 3) == [[], []]


@pytest.mark.parametrize("share", [0.5, 0.05])
def test_sums_are_taken_to_fade_as_the_core_fades_them(share):
    contexts = Contexts(np.zeros((1, 4), np.int64), np.array([0.9]), np.ones(1), np.ones(1), 1024)
    habits, keys = Habits.empty(), np.array([[1], [2]] * 2, dtype=np.int32)
    log_odds = np.log([share, 1 - share] * 2)
    habits.replay(contexts, keys, log_odds, np.array([2, 2]), np.array([0, 0]))
    variance = share * (1 - share)
    fading = min(variance / rates.MOST_VARIANCE + rates.LEAST_FADING, 1)
    assert habits.sums[habits.keys == 1][0, 1] == pytest.approx(variance * (2 - 0.1 * fading))
