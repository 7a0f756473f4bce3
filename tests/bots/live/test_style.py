import numpy as np
import polars as pl
from bot_cases import Plane, laps, places

import playprint as pp


def test_a_bot_keeps_to_its_players_share_of_slow_and_fast_moves_where_others_fit_better():
    """The player's own laps are a little way off, so everyone else's clips are nearer."""
    slow = laps("slow", radius=260, speed=100)
    model = pp.BotModel().fit(pl.concat([laps("fast", count=9), slow, laps("quick", count=9)]))
    tracks = model.run(Plane(200 + 0j), lives=1, seconds=20, player="slow")
    assert np.median(np.abs(np.diff(places(tracks)))) * 20 < 130
