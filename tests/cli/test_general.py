import json
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
import typer

import playprint as pp
from playprint.cli.app import app


def commands(command=None, path=()):
    command = command or typer.main.get_command(app)
    yield path
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


def python(*arguments, **variables):
    return subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=True,
    )


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_every_help_has_an_example(run, path):
    example = run(*path, "--help").stdout.split("Example:")[1]
    assert example.strip().startswith(" ".join(["playprint", *path]))


def test_help_imports_nothing_heavy():
    lines = python("-X", "importtime", "-m", "playprint", "--help").stderr.splitlines()
    modules = {line.split("|")[-1].strip() for line in lines}
    assert "typer" in modules
    assert not modules & {"numba", "sklearn", "numpy", "polars", "matplotlib"}


def test_every_public_name_exists():
    assert all(getattr(pp, name) for name in pp.__all__)
    assert not hasattr(pp, "read_frame")


def test_convert_joins_files_and_keeps_ids_as_typed(run):
    for name in ("007", "7"):
        Path(f"{name}.csv").write_text("ms;x;y\n500;1,5;2\n")
    run(
        "convert",
        "007.csv",
        "7.csv",
        "--column",
        "player=@file,t=ms",
        "--time-unit",
        "ms",
        "--out",
        "o.parquet",
    )
    rows = pl.read_parquet("o.parquet").select("player", "t", "x").rows()
    assert rows == [("007", 0.5, 1.5), ("7", 0.5, 1.5)]


def test_info_says_what_a_table_holds_and_what_looks_wrong(run):
    Path("s.csv").write_text("player,stroke,t,x,y\na,1,0,0,0\na,1,0.1,,1\na,1,0.2,2,2\nb,1,0,5,5\n")
    summary = json.loads(run("info", "s.csv", "--json").stdout)
    assert (summary["kind"], summary["counts"]) == ("strokes", {"players": 2, "strokes": 2})
    assert "of one point" in run("info", "s.csv").stdout


def test_convert_keeps_hidden_fluents_marked_or_says_that_it_cannot(run):
    Path("i.csv").write_text("episode,fluent,start,end\n1,run,0,5\n1,goal=eat,0,5\n")
    run("convert", "i.csv", "--hidden", "goal", "--out", "o.parquet")
    assert pl.read_parquet("o.parquet")["hidden"].to_list() == [False, True]
    Path("s.csv").write_text("episode,t,goal\n1,0,eat\n")
    assert (
        "give it to fit"
        in run("convert", "s.csv", "--hidden", "goal", "--out", "o.csv", code=2).stderr
    )


def test_a_name_that_the_terminal_cannot_show_is_escaped(run):
    Path("s.csv").write_text("t,x,y,名前\n0,0,0,a\n1,1,1,b\n", encoding="utf-8")
    printed = python("-m", "playprint", "info", "s.csv", PYTHONIOENCODING="ascii").stdout
    assert r"\u540d\u524d" in printed


def test_convert_joins_the_replays_of_two_games_into_tracks(real_data, run):
    assert not run("convert", real_data / "bots", "--out", "o.parquet").stderr
    summary = json.loads(run("info", "o.parquet", "--json").stdout)
    assert summary["kind"] == "tracks"
    assert pl.read_parquet("o.parquet")["map"].n_unique() == 8


def test_convert_passes_on_the_level_and_the_game(run):
    Path("a.lmp").write_bytes(b"m")
    for option in ("--level", "--iwad"):
        refusal = run("convert", "a.lmp", option, "lost.wad", "--out", "o.csv", code=2).stderr
        assert refusal.startswith("error: lost.wad cannot be read")
    assert not Path("o.csv").exists()
