import json

import polars as pl
import pytest
from playthings import end_to_end, routines

import playprint as pp


@pytest.fixture(scope="module")
def evaluation():
    return pp.evaluate_activities(routines(), folds=4)


def test_every_example_is_tested_once_by_each_method(evaluation):
    assert evaluation.scores.select("method", "accuracy").rows() == [("auto", 1), ("cave", 1)]
    assert evaluation.confusion["count"].to_list() == [8] * 6
    assert json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))["segmentation"] > 0.8


def test_hidden_state_is_scored_beside_baselines(evaluation):
    assert (evaluation.hidden["f1"] > evaluation.hidden["always_f1"] + 0.3).all()
    overlaps = dict(evaluation.hidden_relations.filter(label="greet").drop("label").rows())
    assert overlaps["greet"] > overlaps[None] >= overlaps["leave"]


def test_the_evaluations_model_has_every_part(evaluation, tmp_path):
    evaluation.model.save(tmp_path / "m")
    watch = pp.load(tmp_path / "m").watch()
    assert [watch.observe(t, ["abc"[t // 10]]).label for t in range(28)][-1] == "greet"


def test_labels_that_mean_nothing_score_near_chance():
    shuffled = routines(each=20).with_columns(label=(pl.col("episode").hash(0) % 3).cast(pl.String))
    score = pp.evaluate_activities(
        shuffled.filter(~pl.col("hidden")), methods="auto", folds=5
    ).scores
    assert score["accuracy"].item() < 0.55
    assert score["calibration_error"].item() < 0.2


def test_a_long_recording_can_be_the_test():
    test = end_to_end(routines(each=1, seed=1))
    evaluation = pp.evaluate_activities(routines(), test=test, methods="cave")
    assert (evaluation.counts["tested"], evaluation.scores["accuracy"].item()) == (3, 1)


def test_the_papers_method_recognises_its_own_data(real_data):
    path = real_data / "activities" / "ww3d.parquet"
    assert pp.evaluate_activities(path, methods="cave").scores["accuracy"].item() > 0.95
