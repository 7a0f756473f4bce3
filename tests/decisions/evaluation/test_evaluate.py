import json
import math
from copy import deepcopy

import polars as pl
import pytest
from card_table import drafts, hands

import playprint as pp


@pytest.fixture(scope="module")
def evaluation():
    return pp.evaluate_decisions(hands(400), methods="auto")


def score(evaluation, model_of, method="auto"):
    return evaluation.scores.filter(method=method, model_of=model_of).to_dicts()[0]


def test_a_players_own_profile_beats_the_population_and_that_beats_anothers(evaluation):
    own, generic, wrong = (score(evaluation, of) for of in ("own", "generic", "wrong"))
    assert own["log_loss"] < generic["log_loss"] < wrong["log_loss"]
    assert generic["log_loss"] < score(evaluation, "generic", "commonest action")["log_loss"]
    assert own["log_loss_low"] < own["log_loss"] < own["log_loss_high"]
    assert own["gain"] == pytest.approx(generic["log_loss"] - own["log_loss"])


def test_the_figures_are_those_of_predicting_and_then_learning_one_by_one(evaluation):
    model, losses, right = deepcopy(evaluation.model), [], []
    for row in hands(400).filter(pl.col("t") >= 280).iter_rows(named=True):
        state, options = {"hand": row["hand"], "pot": row["pot"]}, row["legal"].split("|")
        call = {"player": row["player"], "episode": row["episode"], "state": state}
        odds = model.predict_one(**call, options=options)
        losses.append(-math.log(odds[row["action"]]))
        right.append(max(odds, key=odds.get) == row["action"])
        model.learn_one(**call, options=options, action=row["action"])
    own = score(evaluation, "own")
    assert own["log_loss"] == pytest.approx(sum(losses) / len(losses), rel=1e-4)
    assert own["accuracy"] == pytest.approx(sum(right) / len(right))


def test_the_model_has_not_learned_the_test(evaluation):
    assert evaluation.counts == {"players": 4, "trained": 1120, "tested": 480}
    assert evaluation.model.summary()["decisions"] == 1120


def test_a_test_table_goes_on_from_the_episodes_of_training(evaluation):
    early = pl.col("t") < 280
    train, test = hands(400).filter(early), hands(400).filter(~early)
    apart = pp.evaluate_decisions(train, test=test, methods="auto")
    expected = evaluation.scores["log_loss"].to_list()
    assert apart.scores["log_loss"].to_list() == pytest.approx(expected, rel=1e-4)


def test_a_newcomer_starts_as_the_population_and_gains_on_it(evaluation):
    curve = evaluation.learning_curve
    gains = curve["generic_log_loss"] - curve["log_loss"]
    assert curve["decisions"].sum() == 480
    assert abs(gains[0]) < 0.1
    assert (gains * curve["decisions"]).sum() > 0


def test_options_are_taken_about_as_often_as_predicted(evaluation):
    bands = evaluation.calibration.filter(pl.col("options") > 100)
    assert (bands["predicted"] - bands["observed"]).abs().max() < 0.15


def test_players_are_named_more_often_than_by_chance(evaluation):
    found = evaluation.identification
    assert found.select("decisions", "runs").rows() == [(10, 48), (30, 16), (100, 4)]
    assert (found["accuracy"] > found["chance"]).all()


def test_options_are_compared_with_chance_and_strangers_are_learned():
    test = drafts(40, seed=1).with_columns(player=pl.col("player") + "2")
    found = pp.evaluate_decisions(drafts(100), test=test, methods="auto")
    counts = test.group_by("player", "t").len()["len"].cast(pl.Float64)
    chance = score(found, "generic", "chance")
    assert chance["log_loss"] == pytest.approx(counts.log().mean())
    assert chance["accuracy"] == pytest.approx((1 / counts).mean())
    assert score(found, "frozen")["gain"] == 0 != score(found, "own")["gain"]
    assert found.identification.is_empty()


def test_one_player_with_one_action_has_figures_and_a_report(tmp_path):
    found = pp.evaluate_decisions(pl.DataFrame({"player": "ann", "action": ["call"] * 9}))
    assert "wrong" not in found.scores["model_of"]
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["scores"][0]["accuracy"] == 1
    pp.write_report(found, tmp_path / "report.html")
    assert "One player is too few" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (2, {}, "leaves no decision to test"),
        (20, {"confidence": 95}, "confidence is 95"),
        (20, {"methods": "best"}, "method is 'best'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rows, settings, message):
    with pytest.raises(pp.InputError, match=message):
        pp.evaluate_decisions(hands().head(rows), **settings)
