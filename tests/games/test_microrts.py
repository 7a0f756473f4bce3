"""The real engine, in a few short games."""

import hashlib
import io
import json
import os
import signal
import subprocess
import sys
import tarfile

import polars as pl
import pytest
import skirmish
from polars.testing import assert_frame_equal

import playprint as pp
from playprint.errors import MissingPartError
from playprint.games import microrts
from playprint.games.microrts import installation
from playprint.games.microrts.game import find_java
from playprint.games.microrts.scripts import opponents_named, parameters_of

MAP, GAMES, OPPONENTS = "8x8/basesWorkers8x8A", 8, ("WorkerRush", "LightRush")


@pytest.fixture(scope="module", autouse=True)
def _one_worker():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYPRINT_THREADS", "1")
        yield


@pytest.fixture(scope="module")
def engine(need):
    try:
        find_java()
        return installation.engine_folder()
    except MissingPartError as error:
        return need(False, str(error))


@pytest.fixture(scope="module")
def collected(engine):
    return microrts.collect(MAP, GAMES, opponents=OPPONENTS)


@pytest.fixture(scope="module")
def model(collected):
    return pp.StrategyModel().fit(collected)


def test_collected_games_are_matches_of_the_ai_against_each_opponent(collected):
    firsts = pp.read_matches(collected).firsts()
    assert dict(firsts["player"].value_counts().rows()) == {
        "ai": 8,
        "WorkerRush": 4,
        "LightRush": 4,
    }
    assert firsts.select("t", "n_base", "n_worker").unique().rows() == [(0, 1, 1)]
    assert set(collected.filter(player="ai")["strategy"]) <= set(microrts.STRATEGIES)
    lasts = collected.group_by("game", "player").last()
    assert set(lasts.filter(outcome=0)["hit_points"]) == {0}
    assert lasts.filter(outcome=1)["hit_points"].min() > 0


