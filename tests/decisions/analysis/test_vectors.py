import copy

import polars as pl
import pytest
from card_table import drafts, hands
from closeness import agreement, lengths, nearest_players
from polars.testing import assert_frame_equal

import playprint as pp


@pytest.fixture(scope="module", params=["auto", "clusters"])
def model(request):
    return pp.DecisionModel(method=request.param).fit(hands())


def test_the_columns_say_what_sets_a_player_apart(model):
    vectors = model.vectors().sort("chooses raise")
    assert vectors["player"][0] == "timid"
    bluffs = vectors.sort("chooses raise when hand is weak")
    assert bluffs["player"][-1] == "bluffer"


def test_further_play_lies_by_its_player(model):
    vectors = model.vectors(hands(seed=1).drop("episode").filter(pl.col("player") != "plain"))
    assert nearest_players(model.vectors(), vectors) == vectors["player"].to_list()


def test_episodes_of_one_taste_lie_together():
    vectors = pp.DecisionModel().fit(drafts()).vectors(drafts(seed=1))
    assert len(vectors) == 12
    assert agreement(vectors, vectors["player"]) == 1


def test_learning_and_forgetting_move_nobody_else(model):
    other = copy.deepcopy(model)
    other.learn_one(player="new", action="shove", state={"hand": "weak", "pot": 50})
    other.forget("bluffer")
    rest = model.vectors().filter(pl.col("player") != "bluffer")
    assert_frame_equal(other.vectors()[:-1], rest, check_exact=True)
    found = lengths(other.vectors())
    assert found["new"] < found["bold"] / 2
    for player in other.players:
        other.forget(player)
    assert_frame_equal(other.vectors(), rest.clear())


def test_an_episode_in_which_nothing_was_chosen_lies_at_zero(model):
    table = hands(20).with_columns(pl.when(pl.col("player") != "bold").then("action"))
    found = lengths(model.vectors(table))
    assert found["bold"] == 0 < found["timid"]


def test_a_table_without_choices_is_refused(model):
    with pytest.raises(pp.InputError, match="vectors are made of what was chosen"):
        model.vectors(hands(20).drop("action"))


@pytest.mark.parametrize("method", ["auto", "clusters"])
def test_a_game_with_one_action_has_one_column_of_zeros(method):
    model = pp.DecisionModel(method=method).fit(pl.DataFrame({"player": "ann", "action": ["call"]}))
    assert model.vectors().rows() == [("ann", 0.0)]
