"""Objects whose columns are named otherwise than those of their strokes."""

from pathlib import Path

import polars as pl
import pytest
from playthings import arcs, objects_of, queries_of
from polars.testing import assert_frame_equal

import playprint as pp
from playprint.tables import Roles

STROKES = arcs(each=8)
QUERIES, OBJECTS = queries_of(STROKES), objects_of(STROKES).with_columns(radius=25.0)
SHARED = {"stroke": "drag", "x": "px", "y": "py"}
OWN = {"kind": "type", "x": "hx", "y": "hy", "radius": "size"}
COLUMNS = ["--column", "stroke=drag,x=px,y=py"]
OBJECT_COLUMNS = ["--object-column", "kind=type,x=hx,y=hy,radius=size"]
TRAINING = ["drags.csv", *COLUMNS, "--objects", "hazards.csv", "--method", "neighbours"]
FIT = ["trajectories", "fit", *TRAINING, "--out", "m.playprint"]


@pytest.fixture(autouse=True)
def _files(run):
    STROKES.rename(SHARED).write_csv("drags.csv")
    OBJECTS.rename(SHARED | OWN).write_csv("hazards.csv")
    QUERIES.write_csv("queries.csv")


@pytest.fixture(scope="module")
def plain():
    return pp.TrajectoryModel(method="neighbours").fit(STROKES, objects=OBJECTS)


@pytest.mark.parametrize("more", [[], ["--features", "drag"]])
def test_a_model_remembers_the_objects_own_names(run, plain, more):
    run(*FIT, *OBJECT_COLUMNS, *more)
    model = pp.load("m.playprint")
    expected = plain.predict(QUERIES, objects=OBJECTS, never_touch="rock")
    for objects in ("hazards.csv", OBJECTS):
        assert_frame_equal(model.predict(QUERIES, objects=objects, never_touch="rock"), expected)


def test_update_and_evaluate_take_them(run, plain):
    plain.save("m.playprint")
    update = ["trajectories", "update", "m.playprint", "drags.csv", "--objects", "hazards.csv"]
    assert not run(*update, *COLUMNS, *OBJECT_COLUMNS, "--out", "m.playprint").stderr
    evaluate = ["trajectories", "evaluate", *TRAINING, *OBJECT_COLUMNS, "--json"]
    assert '"rock"' in run(*evaluate, "--hit-distance", "rock=0").stdout


@pytest.mark.parametrize("files", [1, 3])
def test_predict_takes_them_whole_or_in_partitions(run, plain, monkeypatch, files):
    monkeypatch.setenv("PLAYPRINT_PIECE_ROWS", "1")
    plain.save("m.playprint")
    Path("in").mkdir()
    for at, part in enumerate(QUERIES.iter_slices(-(-len(QUERIES) // files))):
        part.write_csv(f"in/{at}.csv")
    predict = ["trajectories", "predict", "m.playprint", "in", "--objects", "hazards.csv"]
    predict += [*OBJECT_COLUMNS, "--object-column", "stroke=drag", "--out", "p.parquet"]
    run(*predict)
    assert_frame_equal(pl.read_parquet("p.parquet"), plain.predict(QUERIES, objects=OBJECTS))
    assert 'no column "r"' in run(*predict, "--object-column", "radius=r", code=2).stderr


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ([], "say so with --object-column kind=NAME"),
        (["--column", "kind=type"], "give --object-column kind=type"),
        (["--column", "x=hx"], "--column gives x twice; used x=hx, and not x=px"),
        (["--column", "x=hx"], "give --object-column x=hx"),
        (["--object-column", "kind=type,x=hx,y=hy,radius=r"], 'no column "r" to use as radius'),
        (["--object-column", "raduis=size"], "objects have no column raduis"),
    ],
)
def test_a_refusal_names_the_way(run, more, message):
    assert message in run(*FIT, *more, code=2).stderr


def test_a_mapping_that_is_given_outranks_one_that_is_remembered():
    rows = pl.DataFrame({"stroke": [1], "kind": "rock", "a": 1, "b": 2, "y": 3})
    roles = Roles(object_columns={"x": "a"})
    assert pp.read_objects(rows, roles=roles).frame["x"].item() == 1
    assert pp.read_objects(rows, roles=roles, columns={"x": "b"}).frame["x"].item() == 2
