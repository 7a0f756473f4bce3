"""Whatever a command writes appears whole or not at all."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import playthings
import pytest
import skirmish

import playprint as pp
from playprint.games.maze_arena import simulate
from playprint.parallel import workers

TESTS = Path(__file__).parent.parent
MODELS = {
    "ghost": "trajectories-neighbours",
    "doings": "activities-cave-intervals",
    "runner": "bots-bayesian",
    "commander": "strategy-auto",
}
COMMANDS = [
    *(f"convert strokes.csv --out {out}" for out in ("o.csv", "o.parquet", "o.jsonl", "o.json")),
    "convert strokes.csv --out parts",
    "report runner --out o.html",
    "export --data profiles --out recorded",
    "trajectories cut tracks.csv --by pauses --out o.tsv",
    "trajectories fit strokes.csv --method neighbours --out ghost",
    "trajectories update ghost strokes.csv --out ghost",
    "trajectories predict ghost queries.csv --out o.csv",
    "trajectories identify ghost strokes.csv --out o.parquet",
    *(f"activities {verb} doings logs --out o.parquet" for verb in ("predict", "infer", "segment")),
    "activities discover logs --clusters 2 --method cave --out o.csv",
    "bots fit tracks.csv --out runner",
    "bots run runner --lives 1 --seconds 1 --out o.parquet",
    "strategy fit matches.csv --out commander",
    "strategy predict commander matches.csv --out chances.csv/",
]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    strokes = playthings.arcs(each=3, wind=0.05)
    strokes.write_csv(folder / "strokes.csv")
    playthings.queries_of(strokes).write_csv(folder / "queries.csv")
    simulate("courtyard", players=1, lives=1, seconds=5).write_csv(folder / "tracks.csv")
    skirmish.matches(6).write_csv(folder / "matches.csv")
    for name in ("logs", "profiles"):
        (folder / name).mkdir()
    for (label,), episodes in playthings.routines(each=1).group_by("label"):
        episodes.write_csv(folder / "logs" / f"{label}.csv")
    shutil.copy(TESTS / "server" / "profiles_1.sqlite", folder / "profiles" / "profiles.sqlite")
    for name, stored in MODELS.items():
        shutil.copy(TESTS / "released" / "format_1" / f"{stored}.playprint", folder / name)
    return folder


def contents():
    paths = (path for path in Path().rglob("*") if path.parts[0] != "profiles")
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_or_ctrl_c_leaves_the_earlier_output(run, inputs, command, monkeypatch):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    run(*command.split())
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)

    # Room for a semaphore, which is a file too, but for no output.
    resource.setrlimit(resource.RLIMIT_FSIZE, (40, limits[1]))
    try:
        refusal = run(*command.split(), code=2).stderr.splitlines()[-1]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "cannot be" in refusal
    assert contents() == before

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    run(*command.split(), code=130)
    assert contents() == before


def test_running_out_of_memory_is_one_message(run, monkeypatch):
    monkeypatch.setattr("playprint.tables.describe", lambda *_, **__: bytes(2**60))
    assert "ran out of memory" in run("info", "any.csv", code=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        "report runner --out ghost",
        "report runner --out tracks.csv",
        "bots evaluate tracks.csv tracks.csv --report commander",
        "bots fit tracks.csv --out strokes.csv",
        "bots fit tracks.csv --out page.html",
        "bots fit tracks.csv --out notes.txt",
        "convert strokes.csv --out model.csv",
    ],
)
def test_no_output_replaces_a_file_of_another_kind(run, inputs, command):
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    shutil.copy("ghost", "model.csv")
    Path("page.html").write_text("<p>Mine")
    Path("notes.txt").write_text("Mine")
    before = contents()
    assert "would be lost" in run(*command.split(), code=2).stderr
    assert contents() == before


def test_python_keeps_files_of_another_kind_too_but_replaces_an_empty_one(inputs, tmp_path):
    model, path = pp.load(inputs / "runner"), tmp_path / "any"
    path.touch()
    model.save(path)
    model.save(path)
    with pytest.raises(pp.InputError, match="is a model"):
        pp.write_report(model, path)
    assert pp.load(path).kind == "bots"


def test_the_pool_stays_within_what_windows_allows(monkeypatch):
    asked = []

    def pool(count, *_):
        asked.append(count)
        return ThreadPoolExecutor(1)

    monkeypatch.setenv("PLAYPRINT_THREADS", "128")
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    with workers.processes():
        assert asked == [61]