# The command, which says when it has kept one more batch, and then waits to be stopped.
STALLING = """
import runpy, time
from playprint.games.microrts.batches import Journal

def write_and_stall(*arguments, write=Journal.write):
    write(*arguments)
    print("kept", flush=True)
    while True:
        time.sleep(0.1)

Journal.write = write_and_stall
runpy.run_module("playprint", run_name="__main__")
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal for one process group")
def test_a_run_that_is_interrupted_goes_on_to_the_same_table(collected, tmp_path, capsys):
    out = tmp_path / "games.parquet"
    arguments = ["--map", MAP, "--games", str(GAMES), "--opponent", ",".join(OPPONENTS)]
    command = [sys.executable, "-c", STALLING, "strategy", "collect", *arguments, "--out", out]
    for stop in (lambda run: os.killpg(run.pid, signal.SIGINT), subprocess.Popen.kill):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, **pipes, start_new_session=True) as run:
            assert run.stdout.readline() == b"kept\n"
            stop(run)
            # The workers hold this pipe too, so it ends only when all of them have.
            assert b"Traceback" not in run.stderr.read()
        assert not out.exists()
    assert_frame_equal(microrts.collect(MAP, GAMES, opponents=OPPONENTS, out=out), collected)
    assert "Going on with the unfinished run" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [out]


def test_a_model_holds_a_win_rate_against_unseen_opponents(model, run):
    model.save("m.playprint")
    options = ["--opponent", "coacai,Mayari,Configurable", "--win-rate", 0.5, "--json"]
    outputs = ["--out", "games.csv", "--matches", "course.csv"]
    result = run("strategy", "play", "m.playprint", "--map", MAP, "--games", 4, *options, *outputs)
    games, course = pl.read_csv("games.csv"), pp.read_matches("course.csv").frame
    assert games.columns[:4] == ["game", "opponent", "outcome", "t"]
    assert set(games["opponent"]) == {"CoacAI", "Mayari", "Configurable"}
    assert json.loads(result.stdout)["score"] == games["outcome"].mean()
    assert course.filter(pl.col("player") != "ai")["n_worker"].max() > 1
    assert pp.load("m.playprint").update("course.csv").summary()["games"] == GAMES + 4


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"map": "8x8/baseWorkers8x8A"}, f"the nearest are {MAP}"),
        ({"opponents": ["Bob"]}, "no opponent 'Bob'; choose from WorkerRush"),
        ({"games": 0}, "games is 0"),
        ({"games": 10**6}, "at most 100,000"),
        ({"engine": "nowhere"}, "nowhere holds no microrts.jar"),
        ({"out": "games.xyz"}, "no extension that can be written"),
    ],
)
def test_a_bad_run_is_refused(engine, arguments, words):
    with pytest.raises(pp.InputError, match=words):
        microrts.collect(**{"map": MAP, "games": 1, **arguments})


def test_a_damaged_engine_is_named(engine, tmp_path):
    (tmp_path / "microrts.jar").write_text("cut short")
    with pytest.raises(pp.InputError, match="has no usable rts"):
        microrts.collect(str(installation.map_file(engine, MAP)), 1, engine=tmp_path)


def test_a_model_that_cannot_play_here_is_refused(model):
    with pytest.raises(pp.InputError, match="no strategies for the map"):
        microrts.play(model, "16x16/basesWorkers16x16A", 1)
    with pytest.raises(pp.InputError, match="name two files"):
        microrts.play(model, MAP, 1, out="games.csv", matches="games.csv")
    with pytest.raises(pp.InputError, match="are no microRTS scripts"):
        microrts.play(pp.StrategyModel().fit(skirmish.matches(6)), MAP, 1)


def test_a_missing_extra_is_answered_with_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "jpype", None)
    with pytest.raises(MissingPartError, match="pip install jpype1"):
        microrts.collect(MAP, 1)


def test_missing_java_is_answered_with_its_package(engine, monkeypatch):
    import jpype

    def absent():
        raise jpype.JVMNotFoundException

    monkeypatch.setattr(jpype, "getDefaultJVMPath", absent)
    with pytest.raises(MissingPartError, match="default-jre-headless"):
        microrts.collect(MAP, 1)


@pytest.fixture
def download(monkeypatch, tmp_path):
    """An archive like the pinned one, which is fetched from a file into an empty cache."""
    archive = tmp_path / "download.tar.gz"
    with tarfile.open(archive, "w:gz") as members:
        for name in ("gym_microrts/microrts/microrts.jar", "setup.py"):
            members.addfile(tarfile.TarInfo(f"{installation.PACKAGE}/{name}"), io.BytesIO())
    monkeypatch.setattr(installation, "ADDRESS", archive.as_uri())
    monkeypatch.setenv("PLAYPRINT_CACHE", str(tmp_path / "cache"))
    return archive


def test_the_engine_is_installed_once_and_says_so(download, monkeypatch, capsys):
    monkeypatch.setattr(installation, "SHA256", hashlib.sha256(download.read_bytes()).hexdigest())
    folder = installation.engine_folder()
    assert [each.name for each in folder.iterdir()] == ["microrts.jar"]
    assert "SHA-256 is right" in capsys.readouterr().err
    download.unlink()
    assert installation.engine_folder() == folder


def test_a_wrong_or_failed_download_installs_nothing(download, tmp_path):
    with pytest.raises(MissingPartError, match=f"not {installation.SHA256}"):
        installation.engine_folder()
    download.unlink()
    with pytest.raises(MissingPartError, match=r"could not be fetched.*--engine"):
        installation.engine_folder()
    assert not (tmp_path / "cache").exists()


def test_opponents_have_groups_and_a_numbered_one_keeps_its_parameters():
    assert opponents_named([]) == microrts.STRATEGIES
    assert len(opponents_named(["unseen", "configurable-07", "mayari"])) == 17
    assert parameters_of("Configurable-7", 1) == parameters_of("Configurable-7", 2)
    assert parameters_of("Configurable", 1) != parameters_of("Configurable", 2)
