import json

import numpy as np
import polars as pl
import pytest
from playthings import arcs, objects_of, queries_of

import playprint as pp

STROKES = arcs()


@pytest.fixture(scope="module")
def evaluation():
    return pp.evaluate_trajectories(STROKES, test=arcs(each=20, seed=1))


def test_both_papers_comparisons_are_made_with_controls(evaluation):
    assert evaluation.scores.select("method", "model_of").rows() == [
        ("straight line", "generic"),
        *((method, of) for method in ("auto", "clusters") for of in ("generic", "own", "wrong")),
        ("own strokes", "own"),
        *(("neighbours", of) for of in ("generic", "own", "wrong")),
    ]
    generic, own, wrong = evaluation.scores.filter(method="auto")["acd"]
    assert own < generic < wrong
    assert json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))["counts"]["tested"] == 60


def test_the_scores_equal_a_plain_calculation(evaluation):
    test = arcs(each=20, seed=1)
    paths, gaps, lengths = evaluation.model.predict(queries_of(test)), [], []
    for (stroke,), rows in test.group_by("stroke"):
        real, guess = (
            f["x"].to_numpy() + 1j * f["y"].to_numpy() for f in (rows, paths.filter(stroke=stroke))
        )
        gaps.append(abs(np.interp(np.linspace(0, 19, 50), range(20), real) - guess).mean())
        lengths.append(abs(real[-1] - real[0]))
    score = evaluation.scores.filter(method="auto", model_of="own").row(0, named=True)
    assert score["acd"] == pytest.approx(np.mean(np.divide(gaps, lengths)))
    assert score["euclidean"] == pytest.approx(np.mean(gaps))
    assert score["acd_low"] <= score["acd"] <= score["acd_high"]


@pytest.mark.parametrize(
    ("keywords", "trained", "tested"),
    [({}, 126, 54), ({"train_episodes": 1}, 45, 135), ({"folds": 3}, 120, 180)],
)
def test_each_protocol_tests_what_it_did_not_train_on(keywords, trained, tested):
    counts = pp.evaluate_trajectories(STROKES, methods="neighbours", **keywords).counts
    assert (counts["trained"], counts["tested"]) == (trained, tested)


def test_short_strokes_are_left_out_of_the_test_only():
    queries = queries_of(STROKES).filter(pl.col("episode") != "game0")
    short = (
        np.hypot(queries["goal_x"] - queries["start_x"], queries["goal_y"] - queries["start_y"])
        < 400
    ).sum()
    counts = pp.evaluate_trajectories(
        STROKES, methods="clusters", train_episodes=1, min_length=400
    ).counts
    assert counts == {"players": 3, "trained": 45, "tested": 135 - short, "short": short}


def test_one_player_gets_scores_without_intervals(tmp_path):
    evaluation = pp.evaluate_trajectories(arcs({"only": 0.1}, each=8))
    assert evaluation.scores["acd_low"].is_null().all()
    assert evaluation.identification is evaluation.sample_auc is None
    pp.write_report(evaluation, tmp_path / "report.html")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"min_length": 1e9}, "no stroke to test"),
        ({"folds": 1}, "folds"),
        ({"folds": 3, "train_episodes": 1}, "only one of"),
        ({"confidence": 95}, "such as 0.95"),
    ],
)
def test_an_evaluation_that_cannot_work_says_why(keywords, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.evaluate_trajectories(STROKES, **keywords)


def test_objects_that_could_belong_to_either_table_are_refused():
    test = arcs(each=20, seed=1)
    tables = {"test": test, "objects": objects_of(STROKES), "methods": "clusters"}
    with pytest.raises(pp.InputError, match="--test-objects"):
        pp.evaluate_trajectories(STROKES, **tables)
    apart = pp.evaluate_trajectories(STROKES, test_objects=objects_of(test), **tables)
    assert apart.counts["tested"] == 60
