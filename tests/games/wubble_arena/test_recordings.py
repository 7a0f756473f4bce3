import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playprint.errors import InputError
from playprint.games.wubble_arena import ACTIVITIES, HIDDEN, simulate, simulate_recording
from playprint.games.wubble_arena.bodies import SIDE
from playprint.games.wubble_arena.senses import SIGHT
from playprint.tables import read_series

ON_TASK = (pl.col("goal") == pl.col("label")).mean()


@pytest.fixture(scope="module")
def episodes():
    return simulate()


def test_the_episodes_are_a_series_table_that_needs_no_repair(episodes):
    table = read_series(episodes, hidden=HIDDEN)
    assert set(table.hidden) == set(HIDDEN)
    assert not table.notes


def test_each_activity_has_twelve_episodes_of_15_to_25_seconds(episodes):
    lengths = episodes.group_by("episode", "label").len()
    assert dict(lengths["label"].value_counts().rows()) == dict.fromkeys(ACTIVITIES, 12)
    assert lengths["len"].is_between(150, 250).all()


def test_an_episode_starts_with_wandering_and_turns_to_its_activity(episodes):
    assert set(episodes.filter(pl.col("t") < 1)["goal"]) == {"wander"}
    assert episodes.group_by("episode").agg(ON_TASK)["goal"].min() > 0.2


def test_what_is_sensed_does_not_give_the_label_away(episodes):
    for channel in ("other_x", "ball_x", "food_x"):
        assert episodes.drop_nulls(channel)["label"].n_unique() > 2


def test_a_recording_is_one_episode_whose_scenes_show_their_activities():
    recording = simulate_recording()
    scenes = recording.group_by(pl.col("label").rle_id()).agg(ON_TASK)
    assert recording["episode"].n_unique() == 1
    assert scenes.height == 12
    assert scenes["goal"].min() > 0.2


def test_the_seed_fixes_the_play_and_more_of_it_only_adds(episodes):
    few = simulate(episodes=1)
    assert few.equals(episodes.head(few.height))
    assert not few.equals(simulate(episodes=1, seed=1))
    assert simulate_recording(scenes=2, seed=3).equals(simulate_recording(scenes=2, seed=3))


@settings(max_examples=15)
@given(st.integers(0, 2**64))
def test_an_agent_lives_on_without_jumps_and_within_its_limits(seed):
    life = simulate_recording(scenes=7, seed=seed)
    assert life["label"].rle().len() == 7
    assert life["t"].diff().drop_nulls().is_between(0.099, 0.101).all()
    limits = {"x": (0, SIDE), "y": (0, SIDE), "energy": (0, 1), "valence": (-1, 1)}
    for channel, (least, most) in {**limits, "arousal": (-1, 1), "yaw": (-180, 180)}.items():
        assert life[channel].is_between(least, most).all()
    for channel, step in {"x": 1, "y": 1, "energy": 0.05, "valence": 0.3, "arousal": 0.3}.items():
        assert life[channel].diff().abs().max() < step
    for kind in ("other", "ball", "food"):
        squared = (life[f"{kind}_x"] - life["x"]) ** 2 + (life[f"{kind}_y"] - life["y"]) ** 2
        assert (squared.sqrt() <= SIGHT).all()


def test_counts_and_seeds_must_be_whole_numbers():
    with pytest.raises(InputError, match="episodes is 0"):
        simulate(episodes=0)
    with pytest.raises(InputError, match="seed is -1"):
        simulate_recording(seed=-1)
