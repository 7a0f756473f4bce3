import json
from pathlib import Path

import polars as pl
import pytest
from card_table import hands

import playprint as pp

MAPPED = ("--column", "action=move")


@pytest.fixture(autouse=True)
def files(run):
    hands(100).rename({"action": "move"}).write_csv("hands.csv")
    hands(50, seed=1).rename({"action": "move"}).write_csv("later.csv")


@pytest.fixture
def fitted(run):
    return run("decisions", "fit", "hands.csv", *MAPPED, "--out", "m.playprint", "--json")


def test_update_adds_to_what_fit_learned(run, fitted):
    updated = run("decisions", "update", "m.playprint", "later.csv", "--out", "m.playprint")
    assert json.loads(fitted.stdout)["decisions"] == 400
    assert "Wrote m.playprint" in updated.stdout
    assert pp.load("m.playprint").summary()["decisions"] == 600


@pytest.mark.usefixtures("fitted")
@pytest.mark.parametrize("verb", ["predict", "identify"])
def test_a_command_writes_what_the_library_answers(run, verb):
    run("decisions", verb, "m.playprint", "later.csv", "--out", "out.parquet")
    expected = getattr(pp.load("m.playprint"), verb)("later.csv")
    assert pl.read_parquet("out.parquet").equals(expected)


@pytest.mark.usefixtures("fitted")
def test_a_model_has_a_report(run):
    run("report", "m.playprint", "--out", "m.html")
    assert "Players choose among these actions" in Path("m.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("verb", ["update", "predict", "identify"])
def test_an_input_is_never_replaced(run, verb):
    refused = run("decisions", verb, "m.playprint", "later.csv", "--out", "later.csv", code=2)
    assert "is also an input" in refused.stderr


def test_evaluate_prints_the_controls_and_writes_a_report(run):
    printed = run("decisions", "evaluate", "hands.csv", *MAPPED, "--report", "r.html").stdout
    assert "Tested on 120 decisions of 4 players" in printed
    assert all(name in printed for name in ("commonest action", "generic", "another player's"))
    assert "The model foresees" in Path("r.html").read_text(encoding="utf-8")


def test_evaluate_prints_json_for_a_test_table(run):
    options = "--test", "later.csv", "--method", "auto", "--json"
    figures = json.loads(run("decisions", "evaluate", "hands.csv", *MAPPED, *options).stdout)
    assert figures["counts"] == {"players": 4, "trained": 400, "tested": 200}
