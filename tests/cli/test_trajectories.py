import json
from pathlib import Path

import polars as pl
import pytest
from playthings import arcs, queries_of

import playprint as pp


@pytest.fixture(autouse=True)
def files(run):
    strokes = arcs(each=30, wind=0.05).rename({"player": "user"})
    strokes.write_csv("strokes.csv", separator=";", decimal_comma=True)
    queries_of(strokes.rename({"user": "player"})).head(3).write_ndjson("queries.jsonl")
    return run(
        "trajectories", "fit", "strokes.csv", "--column", "player=user", "--out", "m.playprint"
    )


def test_fit_says_which_features_it_used(files):
    assert "features      wind" in files.stdout


def test_predict_writes_what_the_library_answers(run):
    run(
        "trajectories",
        "predict",
        "m.playprint",
        "queries.jsonl",
        "--sample",
        "--seed",
        3,
        "--out",
        "p.parquet",
    )
    expected = pp.load("m.playprint").predict("queries.jsonl", sample=True, seed=3)
    assert pl.read_parquet("p.parquet").equals(expected)
    assert len(expected) == 150


def test_update_may_write_over_its_own_model(run):
    run("trajectories", "update", "m.playprint", "strokes.csv", "--out", "m.playprint")
    assert json.loads(run("info", "m.playprint", "--json").stdout)["strokes"] == 180


def test_identify_names_the_player_of_each_episode(run):
    run("trajectories", "identify", "m.playprint", "strokes.csv", "--out", "who.csv")
    who = pl.read_csv("who.csv")
    assert who["player"].to_list() == ["left", "left", "right", "right", "straight", "straight"]


def test_evaluate_prints_only_json_when_asked(run):
    arguments = ("strokes.csv", "--column", "player=user", "--method", "clusters", "--k", 2)
    result = run("trajectories", "evaluate", *arguments, "--json", "--report", "r.html")
    assert len(json.loads(result.stdout)["scores"]) == 4
    assert Path("r.html").exists()
    assert "straight line" in run("trajectories", "evaluate", *arguments).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fit", "strokes.csv", "--out", "m.playprint"], "no column player"),
        (["fit", "absent.csv", "--out", "m.playprint"], "absent.csv"),
        (["fit", "strokes.csv", "--column", "user", "--out", "m.playprint"], "NAME=VALUE"),
        (["fit", "strokes.csv", "--method", "best", "--out", "m.playprint"], "choose one of"),
        (["fit", "strokes.csv", "--k", "3", "--out", "m.playprint"], "clusters or neighbours"),
        (["fit", "strokes.csv", "--out", "strokes.csv"], "also an input"),
        (["cut", ".", "--out", "cut.csv"], "part of the input folder"),
        (["predict", "strokes.csv", "queries.jsonl", "--out", "p.csv"], "not a playprint model"),
        (["predict", "m.playprint", "queries.jsonl", "--out", "p.xlsx"], "xlsx"),
        (["predict", "m.playprint", "strokes.csv", "--out", "p.csv"], "start_x"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(run, monkeypatch, arguments, cause):
    # On a busy machine, a line of progress would come before the message.
    monkeypatch.setattr("playprint.cli.running.QUIET_SECONDS", float("inf"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    (message,) = run("trajectories", *arguments, code=2).stderr.splitlines()
    assert message.startswith("error: ")
    assert cause in message
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
