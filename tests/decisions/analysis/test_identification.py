import polars as pl
import pytest
from card_table import drafts, hands

import playprint as pp
from playprint.decisions.analysis import identification
from playprint.decisions.training.pipeline import METHODS


@pytest.fixture(scope="module")
def model():
    return pp.DecisionModel().fit(hands())


def later():
    return hands(200, seed=1)


def test_long_episodes_are_traced_to_their_players(model):
    found = model.identify(later().drop("episode"))
    assert found["player"].to_list() == found["recorded_player"].to_list()
    assert found.select("episode", "decisions").unique().rows() == [("all", 200)]


def test_players_are_told_apart_by_the_options_that_they_pick():
    found = pp.DecisionModel().fit(drafts()).identify(drafts(100, seed=1))
    assert (found["player"] == found["recorded_player"]).mean() > 0.8


@pytest.mark.parametrize("method", METHODS)
def test_every_method_tells_unlike_players_apart(method):
    unlike = pl.col("player").is_in(["bold", "timid"])
    model = pp.DecisionModel(method=method).fit(hands().filter(unlike))
    found = model.identify(later().filter(unlike).drop("episode"))
    assert found["player"].to_list() == ["bold", "timid"]


def test_probabilities_are_not_overconfident(model):
    found = model.identify(hands(1000, seed=2).with_columns(episode=pl.col("t") // 20))
    right = (found["player"] == found["recorded_player"]).mean()
    assert 0.3 < found["probability"].mean() < right + 0.05


def test_the_recorded_player_has_no_say(model):
    own = hands().filter(player="bold")
    named, nameless = model.identify(own), model.identify(own.drop("player"))
    assert named.drop("recorded_player").equals(nameless)


def test_many_episodes_are_answered_in_parts_as_at_once(model, monkeypatch):
    whole = model.identify(later())
    monkeypatch.setattr(identification, "MOST_PAIRS", 8)
    monkeypatch.setattr("playprint.decisions.encoding.decisions.BLOCK_OPTIONS", 100)
    parts = model.identify(later())
    assert parts.drop("probability").equals(whole.drop("probability"))
    assert parts["probability"].to_list() == pytest.approx(whole["probability"].to_list(), 1e-4)


@pytest.mark.parametrize("pairs", [1, 1000])
def test_an_episode_without_an_action_gets_no_player(model, monkeypatch, pairs):
    monkeypatch.setattr(identification, "MOST_PAIRS", pairs)
    blank = pl.when(pl.col("episode") != "s1g0").then("action").alias("action")
    found = model.identify(later().filter(player="bold").with_columns(blank))
    assert found.row(0) == ("s1g0", None, None, 0, "bold")
    assert found["player"].null_count() == 1


def test_a_table_without_actions_is_refused(model):
    with pytest.raises(pp.InputError, match="told by what they chose"):
        model.identify(later().drop("action"))
