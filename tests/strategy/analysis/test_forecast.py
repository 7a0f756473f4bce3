"""Win probabilities and styles."""

import numpy as np
import polars as pl
import pytest
import skirmish
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import playprint as pp

IS_AI = pl.col("player") == "ai"


def test_styles_are_the_kinds_of_opponent(veteran):
    rows = veteran.predict(skirmish.matches(30, seed=1)).filter(~IS_AI, pl.col("t") >= 2)
    pairs = rows.select("player", "style").unique()
    assert len(pairs) == pairs["style"].n_unique() == 3
    assert all(player.split()[1] in style.split(",")[0] for player, style in pairs.rows())
    assert set(pairs["style"]) <= set(veteran.styles()["style"])


def test_the_two_sides_chances_add_up_and_names_do_not_matter(veteran, few):
    found = veteran.predict(few)
    assert np.allclose(found.group_by("game", "t").agg(pl.sum("win_probability"))[:, -1], 1)
    swapped = veteran.predict(few.with_columns(pl.col("player").replace("ai", "zed")))
    assert_frame_equal(
        found.filter(IS_AI).drop("player"), swapped.filter(player="zed").drop("player")
    )


@pytest.mark.filterwarnings("ignore:.*only one side")
@settings(max_examples=20)
@given(cut=st.floats(0, 9), lag=st.sampled_from([0, 0.4]), seed=st.integers(0, 99))
def test_only_the_past_counts(veteran, cut, lag, seed):
    noise = np.random.default_rng(seed).random(120)
    games = skirmish.matches(6, seed=1).with_columns(
        t=pl.col("t") + lag * IS_AI, safety=pl.when(pl.Series(noise > 0.2)).then("safety")
    )
    past, features = pl.col("t") <= cut, pl.col("^(n_.*|safety)$")
    other_end = games.with_columns(
        pl.when(past).then(features).otherwise(features * 7 + 50 * noise),
        outcome=1 - pl.col("outcome"),
    )
    whole = veteran.predict(games).filter(past)
    assert_frame_equal(veteran.predict(other_end).filter(past), whole)
    assert_frame_equal(veteran.predict(games.filter(past).drop("outcome", "strategy")), whole)


def test_rounded_times_do_not_tie_a_game_to_the_others_in_its_table(few):
    games = few.with_columns(t=pl.col("t") / 10)
    model = pp.StrategyModel().fit(games)
    alone = pl.concat(model.predict(game) for game in games.tail(60).partition_by("game"))
    assert_frame_equal(model.predict(games).tail(60), alone, abs_tol=1e-6)


def test_a_side_that_is_not_logged_yet_does_not_look_beaten(veteran, few):
    found = veteran.predict(few.with_columns(t=pl.col("t") + 0.01 * IS_AI))
    assert np.allclose(found.filter(pl.col("t") < 1)["win_probability"], 0.5)


def test_a_match_predicts_what_a_table_of_it_does(veteran, few):
    game, match, live = few.head(20), veteran.start(seed=0), []
    assert (match.win_probability, match.style) == (None, None)
    for own, theirs in zip(
        *(side.rows(named=True) for side in game.partition_by("player")), strict=True
    ):
        match.observe(own["t"], own, theirs)
        live.append((match.win_probability, match.style))
    found = veteran.predict(game)
    assert [chance for chance, _ in live] == pytest.approx(list(found["win_probability"][:10]))
    assert [style for _, style in live] == list(found["style"][10:])


@pytest.fixture(scope="module")
def starcraft(real_data):
    games = pl.read_parquet(real_data / "strategy" / "sc2_train.parquet")
    model = pp.StrategyModel().fit(games.filter(pl.col("game") < "g0150"))
    return model, games.filter(pl.col("game").is_between(pl.lit("g0150"), pl.lit("g0399")))


def test_starcraft_games_are_predicted(starcraft):
    model, later = starcraft
    rows = model.predict(later).join(later, on=["game", "player", "t"])
    chance, won = rows.select("win_probability", "outcome").to_numpy().T
    assert -np.log(np.where(won, chance, 1 - chance)).mean() < 0.64
    lasts = rows.filter(pl.col("t") == pl.col("t").max().over("game"))
    assert ((lasts["win_probability"] > 0.5) == lasts["outcome"]).mean() > 0.93


def test_a_converted_replay_is_predicted_as_its_rows_in_the_table(starcraft, real_data, run):
    model, later = starcraft
    run("convert", real_data / "strategy" / "replays" / "g0212.SC2Replay", "--out", "g.csv")
    found, wanted = model.predict("g.csv"), model.predict(later.filter(game="g0212"))
    by_time = [each.sort("t", "win_probability")["win_probability"] for each in (found, wanted)]
    assert np.allclose(*by_time, atol=0.02)


def test_a_feature_that_starts_anywhere_is_never_early_or_late(few):
    depth = np.random.default_rng(0).normal(300, 30, len(few))
    styles = pp.StrategyModel().fit(few.with_columns(depth=depth)).styles()["style"]
    assert not styles.str.contains("rise in depth").any()


def test_a_match_names_the_styles_that_predict_does(few):
    model, game = pp.StrategyModel().fit(few), few.filter(game=few["game"][0])
    match, theirs = model.start(), game.filter(~IS_AI)
    for own, other in zip(game.filter(IS_AI).to_dicts(), theirs.to_dicts(), strict=True):
        match.observe(own["t"], own, other)
    assert match.style == model.predict(game).filter(~IS_AI)["style"][-1]
