"""Working one partition at a time gives what reading all files as one table gives."""

import errno
from pathlib import Path

import polars as pl
import pytest
import skirmish
from playthings import arcs, objects_of, pursuits, queries_of, routines
from polars.testing import assert_frame_equal

import playprint as pp
from playprint.formats import read_recordings
from playprint.tables import read_frame
from playprint.tables.partitioning import destination, partitions

pytestmark = pytest.mark.filterwarnings("ignore::playprint.PlayprintWarning")
STROKES, EPISODES, MATCHES = arcs(each=8), routines(each=3), skirmish.matches(12)
QUERIES, OBJECTS = queries_of(STROKES), objects_of(STROKES)
EPOCH = 1_700_000_000_000


@pytest.fixture(autouse=True)
def _small_partitions(run, monkeypatch):
    monkeypatch.setenv("PLAYPRINT_PIECE_ROWS", "1")
    monkeypatch.setattr(partitions, "_KEYS_A_SHARD", 15)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    pp.TrajectoryModel(method="neighbours").fit(STROKES, objects=OBJECTS).save(folder / "paths")
    pp.ActivityModel(method="cave").fit(EPISODES, time_unit="ms").save(folder / "intervals")
    pp.ActivityModel(method="cave").fit(pursuits(each=2)).save(folder / "series")
    pp.StrategyModel().fit(MATCHES).save(folder / "matches")
    return folder


def write(frames, folder="in"):
    Path(folder).mkdir()
    for at, frame in enumerate(frames):
        frame.write_csv(f"{folder}/{at}.csv")


def cut(frame, count=4):
    """As a log rolls over: in the middle of a key."""
    return list(frame.iter_slices(len(frame) // count + 2))


def assert_same(run, model, verb="predict", objects=None):
    loaded, beside = pp.load(model), {"objects": objects} if objects else {}
    run(loaded.kind, verb, model, "in", *(["--objects", objects] if objects else []), "--out", "o")
    assert len(list(Path("o").glob("part-*.parquet"))) > 1
    whole = getattr(loaded, verb)("in", **beside)
    assert_frame_equal(pl.read_parquet("o"), whole, check_row_order=loaded.kind == "trajectories")


@pytest.mark.parametrize("verb", ["predict", "explain", "infer", "segment"])
def test_episodes_go_on_in_the_next_file_on_one_clock(run, models, verb):
    late = pl.col("start", "end") + EPOCH + 1000 * pl.col("episode").rle_id().cast(int)
    write(cut(EPISODES.with_columns(late, player=pl.lit("p"))))
    assert_same(run, models / "intervals", verb)


def test_timestamps_count_from_the_earliest_of_all_files(run, models):
    series = pursuits(each=2)
    ms = pl.col("t") * 1000 + 7001 * (9 - pl.col("episode").rle_id()) + EPOCH
    write(cut(series.with_columns(t=ms.round().cast(int).cast(pl.Datetime("ms")))))
    assert_same(run, models / "series", "segment")


def test_one_collision_keeps_all_files_apart(run, models):
    first, *others = EPISODES.partition_by("label")
    write([first, *others, first.clear(), first])
    assert_same(run, models / "intervals")
    assert set(pl.read_parquet("o")["player"]) == {"0", "1", "2", "4"}


def test_games_are_joined_or_kept_apart_as_in_one_table(run, models):
    games = MATCHES.partition_by("game")
    sides = pl.concat(games[:2]).partition_by("player")
    rolling = cut(pl.concat(games[2:5]).sort("game", "t"), 2)
    write([*sides, *rolling, games[6], games[7].drop("n_pikes"), games[6]])
    assert_same(run, models / "matches")


def test_queries_find_their_objects_in_any_file(run, models):
    nobodys = QUERIES.tail(2).with_columns(player=None, stroke=pl.col("stroke") + "x")
    write([*cut(QUERIES), QUERIES.head(2), nobodys, nobodys.with_columns(goal_x=None)])
    write(OBJECTS.with_columns(n=pl.col("stroke").cast(int) % 3).partition_by("n"), "things")
    assert_same(run, models / "paths", objects="things")


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (QUERIES.with_columns(player=pl.lit("other")), "objects cannot be matched"),
        (QUERIES.with_columns(goal_x=0), "also a different query"),
        (QUERIES.drop("episode"), "has no column episode, which other files have"),
    ],
)
def test_files_that_do_not_make_one_table_are_refused(run, models, second, cause):
    write([QUERIES, second, QUERIES.with_columns(stroke=pl.col("stroke") + "x")])
    OBJECTS.write_csv("things.csv")
    arguments = [models / "paths", "in", "--objects", "things.csv", "--out", "o"]
    assert cause in run("trajectories", "predict", *arguments, code=2).stderr
    assert sorted(map(str, Path().iterdir())) == ["in", "things.csv"]


@pytest.mark.parametrize("out", ["o", "o.csv/", "o.csv", "o.json", "o.jsonl", "o.parquet"])
def test_convert_gives_each_column_one_type_and_spelling(run, out):
    Path("in").mkdir()
    Path("in/a.csv").write_text("Player,Code,hp,late\n" + "007,1.50,1,\n" * 5)
    Path("in/b.csv").write_text("player,CODE,hp,late,more\n" + "7,x,1.5,3,true\n" * 5)
    run("convert", "in", "--out", out)
    assert Path(out).is_dir() == (out in ("o", "o.csv/"))
    assert_frame_equal(read_frame(out), read_recordings("in"))


def test_replays_of_one_name_stay_apart(run, real_data):
    replay = min(real_data.rglob("*.lisp"), key=lambda path: path.stat().st_size)
    for name in ("a/x-jump.lisp", "a/x-run.lisp", "b/y-jump.lisp"):
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(replay.read_bytes())
    run("convert", "in", "--out", "o")
    assert_frame_equal(pl.read_parquet("o"), read_recordings("in"), check_row_order=False)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_only_an_earlier_output_is_replaced(run):
    write(cut(QUERIES))
    run("convert", "in", "--out", "o")
    run("convert", "in/0.csv", "--out", "o")
    assert [path.name for path in Path("o").glob("part*")] == ["part-00000.parquet"]
    assert "holds the input" in run("convert", "o", "--out", "o", code=2).stderr
    Path("o/part-00007.parquet").write_text("mine")
    before = contents()
    assert "would be lost" in run("convert", "in", "--out", "o", code=2).stderr
    assert "part of the input folder" in run("convert", "in", "--out", "in/o", code=2).stderr
    assert "is a file" in run("convert", "o", "--out", "in/0.csv/", code=2).stderr
    assert contents() == before


@pytest.mark.parametrize(
    ("fault", "code"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "No space"), 2)]
)
def test_a_failure_on_the_way_leaves_the_earlier_output(run, monkeypatch, fault, code):
    write(cut(QUERIES))
    run("convert", "in/0.csv", "--out", "o")
    before, serialize = contents(), destination.serialize

    def failing(frames, file, suffix, **options):
        if Path(file.name).stem.endswith("2"):
            raise fault
        serialize(frames, file, suffix, **options)

    monkeypatch.setattr(destination, "serialize", failing)
    said = run("convert", "in", "--out", "o", code=code).stderr
    assert (" o cannot be written: No space" in f" {said}") == isinstance(fault, OSError)
    assert contents() == before
