"""The figures of `evaluate_strategy`."""

import numpy as np
import polars as pl
import pytest
import skirmish

import playprint as pp

IS_AI = pl.col("player") == "ai"


@pytest.fixture(scope="module")
def evaluation():
    return pp.evaluate_strategy(skirmish.matches(600), test=skirmish.matches(300, seed=1))


def test_the_win_probability_is_calibrated(evaluation):
    own, paper, coin = evaluation.scores.rows(named=True)
    assert own["calibration_error"] < 0.06
    assert own["log_loss_low"] < own["log_loss"] < own["log_loss_high"] < 0.55
    assert own["log_loss"] < paper["log_loss"] + 0.01
    assert own["right_at_end"] > 0.95
    assert (coin["log_loss"], coin["right"]) == (pytest.approx(np.log(2)), 0.5)


def test_the_figures_follow_from_the_predictions(evaluation):
    games = skirmish.matches(300, seed=1)
    rows = evaluation.model.predict(games).join(games, on=["game", "player", "t"])
    chance, won = rows.select("win_probability", "outcome").to_numpy().T
    loss = -np.log(np.where(won, chance, 1 - chance)).mean()
    assert evaluation.scores["log_loss"][0] == pytest.approx(loss, abs=1e-3)
    assert evaluation.counts == {"learned": 600, "tested": 300, "rows": len(games)}


def test_modes_are_compared_by_the_side_that_chose(few):
    number = pl.col("game").str.slice(1).cast(int)
    played = few.with_columns(
        pl.col("player").replace("ai", "zed"),
        mode=pl.when(IS_AI).then(pl.when(number < 10).then(pl.lit("om")).otherwise(pl.lit("auto"))),
    )
    found = pp.evaluate_strategy(few, test=played)
    wanted = played.filter(player="zed", t=0).group_by("mode").agg(pl.len(), pl.mean("outcome"))
    assert found.modes.select("mode", "games", "score").rows() == wanted.sort("mode").rows()
    assert found.modes.select((pl.col("score").is_between("score_low", "score_high")).all()).item()
    assert set(found.opponents["opponent"]) == {f"likes {kind}" for kind in skirmish.KINDS}
    assert found.fitness.filter(share=0)["fitness"].to_list() == [0, 0]


def test_the_last_quarter_of_each_map_is_held_out_in_whole_games(few):
    number = pl.col("game").str.slice(1).cast(int)
    on = pl.when(number < 12).then(pl.lit("ring")).otherwise(pl.lit("isle"))
    found = pp.evaluate_strategy(few.with_columns(map=pl.when(IS_AI, pl.col("t") == 0).then(on)))
    assert found.counts == {"learned": 9 + 14, "tested": 3 + 4, "rows": 7 * 20}


def test_too_little_to_test_on_is_refused(few):
    with pytest.raises(pp.InputError, match="give more games"):
        pp.evaluate_strategy(few.head(40))
    with pytest.raises(pp.InputError, match="no column outcome"):
        pp.evaluate_strategy(few.drop("outcome"))
