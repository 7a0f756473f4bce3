import numpy as np
import polars as pl
import skirmish
from closeness import agreement, nearest_players, points_of
from polars.testing import assert_frame_equal

import playprint as pp


def test_sides_that_train_one_kind_lie_together(novice):
    vectors = novice.vectors(skirmish.matches(30, seed=1)).filter(pl.col("player") != "ai")
    assert agreement(vectors, vectors["player"]) == 1
    assert nearest_players(novice.vectors(), vectors) == vectors["player"].to_list()


def test_the_columns_are_the_features_and_their_first_rises(novice):
    vectors = novice.vectors()
    assert vectors.sort("n_pikes")["player"][-1] == "likes pikes"
    assert vectors.sort("n_pikes_first_rise")["player"][0] == "likes pikes"


def test_a_players_vector_is_the_mean_of_their_sides(novice, few):
    sides = novice.vectors(few)
    np.testing.assert_allclose(points_of(sides).mean(axis=0), 0, atol=1e-6)
    assert_frame_equal(
        sides.drop("game").group_by("player").mean().sort("player"), novice.vectors()
    )


def test_sides_on_several_maps_keep_the_tables_order(novice, few):
    on_maps = few.with_columns(map=pl.col("game").str.tail(1))
    assert_frame_equal(novice.vectors(on_maps), novice.vectors(few))


def test_a_finished_match_gives_its_opponent_a_vector(novice):
    skirmish.series(novice, 1, kinds=["riders"], learn=True, opponent="new")
    novice.forget("new")
    new, known = (
        novice.vectors().filter((pl.col("player") == "new") == is_) for is_ in (True, False)
    )
    assert nearest_players(known, new) == ["likes riders"]


def test_a_game_of_one_moment_or_one_side_has_a_vector(novice, few):
    vectors = novice.vectors(few.head(1))
    assert vectors.select("game", "player").rows() == [("g0000", "ai")]
    assert np.isfinite(points_of(vectors)).all()


def test_a_feature_that_starts_anywhere_has_no_first_rise(few):
    noisy = few.with_columns(depth=np.random.default_rng(0).normal(size=len(few)))
    columns = pp.StrategyModel().fit(noisy).vectors().columns
    assert "depth" in columns
    assert "depth_first_rise" not in columns
