"""Styles and types of simulated players, whose habits are known."""

from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from card_table import drafts, hands

import playprint as pp
from playprint.decisions.analysis import styles
from playprint.decisions.analysis.lasting import lasting_odds
from playprint.decisions.analysis.traits import Trait
from playprint.decisions.analysis.vocabulary import Measure
from playprint.games.betting import simulate


@pytest.fixture(scope="module")
def cards():
    return pp.DecisionModel().fit(hands(each=600))


@pytest.fixture(scope="module")
def bettors():
    return pp.DecisionModel().fit(simulate(hands=150))


def words(model):
    return dict(model.styles().select("player", "description").iter_rows())


def test_known_habits_are_named_with_their_situation(cards):
    said = {player: text.split(" (")[0] for player, text in words(cards).items()}
    assert said["bold"] == "chooses raise more often than other players"
    assert said["bluffer"].startswith("chooses raise")
    assert said["bluffer"].endswith("as often as other players when hand is weak")
    assert said["timid"] in {
        "chooses raise less often than other players",
        "chooses raise half as often as other players",
    }


def test_tastes_among_options_are_named():
    said = words(pp.DecisionModel().fit(drafts(each=400)))
    assert "prefers options with higher" in said["brute"]
    assert "prefers options with lower" in said["miser"]
    assert said["even"] == "much like the others"


def test_players_who_differ_only_by_chance_are_alike_and_of_one_type():
    dealt = hands(each=600).sample(fraction=1, shuffle=True, seed=0).drop("t", "episode")
    model = pp.DecisionModel().fit(dealt.with_columns(player=pl.int_range(pl.len()) % 24))
    assert set(words(model).values()) == {"much like the others"}
    assert model.types()["players"].to_list() == [24]


def test_the_types_of_the_betting_game_are_found(bettors):
    found = bettors.styles().sort("player")["type"].to_list()
    assert sorted(found[:3]) == [1, 2, 3]
    assert found == found[:3] * 4
    said = dict(bettors.types().select("type", "description").iter_rows())
    assert "when hand is weak" in said[found[0]]
    assert "when pot is 200" in said[found[1]]
    assert "when last_hand is lost" in said[found[2]]


def test_players_beyond_those_grouped_join_the_nearest_type(bettors, monkeypatch):
    monkeypatch.setattr(styles, "MOST_GROUPED", 10)
    found = bettors.styles().sort("player")["type"].to_list()
    assert len(set(found)) == 3
    assert found == found[:3] * 4


def test_a_newcomer_has_too_few_decisions_and_no_type(bettors, tmp_path):
    bettors.save(tmp_path / "model.playprint")
    model = pp.load(tmp_path / "model.playprint")
    assert model.styles().equals(bettors.styles())
    model.update(simulate(players=1, games=1, hands=5).with_columns(player=pl.lit("new")))
    assert model.styles().row(-1) == ("new", 5, None, "too few decisions")
    assert model.types()["players"].sum() == 12


def test_a_model_of_one_decision_or_of_nobody_can_be_described():
    model = pp.DecisionModel().fit(pl.DataFrame({"player": "ann", "action": ["call"]}))
    assert model.styles().rows() == [("ann", 1, 1, "too few decisions")]
    assert model.types().rows() == [(1, 1, "too few decisions")]
    model.forget("ann")
    assert model.styles().is_empty()
    assert model.types().is_empty()


def test_a_mood_is_no_style(cards):
    fitted = cards._fitted
    method, batch = deepcopy(fitted.method), fitted.scenes.batch
    method.contexts.keeps[:] = 0.75
    odds_of = lasting_odds(method, batch)
    assert np.array_equal(odds_of(fitted.profiles["bold"]), odds_of(None))


def test_any_other_method_is_described_by_its_predictions(cards):
    fitted = cards._fitted
    batch, bold = fitted.scenes.batch, fitted.profiles["bold"]
    odds = lasting_odds(SimpleNamespace(predict=fitted.method.predict), batch)(bold)
    assert np.allclose(np.log(odds), fitted.method.predict(bold.method, batch))


@pytest.mark.parametrize(
    ("own", "usual", "how"),
    [
        (0.4, 0.2, "twice as often as"),
        (0.6, 0.2, "3 times as often as"),
        (0.6, 0.45, "more often than"),
        (0.3, 0.45, "less often than"),
        (0.2, 0.4, "half as often as"),
        (0.2, 0.6, "a third as often as"),
        (0.0, 0.5, "far less often than"),
        (0.5, 0.0, "far more often than"),
    ],
)
def test_a_ratio_is_put_into_words(own, usual, how):
    trait = Trait(Measure("chooses raise"), "when hand is weak", own, usual, (0, 0))
    assert trait.words.startswith(f"chooses raise {how} other players when hand is weak (")
