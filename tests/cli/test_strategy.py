import json
from pathlib import Path

import polars as pl
import pytest
import skirmish
from polars.testing import assert_frame_equal

import playprint as pp


@pytest.fixture
def fitted(run):
    skirmish.matches(12).write_csv("games.csv")
    return run("strategy", "fit", "games.csv", "--method", "om", "--out", "m.playprint")


def test_fit_says_what_it_used_and_info_says_it_again(run, fitted):
    assert "n_archers, n_pikes, n_riders, safety" in fitted.stdout
    model = json.loads(run("info", "m.playprint", "--json").stdout)
    assert (model["method"], model["games"], model["strategies"]) == ("om", 12, 4)
    table = json.loads(run("info", "games.csv", "--json").stdout)
    assert (table["kind"], table["counts"]["games"]) == ("matches", 12)


def test_predict_writes_a_row_for_each_row(run, fitted):
    run("strategy", "predict", "m.playprint", "games.csv", "--out", "chances.csv")
    found = pl.read_csv("chances.csv")
    assert found.columns == ["game", "player", "t", "win_probability", "style"]
    assert_frame_equal(found[:, :3], skirmish.matches(12).select("game", "player", "t"))


def test_a_spreadsheets_file_under_other_names_gives_the_same_model(run, fitted):
    games = skirmish.matches(12).with_columns(
        t=pl.col("t") * 1000, outcome=pl.col("outcome").replace_strict({1.0: "Win", 0.0: "Loss"})
    )
    names = {"game": "Match", "t": "ms", "player": " PLAYER "}
    text = games.rename(names).write_csv(separator=";", decimal_comma=True, line_terminator="\r\n")
    Path("sheet.csv").write_bytes(f"Ladder\r\n\r\n{text}".encode("utf-16"))
    roles = ["--column", "game=Match", "--column", "t=ms", "--time-unit", "ms"]
    run("strategy", "fit", "sheet.csv", *roles, "--out", "sheet.playprint")
    run("strategy", "predict", "sheet.playprint", "sheet.csv", "--out", "chances.parquet")
    wanted = pp.load("m.playprint").predict("games.csv").with_columns(t=pl.col("t") * 1000)
    assert_frame_equal(pl.read_parquet("chances.parquet"), wanted)


def test_update_adds_to_a_model_in_place_and_counts_a_game_once(run, fitted):
    skirmish.matches(20).write_ndjson("more.jsonl")
    result = run(
        "strategy", "update", "m.playprint", "more.jsonl", "--out", "m.playprint", "--json"
    )
    assert json.loads(result.stdout)["games"] == 20
    assert "passed over 12 games" in result.stderr


def test_evaluate_prints_figures_and_writes_a_report(run, fitted):
    skirmish.matches(6, seed=1).with_columns(mode=pl.lit("om")).write_csv("played.csv")
    result = run("strategy", "evaluate", "games.csv", "--test", "played.csv", "--report", "r.html")
    assert "the published method with styles" in result.stdout
    assert "The modes compared" in Path("r.html").read_text(encoding="utf-8")
    figures = json.loads(run("strategy", "evaluate", "games.csv", "--json").stdout)
    assert figures["counts"] == {"learned": 9, "tested": 3, "rows": 60}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("fit empty.csv", "empty"),
        ("fit games.csv --styles 0", "styles is 0"),
        ("fit games.csv --classify-at -1", "not a time above 0"),
        ("update cut.playprint games.csv", "cut.playprint"),
        ("predict m.playprint lacking.csv", "no column safety"),
        ("play m.playprint --map ring --games 1 --win-rate 30", "from 0 to 1"),
        ("collect --map ring --games 1 --opponent Bob", "no opponent 'Bob'"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_output_alone(run, fitted, arguments, words):
    Path("empty.csv").touch()
    Path("cut.playprint").write_bytes(Path("m.playprint").read_bytes()[:-9])
    skirmish.matches(12).drop("safety").write_csv("lacking.csv")
    out = Path("out.playprint" if arguments.startswith(("fit", "update")) else "out.csv")
    out.write_bytes(kept := Path("m.playprint").read_bytes() if out.suffix != ".csv" else b"kept")
    (message,) = run("strategy", *arguments.split(), "--out", out.name, code=2).stderr.splitlines()
    assert words in message
    assert out.read_bytes() == kept
