import json

import polars as pl
import pytest
from playthings import routines

import playprint as pp


@pytest.fixture(autouse=True)
def files(run):
    routines(each=4).drop("hidden").rename({"fluent": "what"}).write_csv("e.csv")


ROLES = ("--column", "fluent=what", "--hidden", "wants*,idle")


def test_each_command_writes_what_the_library_answers(run):
    fitted = run("activities", "fit", "e.csv", *ROLES, "--out", "m.playprint", "--json")
    assert json.loads(fitted.stdout)["hidden_fluents"] == 4
    for verb in ("predict", "explain", "infer", "segment"):
        run("activities", verb, "m.playprint", "e.csv", "--out", "a.parquet")
        assert pl.read_parquet("a.parquet").equals(getattr(pp.load("m.playprint"), verb)("e.csv"))
    run("activities", "predict", "m.playprint", "e.csv", "--probabilities", "--out", "a.parquet")
    assert pl.read_parquet("a.parquet").equals(pp.load("m.playprint").predict_proba("e.csv"))
    wrong = run("trajectories", "identify", "m.playprint", "e.csv", "--out", "a.csv", code=2)
    assert "holds a model of activities, not of trajectories" in wrong.stderr


def test_discover_describes_each_cluster(run):
    printed = run(
        "activities", "discover", "e.csv", *ROLES, "--clusters", 3, "--out", "c.csv"
    ).stdout
    assert "Early on, c holds" in printed
    assert pl.read_csv("c.csv")["cluster"].n_unique() == 3


def test_evaluate_prints_the_hidden_relations_beside_their_baseline(run):
    printed = run(
        "activities", "evaluate", "e.csv", *ROLES, "--folds", 2, "--method", "cave"
    ).stdout
    assert "whatever the activity" in printed
