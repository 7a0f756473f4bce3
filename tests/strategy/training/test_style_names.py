"""Styles in words."""

import numpy as np
import pytest

from playprint.learning.coded_column import CodedColumn
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.styles import Styles
from playprint.strategy.training.style_names import style_names


def named(columns, values=0.0, rises=0.0, start=0.0):
    """Of equally common styles, each with a row of `values` and of the steps of first `rises`."""
    features = tuple(CodedColumn(name, kind, tuple(rest)) for name, kind, *rest in columns)
    last = np.stack(np.broadcast_arrays(np.log1p(values), rises), axis=1)
    count, _, width = last.shape
    centres = np.stack([np.full_like(last, start), last])
    styles = Styles(np.arange(2.0), np.full((2, width), 0.1), centres, np.full(count, 1 / count))
    roles = np.zeros((2, width), dtype=bool)
    return style_names(styles, Encoder(features, (), (), *roles))


@pytest.mark.parametrize(
    ("column", "things"),
    [
        ("n_worker", "workers"),
        ("n_tanks", "tanks"),
        ("n_barracks", "barracks"),
        ("n_heavy", "heavies"),
        ("n_ranged", "ranged"),
        ("n_infantry", "infantry"),
        ("num_spearman", "spearmen"),
        ("siege_boss_count", "siege bosses"),
    ],
)
def test_a_count_is_of_things_in_the_plural(column, things):
    assert named([(column, "whole")], [[20], [1], [0]]) == (
        f"has more {things} than average",
        f"has fewer {things} than average",
        f"has no {things} yet",
    )


@pytest.mark.parametrize(
    ("column", "higher", "lower"),
    [
        (("gold", "number"), "has more gold than average", "has less gold than average"),
        (
            ("hit_points", "whole"),
            "has more hit points than average",
            "has fewer hit points than average",
        ),
        (
            ("making_tank", "whole"),
            "is making more tanks than average",
            "is making fewer tanks than average",
        ),
        (("at_war", "flag"), 'has "at war" on', 'has "at war" off'),
        (("race", "text", "Zerg"), "race is Zerg", "race is not Zerg"),
    ],
)
def test_other_features_keep_their_names(column, higher, lower):
    assert named([column], [[1], [0]]) == (higher, lower)


def test_what_only_some_of_a_styles_sides_have_is_not_said_of_all():
    names = named([("race", "text", "Zerg")], [[0.6], [0.3]])
    assert names == ("race is more often Zerg", "race is less often Zerg")


@pytest.mark.parametrize(
    ("column", "start", "early", "late"),
    [
        ("n_barracks", 0, "gets barracks early", "is slow to get barracks"),
        ("n_worker", 1, "adds workers early", "is slow to add workers"),
        ("hit_points", 1, "gains hit points early", "is slow to gain hit points"),
    ],
)
def test_a_time_is_that_of_the_first_rise(column, start, early, late):
    assert named([(column, "whole")], rises=[[1], [9]], start=start) == (early, late)


def test_things_of_which_the_same_is_said_are_listed_together():
    columns = [(f"n_{name}", "whole") for name in ("pike", "rider", "archer")]
    assert named(columns, [[9, 8, 7], [1, 1, 1]])[0] == (
        "has more pikes, riders and archers than average"
    )


def test_styles_that_share_their_strongest_marks_are_told_apart_by_another():
    columns = [(f"n_{name}", "whole") for name in ("pike", "rider", "archer", "ram")]
    first, second, _ = named(columns, [[90, 80, 70, 1], [80, 90, 70, 3], [0, 0, 0, 1]])
    assert first == "has more pikes and riders than average, has fewer rams than average"
    assert second == "has more riders, pikes and rams than average"


def test_other_features_are_left_out_where_units_tell_styles_apart():
    names = named([("n_tank", "whole"), ("reach", "number")], [[4, 900], [2, 1]])
    assert names == ("has more tanks than average", "has fewer tanks than average")


def test_styles_with_the_same_units_are_told_apart_by_another_feature():
    columns = [("n_tank", "whole"), ("hit_points", "whole")]
    assert named(columns, [[9, 90], [9.01, 10], [0, 30]]) == (
        "has more tanks and hit points than average",
        "has more tanks than average, has fewer hit points than average",
        "has no tanks yet",
    )


@pytest.mark.parametrize(
    ("tanks", "expected"),
    [
        ([90, 80, 0], ["far more tanks than average", "more tanks than average"]),
        ([11, 10, 8], ["more tanks than average", "a few more tanks than average"]),
        (
            [80, 90, 70, 0],
            ["far more tanks than average", "the most tanks", "more tanks than average"],
        ),
        ([1, 2, 90], ["far fewer tanks than average", "fewer tanks than average"]),
    ],
)
def test_near_twins_are_told_apart_by_degree(tanks, expected):
    names = named([("n_tank", "whole")], [[each] for each in tanks])
    assert list(names[:-1]) == [f"has {words}" for words in expected]


def test_styles_that_no_phrase_tells_apart_are_numbered():
    assert named([("gold", "number")], [[90], [90], [0]])[:2] == (
        "has more gold than average",
        "has more gold than average (2)",
    )


def test_no_two_of_many_styles_have_one_name():
    rng, columns = np.random.default_rng(0), [("n_tank", "whole"), ("gold", "number")]
    for _ in range(20):
        names = named(columns, rng.integers(0, 6, (12, 2)), rng.integers(0, 2, (12, 2)))
        assert len(set(names)) == 12
