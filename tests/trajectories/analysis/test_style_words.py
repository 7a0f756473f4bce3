"""A style's words compare the player with the others."""

import numpy as np
import polars as pl
import pytest
import scenery
from playthings import arcs, objects_of

import playprint as pp
from playprint.trajectories import interface
from playprint.trajectories.analysis.styles import _bow, _reaction


def words(model):
    return dict(model.styles().select("player", "description").rows())


def uneven_play():
    straight = arcs({f"straight{number}": 0.0 for number in range(5)}, each=12, seed=1)
    return pl.concat([arcs({"busy": 0.25}, each=200), straight])


def test_a_player_is_compared_with_the_median_player_and_not_with_the_busiest():
    said = words(pp.TrajectoryModel(method="neighbours").fit(uneven_play()))
    assert "bows further left than most" in said.pop("busy")
    assert set(said.values()) == {"much like the others"}


def test_given_the_median_player_a_style_needs_no_other_profile():
    model = pp.TrajectoryModel(method="neighbours").fit(uneven_play())
    usual, expected = interface.median_player_of(model), model.styles().filter(player="busy")
    assert interface.styles_of(model, ["busy"]).equals(expected)
    for player in set(model.players) - {"busy"}:
        model.forget(player)
    assert interface.styles_of(model, ["busy"], usual=usual).equals(expected)


def test_differences_too_small_to_see_are_not_named():
    share, drawn = np.linspace(0, 1, 20), []
    for player, size in enumerate([0.0, 0.001, 0.002] * 8):
        x = np.r_[share[:-2], 1 + size, 1]
        points = np.column_stack([share * (1 + size), x, size * np.sin(np.pi * share)])
        drawn += [(f"p{player % 3}", player, *point) for point in points]
    strokes = pl.DataFrame(drawn, ["player", "stroke", "t", "x", "y"], orient="row")
    said = words(pp.TrajectoryModel(method="neighbours").fit(strokes))
    assert set(said.values()) == {"much like the others"}


@pytest.mark.parametrize("method", ["auto", "neighbours"])
def test_objects_that_everybody_ignores_are_not_named(method):
    strokes = arcs(each=25)
    said = words(pp.TrajectoryModel(method=method).fit(strokes, objects=objects_of(strokes)))
    assert not any("rock" in text or "coin" in text for text in said.values())


def test_only_those_who_treat_a_kind_differently_have_words_for_it():
    said = words(scenery.walkers())
    assert [player for player in said if "coin" in said[player]] == ["greedy"]
    assert "goes for coin more than most" in said["greedy"]
    assert "avoids rock more than most" in said["careful"]
    assert "avoids rock less than most" in said["reckless"]


def test_where_y_grows_downward_the_sides_change_places_and_no_number_changes():
    up, down = (
        pp.TrajectoryModel(method="neighbours").fit(arcs(each=10), y_down=y_down)
        for y_down in (False, True)
    )
    assert "bows further left than most" in words(up)["left"]
    assert "bows further right than most" in words(down)["left"]
    assert down.styles().drop("description").equals(up.styles().drop("description"))
    assert interface.styles_of(down, down.players).equals(down.styles())


@pytest.mark.parametrize(
    ("own", "usual", "expected"),
    [
        (0.2, 0.1, "bows further left than most"),
        (-0.05, 0.1, "bows further right than most"),
        (0.05, 0.1, "bows less to the left than most"),
        (0.001, -0.1, "bows less to the right than most"),
    ],
)
def test_a_player_is_said_to_bow_only_to_the_side_that_they_do(own, usual, expected):
    assert _bow(own, usual, y_down=False) == expected


def test_the_words_hold_when_everybody_bows_to_the_same_side():
    strokes = arcs({"slight": 0.1, "usual": 0.2, "wide": 0.3}, each=12)
    styles = pp.TrajectoryModel(method="neighbours").fit(strokes).styles()
    said = dict(styles.select("player", "description").rows())
    assert styles["bow"].min() > 0
    assert "bows further left than most" in said["wide"]
    assert "more direct than most" in said["slight"]
    assert all(phrase.endswith("than most") for phrase in said["slight"].split("; "))


@pytest.mark.parametrize(
    ("own", "usual", "expected"),
    [
        (0.05, 0.02, "avoids rock more than most"),
        (0.05, -0.01, "avoids rock more than most"),
        (0.0, 0.05, "avoids rock less than most"),
        (-0.01, 0.05, "goes for rock more than most"),
        (-0.05, -0.02, "goes for rock more than most"),
        (0.0, -0.05, "goes for rock less than most"),
    ],
)
def test_a_berth_is_compared_with_the_median_players(own, usual, expected):
    assert _reaction("rock", own, usual) == expected
