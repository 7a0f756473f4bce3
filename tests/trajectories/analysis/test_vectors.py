import copy

import polars as pl
import pytest
from closeness import agreement, lengths, nearest_players
from playthings import arc, arcs
from polars.testing import assert_frame_equal

import playprint as pp

KINDS = {"l": 0.2, "r": -0.2, "s": 0.0}
BOWS = {f"{kind}{n}": bow for kind, bow in KINDS.items() for n in range(3)}


@pytest.fixture(scope="module")
def model():
    """Every method has the same identifier, and this one is quick to fit."""
    return pp.TrajectoryModel(method="neighbours").fit(arcs(BOWS, each=30))


def test_players_who_bow_alike_lie_together(model):
    vectors = model.vectors()
    assert vectors["player"].to_list() == model.players
    assert agreement(vectors, vectors["player"].str.head(1)) == 1


def test_a_strangers_episodes_lie_by_the_players_of_their_kind(model):
    vectors = model.vectors(arcs(KINDS, each=30, seed=1))
    assert vectors.columns[:2] == ["player", "episode"]
    nearest = nearest_players(model.vectors(), vectors)
    assert [name[0] for name in nearest] == vectors["player"].to_list()


def test_the_training_strokes_give_the_players_own_vectors(model):
    found = model.vectors(arcs(BOWS, each=30).drop("episode"))
    assert_frame_equal(found, model.vectors(), abs_tol=1e-4)


def test_strokes_without_keys_are_one_episode(model):
    assert model.vectors(arcs(each=2).drop("player", "episode"))["episode"].to_list() == ["all"]


def test_learning_and_forgetting_move_nobody_else(model):
    other = copy.deepcopy(model)
    other.learn_one(player="new", points=arc(0.2, (0, 0), (400, 0)))
    other.forget("l0")
    assert_frame_equal(other.vectors()[:-1], model.vectors()[1:], check_exact=True)
    assert lengths(other.vectors())["new"] > 0
    for player in other.players:
        other.forget(player)
    assert_frame_equal(other.vectors(), model.vectors().clear())


def test_an_episode_with_no_usable_stroke_lies_at_zero(model):
    still = pl.when(pl.col("player") == "left").then(0.0).otherwise
    strokes = arcs(each=2).with_columns(x=still("x"), y=still("y"))
    with pytest.warns(pp.PlayprintWarning, match="skipped 2 strokes"):
        found = lengths(model.vectors(strokes))
    assert found["left"] == 0 < found["right"]
