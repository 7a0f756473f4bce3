"""Lines of sight along a corridor that has one line, or one door, across it at x = 0."""

import numpy as np
import polars as pl
import pytest

from playprint.formats import read_recordings
from playprint.formats.doom.level import Lines
from playprint.formats.doom.sight import lines_of_sight

ROOM = (0, 128)


def corridor(middle):
    """Two rooms, with a narrow sector of this floor and ceiling between them."""
    ends = np.array([[-64j, 64j], [8 - 64j, 8 + 64j]])
    return Lines(ends, np.array([[0, 1], [1, 2]]), np.array([ROOM, middle, ROOM], dtype=float))


def sees(lines, one=(-200, 0, 0), other=(200, 0, 0)):
    position = np.array([[one, other]], dtype=float)
    return lines_of_sight(lines, position, np.ones((1, 2), dtype=bool))[0, 0, 1]


@pytest.mark.parametrize(
    ("middle", "clear"),
    [(ROOM, True), ((32, 128), True), ((64, 128), False), ((0, 16), False), ((0, 0), False)],
)
def test_a_line_blocks_outside_its_opening(middle, clear):
    assert sees(corridor(middle)) == clear


def test_a_wall_blocks_only_where_it_stands():
    wall = Lines(np.array([[-64j, 64j]]), np.array([[0, -1]]), np.array([ROOM], dtype=float))
    assert not sees(wall)
    assert sees(wall, other=(200, 200, 0))
    assert sees(wall, other=(-50, 0, 0))


def test_a_door_is_open_about_when_somebody_goes_through_and_the_dead_are_not_seen():
    position = np.zeros((600, 3, 3))
    position[:, 0, 0], position[:, 1, 0] = -200, 200
    position[:, 2, 0] = np.clip(np.arange(600) - 200.5, -50, 50)
    alive = np.ones((600, 3), dtype=bool)
    alive[250, 1] = False
    clear = lines_of_sight(corridor((0, 0)), position, alive)[:, 0, 1]
    assert clear[[100, 200, 250, 300, 500]].tolist() == [False, True, False, True, False]


def test_people_fire_mostly_when_they_see_somebody(real_data, freedoom):
    match = real_data / "bots" / "freedm" / "dm09.lmp"
    tracks = read_recordings(match, level=match.with_suffix(".wad")).filter("alive")
    by_sight = tracks.group_by(pl.col("sees").is_not_null()).agg(pl.mean("action_attack"))
    firing = dict(by_sight.rows())
    assert set(tracks["game"]) == {"dm09"}
    assert set(tracks.filter(player="0")["sees"]) == {None, "1", "2", "1|2"}
    assert firing[True] > 2 * firing[False]
