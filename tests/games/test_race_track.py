import pytest

import playprint as pp
from playprint.games.race_track import RaceTrack, simulate


def test_the_same_seed_gives_the_same_race():
    assert simulate(players=1, laps=1, tick=0.2).equals(simulate(players=1, laps=1, tick=0.2))


def test_a_car_that_is_not_steered_stops_at_a_wall():
    track = RaceTrack(tick=0.2)
    for _ in range(200):
        track.step({})
    assert 0 < track.laps < 0.5


@pytest.mark.parametrize("setting", [{"tick": 0}, {"power": "much"}])
def test_a_setting_that_is_no_positive_number_is_refused(setting):
    with pytest.raises(pp.InputError, match="not a number above 0"):
        RaceTrack(**setting)
