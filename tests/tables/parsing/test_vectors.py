import polars as pl
import pytest

from playprint.errors import PlayprintWarning
from playprint.tables import read_frame, read_tracks

XY = {"x": "pos.x", "y": "pos.y"}
PRINTED = [
    "(1.5, -2.0, 3.0)",
    "(1,5, -2,0, 3,0)",
    "Vector3(1.5, -2, 3)",
    "X=1.500 Y=-2.000 Z=3.000",
    "(X=1.5,Y=-2,Z=3)",
    "<1.5, -2, 3>",
    "<1,5. -2. 3>",
    "[ 1.5 -2.   3. ]",
    "[1.5,-2,3e0]",
    "(np.float64(1.5), np.float64(-2.0), np.float64(3.0))",
    "{'y': -2, 'x': 1.5, 'z': 3}",
    [1.5, -2.0, 3.0],
    {"x": 1.5, "y": -2.0, "z": 3.0},
]


@pytest.mark.parametrize("cell", PRINTED, ids=str)
def test_a_vector_gives_coordinates_and_features(cell):
    table = read_tracks(pl.DataFrame({"t": 0, "pos": [cell]}), columns=XY)
    assert table.frame.to_dicts() == [{"t": 0, "x": 1.5, "y": -2, "pos.z": 3}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 't,pos\n0,"(1, 2)"\n'),
        ("a.jsonl", '{"t": 0, "pos": [1, 2]}'),
        ("a.json", '{"items": [{"t": 0, "pos": {"x": 1, "y": 2}}]}'),
        ("a.json", '{\n "log": {"items": [\n{"t": 0, "pos": [1, 2]}\n]}}'),
    ],
)
def test_vectors_are_split_in_every_text_format(file, name, content):
    assert read_tracks(file(content, name), columns=XY).frame.rows() == [(0, 1, 2)]


def test_a_rotator_names_its_angles_and_may_be_missing():
    frame = read_frame(pl.DataFrame({"rot": ["P=1 Y=2 R=3", "None"]}))
    assert frame.columns == ["rot.pitch", "rot.yaw", "rot.roll"]
    assert frame.rows() == [(1, 2, 3), (None, None, None)]


def test_ids_categories_and_ranges_stay_text():
    row = {"label": "(1, 2)", "tile": "(1, 2)", "bin": "(0, 5]", "goal": "near(1,2)"}
    assert read_frame(pl.DataFrame([row]), categories="tile").to_dicts() == [row]


def test_a_broken_vector_is_named(file):
    with pytest.warns(PlayprintWarning, match="did not split v, since .* on line 4"):
        assert read_frame(file("t;v\n0;(1, 2)\n1;(1, 2)\n2;(1,\n")).columns == ["t", "v"]
