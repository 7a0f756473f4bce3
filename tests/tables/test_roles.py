import json

import polars as pl
import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import Roles, read_queries, read_strokes, read_tracks

ROWS = pl.DataFrame(
    {"User ID": "a", "t": 0, "x": 1, "y": 2, "yaw": 3, "n_b": 4, "n_a": 5, "pos[0]": [6]}
)
PLAYER = {"player": "user_id"}


def test_column_order_changes_nothing():
    table = read_tracks(ROWS, columns=PLAYER)
    assert table.features == ("n_a", "n_b", "pos[0]", "yaw")
    assert table.frame.equals(read_tracks(ROWS[:, ::-1], columns=PLAYER).frame)


@pytest.mark.parametrize(
    ("options", "features"),
    [
        ({"features": "n_*"}, ("n_a", "n_b")),
        ({"features": ["pos[0]", "YAW"]}, ("pos[0]", "yaw")),
        ({"features": "n_*", "ignore": "n_b"}, ("n_a",)),
        ({"features": ()}, ()),
        ({"ignore": "*"}, ()),
    ],
)
def test_patterns_narrow_the_features(options, features):
    table = read_tracks(ROWS, columns=PLAYER, **options)
    assert table.frame.columns == ["player", "t", "x", "y", *features]


def test_angles_and_hidden_features_are_listed():
    table = read_tracks(ROWS, hidden="n_?")
    assert (table.angles, table.hidden) == (("yaw",), ("n_a", "n_b"))


def test_a_pattern_that_picks_nothing_is_pointed_out():
    with pytest.warns(PlayprintWarning, match='no column matches --ignore "hp"'):
        read_tracks(ROWS, ignore="hp")


def test_a_remembered_mapping_falls_back_on_our_names():
    roles = Roles(columns={"player": "login", "x": "pos_x"}, features=("hp",))
    table = read_tracks(ROWS.rename({"User ID": "player"}), roles=roles)
    assert table.frame.rows() == [("a", 0.0, 1.0, 2.0)]


def test_a_mapping_of_x_reaches_the_ends_of_queries():
    rows = pl.DataFrame({"stroke": [1], "start_pos_x": 1, "start_y": 2, "goal_x": 3, "goal_y": 4})
    table = read_queries(rows, roles=Roles(columns={"x": "pos_x", "y": "pos_y", "t": "ms"}))
    assert table.frame.rows() == [("1", 1.0, 2.0, 3.0, 4.0)]


def test_a_column_displaced_by_a_mapping_does_not_become_a_feature():
    with pytest.warns(PlayprintWarning, match="left out the column player"):
        table = read_tracks(ROWS.with_columns(player=pl.lit("Ann")), columns=PLAYER)
    assert table.frame["player"].to_list() == ["a"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": {"player": "login"}}, 'no column "login" .* its columns are User ID, t, x'),
        ({"columns": {"palyer": "user_id"}}, "did you mean player"),
        ({"columns": {"player": "@file"}}, "is not a file"),
        ({"columns": "player=a"}, "map our names to yours"),
        ({"features": "hp"}, 'no column matches --features "hp"'),
        ({"feature": "hp"}, "feature: no such option"),
        ({"time_unit": "fortnights"}, "give s, ms, us, 100ns, ns, days, or a tick rate"),
        ({"time_unit": 0}, "a tick rate"),
        ({"decimal": ";"}, "decimal is"),
    ],
)
def test_a_wrong_option_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        read_tracks(ROWS, **options)


def test_roles_survive_json_and_add_up():
    roles = (
        Roles().updated(columns=PLAYER, features="n_*").updated(columns={"T": "ms"}, features=None)
    )
    assert (roles.columns, roles.features) == ({"player": "user_id", "t": "ms"}, ("n_*",))
    assert Roles.from_dict(json.loads(json.dumps(roles.to_dict()))) == roles


def test_a_checked_table_passes_only_as_its_own_kind():
    table = read_tracks(ROWS)
    assert read_tracks(table) is table
    with pytest.raises(InputError, match="was read as tracks, but strokes are needed"):
        read_strokes(table)


def test_a_missing_column_is_named_with_the_way_to_map_it():
    with pytest.raises(InputError, match=r"no column stroke .*--column stroke=NAME"):
        read_strokes(ROWS)
    with pytest.raises(InputError, match=r"no column player \(to learn habits\).*player=@file"):
        read_tracks(ROWS).require("player", "yaw", why="to learn habits")
