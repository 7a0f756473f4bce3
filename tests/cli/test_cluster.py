"""A real scheduler and two worker processes on loopback give the local result."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import polars as pl
import pytest
import skirmish
from distributed import Client, Future
from distributed.comm import CommClosedError
from playthings import arcs, queries_of, routines
from polars.testing import assert_frame_equal

import playprint as pp
from playprint.errors import MissingPartError
from playprint.games import maze_arena
from playprint.games.microrts.game import find_java
from playprint.games.microrts.installation import engine_folder
from playprint.parallel.workers import as_one_task
from playprint.tables.partitioning import destination

pytestmark = pytest.mark.filterwarnings("ignore::playprint.PlayprintWarning")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def started(program, *arguments, folder):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    card = folder / "scheduler.json"
    worker = ["--scheduler-file", card, "--no-nanny", "--nthreads", "1"]
    with (
        started("scheduler", "--port", "0", "--scheduler-file", card, folder=folder) as scheduler,
        started("worker", *worker, folder=folder) as first,
        started("worker", *worker, folder=folder),
    ):
        while not (card.exists() and card.read_text().rstrip().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(card.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2)
        yield address, first, scheduler


@pytest.fixture(autouse=True)
def _small_partitions(run, monkeypatch):
    monkeypatch.setenv("PLAYPRINT_PIECE_ROWS", "1")


def write(frame, key):
    Path("in").mkdir()
    for at, part in enumerate(frame.partition_by(key)):
        part.write_csv(f"in/{at:02}.csv")


def assert_same(run, address, *command):
    there = run(*command, "--out", "there.parquet", "--scheduler", address)
    run(*command, "--out", "here.parquet")
    assert_frame_equal(pl.read_parquet("there.parquet"), pl.read_parquet("here.parquet"))
    return there


def test_answers_warnings_and_refusals_come_back(run, cluster):
    pp.ActivityModel(method="cave").fit(episodes := routines(each=3)).save("m")
    write(episodes.with_columns(pl.col("fluent").replace("wind", "rain")), "label")
    assert (
        "never saw: rain" in assert_same(run, cluster[0], "activities", "infer", "m", "in").stderr
    )
    assert_same(run, cluster[0], "convert", "in")
    Path("in/bad.csv").write_text("episode,fluent,start,end\ne,a,0,soon\n")
    arguments = ["m", "in", "--out", "o", "--scheduler", cluster[0]]
    assert "bad.csv, line 2" in run("activities", "predict", *arguments, code=2).stderr


@pytest.mark.parametrize(
    ("job", "table", "more"),
    [
        ("trajectories", lambda: arcs(each=8), ["--method", "neighbours"]),
        ("activities", lambda: routines(each=2), ["--method", "cave", "--folds", "2"]),
        ("strategy", lambda: skirmish.matches(12), []),
        ("bots", lambda: maze_arena.simulate("courtyard").head(6000), ["t.parquet"]),
    ],
)
def test_an_evaluation_has_the_same_figures(run, cluster, job, table, more):
    def figures(*where):
        def timeless(found):
            return {name: value for name, value in found.items() if "seconds" not in name}

        printed = run(job, "evaluate", "t.parquet", *more, "--json", *where).stdout
        return json.loads(printed, object_hook=timeless)

    table().write_parquet("t.parquet")
    assert figures("--scheduler", cluster[0]) == figures()


def test_the_same_games_are_played(run, cluster, need, monkeypatch):
    try:
        find_java()
        engine_folder()
    except MissingPartError as error:
        need(False, str(error))
    monkeypatch.setenv("PLAYPRINT_THREADS", "1")
    games = ["--map", "8x8/basesWorkers8x8A", "--opponent", "WorkerRush", "--games"]
    run("strategy", "collect", *games, 2, "--out", "games.csv", "--scheduler", cluster[0])
    pp.StrategyModel().fit("games.csv").save("m")
    assert_same(run, cluster[0], "strategy", "play", "m", *games, 1)


@pytest.mark.parametrize("failures", [1, 100])
def test_a_result_that_cannot_be_fetched_is_asked_for_again_but_not_for_ever(
    cluster, failures, monkeypatch
):
    fetch, left = Future.result, iter(range(failures))

    def unreliable(future):
        if next(left, None) is not None:
            raise CommClosedError
        return fetch(future)

    monkeypatch.setattr(Future, "result", unreliable)
    with pytest.raises(pp.PlayprintError, match="lost") if failures > 1 else nullcontext():
        assert as_one_task(cluster[0], int) == 0


def killing(process, monkeypatch):
    """Kill a process when the first part is written, with more under way."""
    serialize = destination.serialize

    def kill_and_write(*arguments, **options):
        process.kill()
        serialize(*arguments, **options)

    monkeypatch.setattr(destination, "serialize", kill_and_write)
    pp.TrajectoryModel(method="neighbours").fit(strokes := arcs(each=4)).save("m")
    write(queries_of(strokes), "stroke")
    return "trajectories", "predict", "m", "in", "--sample", "--out", "o"


def test_a_worker_that_is_killed_on_the_way_changes_nothing(run, cluster, monkeypatch):
    address, worker, _ = cluster
    with Client(address, set_as_default=False) as client:
        assert len(client.nthreads()) == 2
    run(*killing(worker, monkeypatch), "--scheduler", address)
    assert worker.wait() != 0
    assert_frame_equal(pl.read_parquet("o"), pp.load("m").predict("in", sample=True))


def test_a_lost_scheduler_is_one_message_and_no_output(run, cluster, monkeypatch):
    address, _, scheduler = cluster
    command = [*killing(scheduler, monkeypatch), "--scheduler", address]
    assert "lost the scheduler" in run(*command, code=2).stderr
    # Shortened only once nobody can answer, so that a slow scheduler cannot fail the test.
    monkeypatch.setattr("playprint.parallel.dask_cluster._CONNECT_SECONDS", 2)
    assert "no Dask scheduler answers" in run(*command, code=2).stderr
    assert sorted(map(str, Path().iterdir())) == ["in", "m"]


def test_a_missing_extra_is_answered_with_its_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    arguments = ["in", "--out", "o", "--scheduler", "tcp://127.0.0.1:1"]
    assert "pip install distributed" in run("convert", *arguments, code=2).stderr
