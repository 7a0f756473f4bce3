import json
from pathlib import Path

import polars as pl
import pytest
from bot_cases import arrivals, deathmatch, laps, roaming, room, write_wad

import playprint as pp


@pytest.fixture(autouse=True)
def files(run):
    roaming().filter(pl.col("t") < 8).write_csv("tracks.csv")
    run("bots", "fit", "tracks.csv", "--out", "m.playprint")


def test_run_writes_what_the_library_plays(run):
    options = ("--player", "p02", "--goal", "x=500", "--lives", 2, "--seconds", 9, "--seed", 3)
    printed = run("bots", "run", "m.playprint", *options, "--out", "b.parquet").stdout
    model = pp.load("m.playprint")
    played = model.run(player="p02", goal={"x": 500}, lives=2, seconds=9, seed=3)
    assert pl.read_parquet("b.parquet").equals(played)
    assert f"The goal was met in {len(arrivals(played))} of 2 lives" in printed


def test_a_spreadsheets_file_gives_the_same_model(run):
    text = pl.read_csv("tracks.csv").write_csv(separator=";", decimal_comma=True)
    Path("excel").mkdir()
    Path("excel/tracks.csv").write_text(
        text.replace("player", " PLAYER "), "utf-16", newline="\r\n"
    )
    run("bots", "fit", "excel/tracks.csv", "--out", "excel.playprint")
    assert Path("excel.playprint").read_bytes() == Path("m.playprint").read_bytes()


def test_a_bayesian_model_babbles_in_place(run):
    settings = ("--method", "bayesian", "--prototypes", 20, "--primitives", 10, "--choice", "map")
    run("bots", "fit", "tracks.csv", *settings, "--out", "m.playprint")
    options = ("--arena", "courtyard", "--lives", 1, "--json", "--out", "m.playprint")
    summary = json.loads(run("bots", "babble", "m.playprint", *options).stdout)
    assert (summary["prototypes"], summary["primitives"]) == ([20], [10])
    assert summary["babbled_trials"] > 0


def test_evaluate_shows_the_bot_beside_the_human_reference(run):
    run(
        "bots",
        "run",
        "m.playprint",
        "--arena",
        "courtyard",
        "--lives",
        1,
        "--seconds",
        5,
        "--out",
        "b.csv",
    )
    assert "reference (player p03)" in run("bots", "evaluate", "b.csv", "tracks.csv").stdout
    figures = json.loads(run("bots", "evaluate", "b.csv", "tracks.csv", "--json").stdout)
    assert [row["who"] for row in figures["scores"]] == ["bot", "reference", "others"]


def test_of_a_wads_levels_the_one_that_the_model_knows_is_played(run):
    tracks = laps().with_columns(pl.col("x", "y") + 256, map=pl.lit("map01"))
    pp.BotModel().fit(tracks).save("doom.playprint")
    wad = write_wad(Path("room.wad"), {**room(), "MAP02": b""})
    run(
        "bots",
        "run",
        "doom.playprint",
        "--doom",
        wad,
        "--lives",
        1,
        "--seconds",
        2,
        "--out",
        "b.csv",
    )
    played = pl.read_csv("b.csv")
    assert (played["x"][0], played["map"][0], played["health"][0]) == (448, "map01", 100)
    assert played["y"].max() > 350


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("run", "m.playprint", "--goal", "north"), "write it as NAME=VALUE"),
        (("run", "m.playprint", "--goal", "mana=3"), "the goal has mana"),
        (("run", "m.playprint", "--arena", "moon"), "choose one of maze"),
        (("run", "m.playprint", "--arena", "maze", "--doom", "a.wad"), "not both"),
        (("run", "m.playprint", "--doom", "tracks.csv"), "not a WAD file"),
        (("run", "tracks.csv"), "tracks.csv"),
        (("babble", "m.playprint"), "needs a world"),
        (("babble", "m.playprint", "--arena", "courtyard"), "only the method bayesian"),
        (("fit", "tracks.csv", "--method", "best"), "choose one of auto, bayesian"),
    ],
)
def test_bad_input_is_refused_and_the_output_left_alone(run, arguments, message):
    out = Path("out.csv" if arguments[0] == "run" else "out.playprint")
    out.write_bytes(kept := Path("m.playprint").read_bytes() if out.suffix != ".csv" else b"kept")
    assert message in run("bots", *arguments, "--out", out.name, code=2).stderr
    assert out.read_bytes() == kept


def test_a_deathmatch_is_played_and_its_fights_are_shown(run):
    deathmatch().write_csv("match.csv")
    assert "trigger action_fire" in run("bots", "fit", "match.csv", "--out", "f.playprint").stdout
    options = ("--opponents", 2, "--skill", 0.9, "--lives", 3, "--out", "b.csv")
    assert " frag" in run("bots", "run", "f.playprint", "--arena", "courtyard", *options).stdout
    printed = run("bots", "evaluate", "b.csv", "match.csv", "--report", "r.html").stdout
    assert "aim error, degrees" in printed
    assert "gives the bot away" in printed
    assert "A replay of fights" in Path("r.html").read_text(encoding="utf-8")
