import json
import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playprint.errors import InputError
from playprint.games.space_navigator import DIFFICULTIES, RULES, Game, Rules
from playprint.games.space_navigator.world import draw_world

SECOND = RULES.ticks_per_second
# Flies along a row that no planet touches.
EASTBOUND = (0, 360j, 1 + 0j, "red")


def outcome(events):
    return [(event.kind, event.points) for event in events]


def position(game, ship_id=1):
    ship = next(ship for ship in game.snapshot()["ships"] if ship["id"] == ship_id)
    return ship["x"], ship["y"]


def test_a_game_ends_after_five_minutes():
    game = Game()
    game.step(300 * SECOND - 1)
    assert not game.over
    game.step(1000)
    assert (game.over, game.t) == (True, 300)
    assert game.step() == []
    with pytest.raises(InputError, match="over"):
        game.draw(1, [(0, 0)])


@pytest.mark.parametrize(
    ("difficulty", "interval", "zones"),
    [("slow-open", 5, 2), ("slow-crowded", 5, 4), ("fast-open", 2, 2), ("fast-crowded", 2, 4)],
)
def test_difficulty_sets_the_rate_of_ships_from_the_edges_and_the_zones(
    difficulty, interval, zones
):
    game = Game(difficulty=difficulty)
    for ship_id in range(1, 21):
        x, y = position(game, ship_id)
        assert x in (0, 1280) or y in (0, 720)
        assert len(game.zones) == zones
        game.step(interval * SECOND - 1)
        assert ship_id + 1 not in game.ships
        game.step()


def test_zones_move_every_fifteen_seconds_and_cover_no_planet_or_zone():
    game = Game(difficulty="fast-crowded")
    for _ in range(19):
        zones = game.zones
        assert all(abs(a - b) > 2 * RULES.zone_radius for a, b in combinations(zones, 2))
        nearest = min(abs(zone - planet.place) for zone in zones for planet in RULES.planets)
        assert nearest > RULES.zone_radius + RULES.planet_radius
        game.step(15 * SECOND - 1)
        assert game.zones == zones
        game.step()
        assert game.zones != zones


def test_a_bonus_appears_every_ten_seconds():
    world = draw_world(RULES, DIFFICULTIES["slow-open"], seed=0)
    assert [tick / SECOND for tick in world.bonuses] == list(range(0, 300, 10))


def test_a_bonus_fades_after_thirty_seconds(scene):
    game = scene(bonuses={5: 600 + 100j})
    game.step(4 + 30 * SECOND)
    assert len(game.bonuses) == 1
    game.step()
    assert not game.bonuses


def test_a_ship_lands_on_its_own_planet_and_flies_over_others(scene):
    game = scene(EASTBOUND)
    game.draw(1, [(360, 550), (300, 200)])
    events = game.step(20 * SECOND)
    assert outcome(events) == [("landing", 100)]
    assert math.dist((events[0].x, events[0].y), (300, 200)) == pytest.approx(58, abs=RULES.stride)
    assert (game.score, game.ships) == (100, {})


def test_a_bonus_is_collected_once(scene):
    game = scene(EASTBOUND, (40, 360j, 1 + 0j, "red"), bonuses={0: 200 + 380j})
    assert outcome(game.step(10 * SECOND)) == [("bonus", 50)]


def test_a_collision_costs_each_ship_and_a_hundred_points_for_it(scene):
    game = scene(EASTBOUND, (1, 1280 + 390j, -1 + 0j, "red"))
    assert outcome(game.step(20 * SECOND)) == [("collision", -100)] * 2
    assert (game.score, game.ships) == (-200, {})


def test_ships_that_do_not_touch_pass(scene):
    game = scene(EASTBOUND, (1, 1280 + 397j, -1 + 0j, "red"))
    assert game.step(20 * SECOND) == []


def test_a_zone_costs_on_each_entry_and_for_each_second(scene):
    game = scene(EASTBOUND, zones={0: (200 + 360j, 600 + 360j)})
    crossing = [("zone_entry", -10), ("zone_second", -10), ("zone_second", -10)]
    events = game.step(15 * SECOND)
    assert outcome(events) == crossing * 2
    assert events[1].t - events[0].t == pytest.approx(1)


def test_a_zone_that_moves_onto_a_ship_is_entered(scene):
    game = scene(EASTBOUND, zones={40: (120 + 360j,)})
    assert [(event.kind, event.t) for event in game.step(50)] == [("zone_entry", 2)]


def test_a_ship_follows_the_whole_path_then_flies_straight_on_and_is_gone(scene):
    game = scene(EASTBOUND)
    game.draw(1, [(120, 360), (120, 420), (60, 420), (60, 480)])
    track = []
    for _ in range(7):
        game.step(SECOND)
        track.append(position(game))
    assert track == [(60, 360), (120, 360), (120, 420), (60, 420), (60, 480), (60, 540), (60, 600)]
    assert outcome(game.step(3 * SECOND)) == [("exit", 0)]
    assert not game.ships


