"""How bots of both methods behave in a world."""

import numpy as np
import polars as pl
import pytest
from bot_cases import INPUTS, METHODS, Plane, arrivals, laps, places, roamer, roaming, weaver
from hypothesis import given, settings
from hypothesis import strategies as st

import playprint as pp
from playprint.games.maze_arena import Arena

pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.mark.parametrize("inputs", [True, False])
def test_a_free_bot_roams_at_the_pace_of_people(method, inputs):
    tracks = roamer(method, inputs=inputs).run(Arena("courtyard"), lives=4, seconds=15)
    bot, _, others = pp.evaluate_bots(tracks, roaming()).scores.rows(named=True)
    assert 0.7 < bot["speed_ratio"] < 1.2
    assert bot["standing_still"] < others["standing_still"] + 0.1
    assert bot["turn_change_ratio"] < 2
    assert len(np.unique(np.round(places(tracks) / 144))) > 35


def test_only_levels_that_people_pressed_are_pressed(method):
    tracks = roamer(method).run(Arena("courtyard"), lives=1, seconds=10)
    for pressed in tracks.select(INPUTS):
        assert set(pressed) <= set(roaming()[pressed.name])


def test_the_seed_decides_a_run(method):
    first, again, other = (roamer(method).run(lives=2, seconds=2, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not np.array_equal(places(first), places(other))
    assert len(pp.read_tracks(pl.concat([first, other])).firsts()) == 4


def test_bots_of_one_model_do_not_disturb_each_other(method):
    states = roaming().head(40).rows(named=True)
    alone = list(map(roamer(method).spawn(seed=1).act, states))
    one, other = roamer(method).spawn(seed=1), roamer(method).spawn(seed=2, goal={"armor": 100})
    assert [(other.act(state), one.act(state))[1] for state in states] == alone


def test_a_bot_keeps_to_the_style_of_its_player(method):
    tracks = pl.concat([laps("slow", speed=120, count=6), laps("fast", speed=240, count=12)])
    model = pp.BotModel(method=method).fit(tracks)
    slow, fast = (
        np.median(np.abs(np.diff(places(model.run(player=name, lives=4, seconds=8))))) * 20
        for name in ("slow", "fast")
    )
    assert slow < 180 < fast


def test_an_unknown_player_gets_the_style_of_everyone(method):
    with pytest.warns(pp.PlayprintWarning, match="no player 'zed' on courtyard.*p01, p02, p03"):
        tracks = roamer(method).run(player="zed", lives=1, seconds=2)
    assert tracks.drop("player").equals(roamer(method).run(lives=1, seconds=2).drop("player"))


def test_a_bot_goes_round_the_other_way_when_its_way_is_shut(method):
    world = Plane(200 + 0j, is_open=lambda at: abs(abs(at) - 200) < 40 and abs(at - 200j) > 60)
    tracks = weaver(method).run(world, goal={"x": -141, "y": 141}, lives=3, seconds=40)
    assert len(arrivals(tracks)) == 3


def test_a_free_bot_does_not_stay_at_a_wall_that_people_never_met(method):
    world = Plane(200 + 0j, is_open=lambda at: abs(abs(at) - 200) < 40 and abs(at - 200j) > 60)
    late = weaver(method).run(world, lives=1, seconds=30).filter(pl.col("t") > 10)
    assert np.abs(np.diff(places(late))).sum() > 500


def test_a_blocked_bot_tries_a_button_that_people_seldom_pressed(method):
    tracks = laps().with_columns(action_use=pl.int_range(pl.len()) == 1)
    stuck = Plane(200 + 0j, is_open=lambda at: False)
    with pytest.warns(pp.PlayprintWarning, match="cannot steer"):
        model = pp.BotModel(method=method).fit(tracks)
    assert model.run(stuck, lives=1)["action_use"].sum() > 3


@pytest.mark.parametrize("rate", [8, 20, 144])
def test_the_game_may_run_at_another_rate_than_the_log(method, rate):
    model = pp.BotModel(method=method).fit(laps())
    path = places(model.run(Plane(200 + 0j, tick=1 / rate), lives=1, seconds=6))
    assert np.abs(np.diff(path)).mean() * rate == pytest.approx(200, rel=0.2)
    assert np.abs(np.abs(path) - 200).max() < 70


def test_a_respawn_is_not_taken_for_speed(method):
    bot, world = weaver(method).spawn(seed=0), Plane(200 + 0j)
    for start in (200 + 0j, -200 + 0j, 200j):
        world.start = start
        state = world.reset(0)
        for _ in range(60):
            state = world.step(action := bot.act(state))
            assert np.hypot(action["vx"], action["vy"]) < 350
        assert abs(abs(world.place) - 200) < 200


def test_a_bot_far_off_the_map_comes_back(method):
    with pytest.warns(pp.PlayprintWarning, match="far from where people have been"):
        tracks = weaver(method).run(Plane(1500 + 0j), lives=1, seconds=25)
    assert np.abs(places(tracks)).min() < 250


def test_a_teleport_is_a_way_to_a_goal(method):
    x = np.r_[np.arange(40) * 10.0, 5000 + np.arange(40) * 10.0]
    life = pl.DataFrame({"t": np.arange(80) / 20, "x": x, "y": 0.0})
    tracks = pl.concat(life.with_columns(episode=at) for at in range(3))
    played = pp.BotModel(method=method).fit(tracks).run(goal={"x": 5300}, lives=2, seconds=10)
    assert len(arrivals(played)) == 2


NUMBERS = st.floats(-1e12, 1e12)
STATES = st.fixed_dictionaries(
    {"x": NUMBERS, "y": NUMBERS, "yaw": NUMBERS},
    optional={"t": NUMBERS | st.none(), "armor": st.floats(), "weapon": NUMBERS | st.none()},
)


@settings(max_examples=25)
@given(states=st.lists(STATES, max_size=8), goal=st.sampled_from([None, {"x": 500, "yaw": 0}]))
def test_any_states_get_finite_actions(method, states, goal):
    bot = roamer(method).spawn(goal=goal, seed=0)
    for state in states:
        assert np.isfinite(list(bot.act(state).values())).all()


def test_spawn_suggests_the_player_that_was_meant(method):
    with pytest.warns(pp.PlayprintWarning, match="no player 'P02'.*Did you mean 'p02'") as caught:
        roamer(method).spawn(player="P02")
    assert [each.filename for each in caught] == [__file__]


def test_a_run_warns_once_of_an_unknown_player(method):
    with pytest.warns(pp.PlayprintWarning, match="no player 'zed'") as caught:
        roamer(method).run(player="zed", lives=3, seconds=1)
    assert len(caught) == 1
    assert "Did you mean" not in str(caught[0].message)
