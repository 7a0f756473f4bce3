import json
from pathlib import Path

import polars as pl
import pytest
import scenery
from playthings import arcs, queries_of

import playprint as pp

PREDICT = ["predict", "m.playprint", "queries.jsonl", "--out", "p.csv"]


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


@pytest.mark.parametrize("partition_rows", ["1", "100000"])
def test_predict_meets_demands_in_any_partition(run, monkeypatch, partition_rows):
    monkeypatch.setenv("PLAYPRINT_PIECE_ROWS", partition_rows)
    Path("queries").mkdir()
    for name in ("round", "shut", "free"):
        text = f"stroke,start_x,start_y,goal_x,goal_y,wind\n{name},0,0,500,0,0\n"
        Path(f"queries/{name}.csv").write_text(text)
    Path("o.csv").write_text("stroke,kind,x,y,radius\nround,pit,250,0,40\nshut,lake,250,0,200\n")
    demands = ("--objects", "o.csv", "--never-touch", "pit=10,lake", "--bounds", "-1,-99,501,20")
    result = run("trajectories", "predict", "m.playprint", "queries", *demands, "--out", "p.csv")
    paths = pl.read_csv("p.csv")
    assert scenery.gap(paths.filter(stroke="round")["x", "y"].to_numpy(), [("pit", 250, 0)]) > 50
    assert paths["y"].max() <= 20
    assert paths.filter(pl.col("x").is_null())["stroke"].to_list() == ["shut"] * 50
    assert "no path" in result.stderr


def test_evaluate_prints_hits_at_the_given_distance(run):
    for name, table in scenery.walks(each=10).items():
        table.write_csv(f"{name}.csv")
    options = ("--objects", "objects.csv", "--method", "neighbours", "--hit-distance", "rock=25")
    lines = run("trajectories", "evaluate", "strokes.csv", *options).stdout.splitlines()
    assert ["rock", "overall", "25", "12"] in [line.split()[:4] for line in lines]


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
        ([*PREDICT, "--never-touch", "pit=far"], "KIND=DISTANCE"),
        ([*PREDICT, "--never-touch", "pit"], "no objects"),
        ([*PREDICT, "--bounds", "0,0,9"], "four numbers"),
        ([*PREDICT, "--bounds", "9,9,0,0"], "least x"),
        (["evaluate", "strokes.csv", "--hit-distance", "pit"], "KIND=DISTANCE"),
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
