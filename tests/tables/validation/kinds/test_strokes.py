import polars as pl
import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import join_objects, read_objects, read_strokes

STROKES = read_strokes(
    pl.DataFrame({"player": [*"aaab"], "stroke": [1, 2, 3, 1], "t": 0, "x": 0, "y": 0})
)


def objects(**columns):
    return read_objects(pl.DataFrame({"kind": "ship", "x": 1, "y": 2, **columns}))


def test_objects_join_in_any_number_and_order():
    many = objects(stroke=[3] * 11 + [2, 99], x=[*range(11, 0, -1), 5, 5])
    expected = [(1, "ship", 5, 2), *((2, "ship", x, 2) for x in range(1, 12))]
    assert join_objects(STROKES, many).rows() == expected


def test_no_objects_join_as_no_rows(file):
    joined = join_objects(STROKES, read_objects(file("stroke,kind,x,y\n")))
    assert (joined.columns, joined.height) == (["group", "kind", "x", "y"], 0)


def test_a_stroke_id_that_players_share_needs_the_player():
    assert join_objects(STROKES, objects(player=["b"], stroke=1))["group"].to_list() == [3]
    with pytest.raises(InputError, match=r'stroke "1" stands for several strokes.*add player'):
        join_objects(STROKES, objects(stroke=[1]))


def test_objects_with_finer_keys_than_the_strokes_are_refused_if_ambiguous():
    with pytest.raises(InputError, match="add episode"):
        join_objects(STROKES, objects(episode=["e", "f"], stroke=2))


def test_objects_that_match_nothing_are_pointed_out():
    with pytest.warns(PlayprintWarning, match='no object belongs.*stroke "2.0"'):
        assert join_objects(STROKES, objects(stroke=["2.0"])).is_empty()