def test_a_redraw_replaces_the_path(scene):
    game = scene(EASTBOUND)
    game.draw(1, [(600, 360)])
    game.step(SECOND)
    game.draw(1, [(60, 300), (60, 200)])
    game.step(2 * SECOND)
    assert position(game) == (60, 240)
    assert game.snapshot()["ships"][0]["path"] == [[60, 200]]


def test_a_tap_on_a_ship_keeps_its_heading(scene):
    game = scene(EASTBOUND)
    game.draw(1, [(0, 360), (0, 360)])
    game.step(SECOND)
    assert position(game) == (60, 360)


def test_a_path_that_strays_outside_is_held_at_the_edge(scene):
    game = scene(EASTBOUND)
    game.draw(1, [(-50, 300), (-50, 200), (300, 200)])
    assert outcome(game.step(10 * SECOND)) == [("landing", 100)]


def test_objects_are_everything_but_the_ship_itself(scene):
    game = scene(EASTBOUND, (1, 50j, 1 + 0j, "red"), bonuses={0: 500 + 9j}, zones={0: (700 + 8j,)})
    game.step()
    assert game.objects(1) == [("ship", 0, 50), ("bonus", 500, 9), ("no_fly_zone", 700, 8)]


@pytest.mark.parametrize(
    ("ship_id", "points", "message"),
    [
        (7, [(1, 2)], "ship 7 is not in the field"),
        ("1", [(1, 2)], "not a whole number"),
        (1, [], "shape"),
        (1, None, "shape"),
        (1, [(1, 2, 3)], "shape"),
        (1, [(1, 2), (3,)], "differ in length"),
        (1, [("1", "2")], "not a number"),
        (1, [(1, None)], "not a number"),
        (1, [(1, 2), (math.nan, 2)], "point 2 .* not finite"),
        (1, np.zeros((10_001, 2)), "at most 10,000"),
    ],
)
def test_a_bad_drawing_is_refused_and_changes_nothing(ship_id, points, message):
    game = Game()
    before = game.snapshot()
    with pytest.raises(InputError, match=message):
        game.draw(ship_id, points)
    assert game.snapshot() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"difficulty": "hard"}, "use one of slow-open"),
        ({"seed": -1}, "seed is -1"),
        ({"rules": Rules(zone_radius=300)}, "no room"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Game(**options)


def test_the_seed_decides_the_game():
    first, again, other = (Game(seed=seed).step(60 * SECOND) for seed in (1, 1, 2))
    assert first == again != other


points = st.tuples(st.floats(-100, 1400), st.floats(-100, 800))
moves = st.tuples(st.integers(0, 100), st.integers(0, 9), st.lists(points, min_size=1, max_size=5))
plays = st.tuples(
    st.fixed_dictionaries(
        {"difficulty": st.sampled_from(list(DIFFICULTIES)), "seed": st.integers(0, 999)}
    ),
    st.lists(moves, min_size=5, max_size=12),
)


def play(game, moves, step=Game.step):
    events = []
    for ticks, choice, path in moves:
        if ships := list(game.ships):
            game.draw(ships[choice % len(ships)], path)
        events += step(game, ticks)
    return events + step(game, 15 * SECOND)


def step_judging_every_ship_at_every_tick(game, ticks):
    events = []
    for _ in range(ticks):
        for ship in game.ships.values():
            ship.due = game.tick + 1
        events += game.step()
    return events


@settings(max_examples=25)
@given(plays)
def test_skipping_ticks_changes_nothing(case):
    options, moves = case
    fast, plain = Game(**options), Game(**options)
    assert play(fast, moves) == play(plain, moves, step_judging_every_ship_at_every_tick)
    assert fast.snapshot() == plain.snapshot()


@settings(max_examples=25)
@given(plays)
def test_the_score_is_the_sum_of_its_events_and_each_ship_ends_once(case):
    options, moves = case
    game = Game(**options)
    events = play(game, moves)
    assert game.score == sum(event.points for event in events)
    ended = [event.ship for event in events if event.kind in ("landing", "collision", "exit")]
    spawned = 1 + int(game.t / DIFFICULTIES[game.difficulty].ship_interval)
    assert sorted([*ended, *game.ships]) == list(range(1, spawned + 1))
    snapshot = game.snapshot()
    assert json.loads(json.dumps(snapshot, allow_nan=False)) == snapshot


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_what_appears_does_not_depend_on_the_play(difficulty):
    played, idle = Game(difficulty=difficulty), Game(difficulty=difficulty)
    for _ in range(6):
        for ship in played.ships.values():
            played.draw(ship.id, [(ship.planet.place.real, ship.planet.place.imag)])
        # A ship and a bonus appear together every ten seconds, and are last in the snapshot.
        played.step(10 * SECOND)
        idle.step(10 * SECOND)
        assert played.zones == idle.zones
        for kind in ("ships", "bonuses"):
            assert played.snapshot()[kind][-1] == idle.snapshot()[kind][-1]
    assert played.score != idle.score
