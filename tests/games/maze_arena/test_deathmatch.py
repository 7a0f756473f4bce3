import runpy
from pathlib import Path

import polars as pl
import pytest

from playprint.errors import InputError
from playprint.games.maze_arena import Deathmatch, simulate_deathmatch


def test_a_seed_repeats_a_match_in_which_players_die_and_fire_only_at_those_in_sight():
    tracks = simulate_deathmatch(players=4, seconds=30, seed=1)
    assert tracks.equals(simulate_deathmatch(players=4, seconds=30, seed=1))
    assert tracks["episode"].n_unique() > 4
    assert tracks.filter(pl.col("action_fire") == 1)["sees"].null_count() == 0


def test_a_player_who_stands_still_is_killed_and_the_match_goes_on():
    game = Deathmatch(opponents=6)
    game.reset(seed=0)
    assert any(game.step({}) is None for _ in range(2000))
    assert (game.reset(seed=1)["deaths"], game.frags, len(game.others)) == (1, 0, 6)


@pytest.mark.parametrize("opponents", [0, 16, 1.5])
def test_a_bad_number_of_opponents_is_refused(opponents):
    with pytest.raises(InputError, match="opponents is"):
        Deathmatch(opponents)


def test_the_example_holds_a_low_and_a_high_win_rate(capsys):
    runpy.run_path(str(Path(__file__).parents[3] / "examples" / "fair_fight.py"))
    low, high = (int(line.split()[-1][:-1]) for line in capsys.readouterr().out.splitlines())
    assert low < 45 < 55 < high
