"""Aim, reaction and firing, and what gives a bot away."""

import numpy as np
import polars as pl
import pytest
from bot_cases import deathmatch, fighter

import playprint as pp
from playprint.games.maze_arena import Deathmatch, simulate_deathmatch


def gunner(player, *, error, delay, game="range"):
    """Sees a target for 2 s in every 4, aims `error` degrees off, and fires from `delay` on."""
    t = np.arange(1200) / 20
    seen = t % 4 >= 2
    own = {"player": player, "x": 10 * t, "y": 0.0, "yaw": float(error), "npc": False}
    own |= {"sees": np.where(seen, "target", ""), "action_fire": t % 4 >= 2 + delay - 1e-9}
    target = {"player": "target", "x": 10 * t + 500, "y": 0.0, "yaw": 180.0, "npc": True}
    sides = (
        pl.DataFrame({"t": t, "game": game, "episode": game, **each}) for each in (own, target)
    )
    return pl.concat(sides, how="diagonal")


def test_the_measures_are_those_that_were_put_in():
    people = pl.concat([gunner(name, error=5, delay=0.5, game=name) for name in ("ann", "bob")])
    found = pp.evaluate_bots(gunner("bot", error=1, delay=0.1), people)
    bot, _, others = found.fights.rows(named=True)
    assert found.heeds_walls
    assert (bot["aim_error"], bot["reaction"], bot["burst"]) == pytest.approx((1, 0.1, 1.9))
    assert (others["aim_error"], others["reaction"]) == pytest.approx((5, 0.5))
    assert (others["fire_in_view"], others["fire_otherwise"]) == pytest.approx((0.75, 0), abs=0.01)
    said = dict(found.tells.select("measure", "sentence").rows())
    assert said["aim_error"] == (
        "It aims more accurately than people do: "
        "1.0 degrees off on average when firing, against 5.0."
    )
    assert "fires sooner" in said["reaction"]


def test_nothing_gives_away_a_person_among_the_same_people():
    later = deathmatch().with_columns(game=pl.lit("again"), episode="again-" + pl.col("episode"))
    assert pp.evaluate_bots(later, deathmatch()).tells.is_empty()


def test_a_bot_that_fires_at_nothing_is_given_away():
    careless = simulate_deathmatch(seconds=60, seed=5).with_columns(action_fire=1)
    tells = pp.evaluate_bots(careless, deathmatch()).tells
    assert "fires more with nobody in view than people do: 100%" in tells["sentence"][0]


def test_the_opponents_of_one_side_may_be_in_the_other():
    is_bot = pl.col("player") == "p01"
    found = pp.evaluate_bots(deathmatch().filter(is_bot).drop("sees"), deathmatch().filter(~is_bot))
    assert not found.heeds_walls
    assert found.fights["seconds_in_view"].min() > 10


def test_a_run_with_opponents_is_measured_without_them():
    tracks = fighter().run(Deathmatch(), lives=3, seconds=10, player="p01")
    found = pp.evaluate_bots(tracks, deathmatch())
    assert set(tracks["player"]) == {"bot-p01", "p02", "p03"}
    assert set(found.styles["bot"]) == {"bot-p01"}
    assert found.styles["fighting"].is_between(0, 1).all()
    assert found.fights["fire_in_view"][0] > 3 * found.fights["fire_otherwise"][0]


def test_a_bot_that_was_alone_has_no_fights_to_measure():
    found = pp.evaluate_bots(fighter().run(lives=1, seconds=5), deathmatch())
    assert found.fights.is_empty()
    assert "fighting" not in found.styles


def test_the_bots_of_a_quakeworld_server_are_told_from_its_people(real_data):
    tracks = pl.read_parquet(real_data / "combat" / "quakeworld.parquet").filter(map="frobodm2")
    tracks = tracks.with_columns(game="map").rename({"side": "team"})
    found = pp.evaluate_bots(tracks.filter("bot"), tracks.filter(~pl.col("bot")))
    assert found.scores["auc"][0] > max(found.scores["auc"][1], 0.85)
    assert len(found.tells)
