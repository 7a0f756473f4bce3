import json

import numpy as np
import polars as pl
import pytest
from bot_cases import laps, roaming
from hypothesis import given
from hypothesis import strategies as st

import playprint as pp
from playprint.bots.evaluation.metrics import divergence


def people():
    return pl.concat([laps("9", count=2), laps("10", count=2, radius=210)])


def scores(*tracks, **options):
    return pp.evaluate_bots(*tracks, **options).scores.rows_by_key("who", named=True, unique=True)


SAMPLES = st.lists(st.integers(0, 4), min_size=1)


@given(first=SAMPLES, second=SAMPLES)
def test_the_divergence_is_jensen_and_shannons_in_bits(first, second):
    def entropy(shares):
        return -sum(share * np.log2(share) for share in shares if share)

    one, other = (np.bincount(each, minlength=5) / len(each) for each in (first, second))
    plain = entropy((one + other) / 2) - (entropy(one) + entropy(other)) / 2
    assert divergence(np.array(first), np.array(second)) == pytest.approx(plain, abs=1e-9)


def test_a_copy_of_the_other_people_scores_as_they_do():
    found = scores(people().filter(player="9"), people(), cell=32)
    assert found["bot"] == found["others"]
    assert found["bot"]["occupancy_ratio"] == found["bot"]["speed_ratio"] == 1


def test_speed_and_standing_are_measured_at_any_rate():
    bot = laps(speed=100, rate=128, count=1)
    halted = bot.with_columns(pl.col("t") + bot["t"].max() + 1 / 128, x=200.0, y=0.0)
    found = scores(pl.concat([bot, halted]), people())["bot"]
    assert (found["standing_still"], found["speed_ratio"]) == pytest.approx((0.5, 0.25), abs=0.01)


def test_jitter_gives_a_bot_away():
    noise = np.random.default_rng(0).normal(0, 5, len(roaming()))
    found = scores(roaming().with_columns(pl.col("yaw") + noise), roaming())
    assert found["bot"]["turn_change_ratio"] > 2
    assert found["bot"]["auc"] > 0.95


def test_the_reference_is_the_last_player_or_a_last_third_or_the_test():
    def tested(humans, **options):
        return pp.evaluate_bots(laps(count=1), humans, **options).tested_on

    assert tested(people()) == "player 10"
    assert tested(laps()) == "held-out play of player ann"
    assert tested(people(), test=laps("zoe", count=1)) == "player zoe"


def test_the_person_whom_a_bot_resembles_comes_first():
    humans = pl.concat([laps("slow", speed=100, count=1), laps("fast", speed=300)])
    evaluation = pp.evaluate_bots(laps("bot", speed=300, count=1), humans)
    assert evaluation.styles["player"].to_list() == ["fast", "slow"]
    assert json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))["styles"]


def test_too_little_play_gives_no_auc():
    assert scores(laps().head(3), people())["bot"]["auc"] is None


def test_play_on_a_map_without_people_is_left_out():
    bot = pl.concat(laps(name).with_columns(map=pl.lit(name)) for name in ("ring", "moon"))
    with pytest.warns(pp.PlayprintWarning, match="play on moon"):
        evaluation = pp.evaluate_bots(bot, people().with_columns(map=pl.lit("ring")))
    assert set(evaluation.by_map["map"]) == {"ring"}


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (pl.lit("moon").alias("map"), {}, "no map in common"),
        (pl.col("t") * 1000, {}, "give t in the same unit"),
        (pl.col("t"), {"cell": 0}, "not a width above 0"),
        (pl.col("t"), {"cell": 0.1}, "give a wider one"),
    ],
)
def test_what_cannot_be_compared_is_refused(change, options, message):
    humans = people().with_columns(map=pl.lit("ring"))
    with pytest.raises(pp.InputError, match=message):
        pp.evaluate_bots(laps().with_columns(change), humans, **options)
