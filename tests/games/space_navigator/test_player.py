from dataclasses import replace

import numpy as np
import pytest

from playprint.games.space_navigator import Game, Habits
from playprint.games.space_navigator.player import SimulatedPlayer

# Its straight way home is the row y = 520.
TO_YELLOW = (0, 520j, 1 + 0j, "yellow")
GOOD = Habits(ship_berth=60, zone_berth=110, bonus_reach=150, vigilance=1, hand_noise=2)


def play(habits, game):
    player = SimulatedPlayer(habits, game, np.random.default_rng(0))
    player.play()
    return player


def kinds(player):
    return [event.kind for event in player.events]


def offsets(player):
    return player.strokes[0].places.imag - 520


def test_a_player_without_habits_draws_straight_from_ship_to_planet(scene):
    stroke = play(Habits(), scene(TO_YELLOW)).strokes[0]
    assert stroke.places[[0, -1]] == pytest.approx([60 * stroke.t + 520j, 980 + 520j])
    assert stroke.places.imag == pytest.approx(520)


@pytest.mark.parametrize(("bow", "peak"), [(0.1, 0.3), (-0.15, 0.7)])
def test_a_stroke_bows_as_far_and_as_late_as_the_habit_says(scene, bow, peak):
    player = play(Habits(bow=bow, bow_peak=peak), scene(TO_YELLOW))
    widest = np.abs(offsets(player)).argmax()
    assert offsets(player)[widest] / 950 == pytest.approx(bow, abs=0.01)
    assert player.strokes[0].places.real[widest] / 980 == pytest.approx(peak, abs=0.05)


def test_an_s_curve_swings_to_both_sides(scene):
    swing = offsets(play(Habits(s_curve=0.06), scene(TO_YELLOW)))
    assert swing.max() > 40
    assert swing.min() < -40
    assert swing.argmax() < swing.argmin()


@pytest.mark.parametrize("peak", [0.3, 0.6])
def test_the_pointer_speeds_up_to_its_peak_and_slows_down(scene, peak):
    speeds = np.abs(np.diff(play(Habits(speed_peak=peak), scene(TO_YELLOW)).strokes[0].places))
    assert speeds.argmax() / len(speeds) == pytest.approx(peak, abs=0.1)
    assert max(speeds[0], speeds[-1]) < speeds.max() / 3


@pytest.mark.parametrize("side", [-1, 1])
def test_a_zone_is_passed_on_the_favourite_side(scene, side):
    zones = {0: (550 + 520j,)}
    assert "zone_entry" in kinds(play(Habits(), scene(TO_YELLOW, zones=zones)))
    player = play(Habits(zone_berth=110, side=side), scene(TO_YELLOW, zones=zones))
    assert kinds(player) == ["landing"]
    assert (side * offsets(player)).max() == pytest.approx(110, abs=5)


def test_a_zone_that_moves_onto_a_path_brings_a_redraw(scene):
    player = play(GOOD, scene(TO_YELLOW, zones={60: (600 + 520j,)}))
    assert [stroke.redraw for stroke in player.strokes] == [False, True]
    assert kinds(player) == ["landing"]


@pytest.mark.parametrize(("reach", "expected"), [(80, ["landing"]), (150, ["bonus", "landing"])])
def test_a_bonus_is_fetched_only_within_reach(scene, reach, expected):
    game = scene(TO_YELLOW, bonuses={0: 500 + 400j})
    assert kinds(play(Habits(bonus_reach=reach), game)) == expected


@pytest.mark.parametrize("berth", [50, 90])
def test_another_ship_is_given_its_berth(scene, berth):
    game = scene(TO_YELLOW, (1, 600 + 540j, -1j, "blue"))
    stroke = play(Habits(ship_berth=berth), game).strokes[0]
    [(_, x, y)] = stroke.objects
    assert np.abs(stroke.places - complex(x, y)).min() == pytest.approx(berth, rel=0.15)


def test_a_vigilant_player_redraws_to_avoid_a_collision(scene):
    head_on = (0, 200 + 535j, 1 + 0j, "yellow"), (1, 1280 + 505j, -1 + 0j, "green")
    assert kinds(play(Habits(), scene(*head_on))) == ["collision"] * 2
    player = play(Habits(vigilance=1), scene(*head_on))
    assert kinds(player) == ["landing"] * 2
    assert any(stroke.redraw for stroke in player.strokes)


def test_good_habits_beat_straight_lines_which_beat_doing_nothing():
    good, straight, idle = (Game(difficulty="fast-crowded") for _ in range(3))
    play(GOOD, good)
    play(Habits(), straight)
    idle.step(idle.last_tick)
    assert good.score > 1.2 * straight.score
    assert straight.score > 0 > idle.score


def test_habits_drift_with_practice_and_then_settle():
    habits = replace(GOOD, bow_drift=0.05, speed_drift=0.2)
    assert habits.after(0) == habits
    assert 0 < habits.after(4).bow < habits.after(16).bow < 0.05
    assert habits.after(1000).drawing_speed == pytest.approx(1.2 * habits.drawing_speed)
