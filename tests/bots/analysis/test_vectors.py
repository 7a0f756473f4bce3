import numpy as np
import polars as pl
import pytest
from closeness import agreement, lengths, nearest_players
from polars.testing import assert_frame_equal

import playprint as pp

# The speed, the degrees turned in a tick, and the angle between the view and the way.
GAITS = {"runner": (30, 2, 0), "walker": (10, 2, 0), "weaver": (30, 15, 0), "strafer": (30, 2, 60)}


def life(kind, player, episode, rng, ticks=200):
    speed, turn, strafe = GAITS[kind]
    yaw = rng.normal(0, turn, ticks).cumsum()
    way = np.radians(yaw + rng.normal(strafe, 5, ticks))
    place = (rng.normal(speed, 2, ticks) * np.exp(1j * way) / 10).cumsum()
    columns = {"t": np.arange(ticks) / 10, "x": place.real, "y": place.imag, "yaw": yaw % 360}
    return pl.DataFrame({"player": player, "episode": episode, **columns})


def tracks(seed=0):
    rng = np.random.default_rng(seed)
    return pl.concat(life(k, f"{k}{n}", f"{k}{n}", rng) for k in GAITS for n in range(3))


def kinds(players):
    return [name[:-1] for name in players]


@pytest.fixture(scope="module")
def model():
    return pp.BotModel().fit(tracks())


def test_players_of_one_gait_lie_together(model):
    vectors = model.vectors()
    assert vectors["player"].to_list() == model.players
    assert agreement(vectors, kinds(model.players)) == 1


def test_other_lives_lie_by_the_players_of_their_gait(model):
    vectors = model.vectors(tracks(1))
    assert kinds(nearest_players(model.vectors(), vectors)) == kinds(vectors["player"])


def test_the_training_tracks_give_the_players_own_vectors(model):
    assert_frame_equal(model.vectors(tracks()).drop("episode").sort("player"), model.vectors())


def test_players_who_each_have_their_own_map_can_be_compared(model):
    apart = pp.BotModel().fit(tracks().with_columns(map="player"))
    assert_frame_equal(apart.vectors(), model.vectors())


def test_without_a_yaw_the_direction_of_travel_turns():
    plain = tracks().filter(~pl.col("player").str.starts_with("strafer")).drop("yaw")
    vectors = pp.BotModel().fit(plain).vectors()
    assert not [name for name in vectors.columns if name.startswith("strafe")]
    assert agreement(vectors, kinds(vectors["player"])) == 1


def test_little_play_stays_near_zero(model):
    rng = np.random.default_rng(0)
    lives = pl.concat(life("walker", str(n), str(n), rng, n) for n in (1, 3, 200))
    found = lengths(model.vectors(lives))
    assert found["1"] == pytest.approx(0)
    assert found["3"] < found["200"] / 4


@pytest.mark.parametrize("yaw", [None, "north"])
def test_tracks_without_the_models_yaw_are_refused(model, yaw):
    without = tracks().drop("yaw")
    with pytest.raises(pp.InputError, match="yaw"):
        model.vectors(without.with_columns(yaw=pl.lit(yaw)) if yaw else without)


def test_tracks_that_named_no_player_give_only_lives():
    nameless = tracks().drop("player")
    model = pp.BotModel().fit(nameless)
    with pytest.warns(pp.PlayprintWarning, match="named no player"):
        assert model.vectors().is_empty()
    assert len(model.vectors(nameless)) == 12
