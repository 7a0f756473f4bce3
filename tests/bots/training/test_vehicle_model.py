import numpy as np
import polars as pl
import pytest
from bot_cases import roamer, roaming

import playprint as pp

TICK, ROWS = 0.1, 900


def held(rng, values, ticks):
    return np.repeat(rng.choice(values, ROWS // ticks), ticks)


def driven(turn, speed=20.0, **inputs):
    """Tracks of a vehicle that turns by so many radians a second."""
    path = np.cumsum(speed * TICK * np.exp(1j * np.cumsum(turn * TICK)))
    path = np.r_[0, path[:-1]]
    pressed = {f"action_{name}": values for name, values in inputs.items()}
    return pl.DataFrame({"t": np.arange(ROWS) * TICK, "x": path.real, "y": path.imag, **pressed})


def vehicle_of(tracks):
    return pp.BotModel().fit(tracks)._state.input_model.vehicle


@pytest.mark.parametrize("exponent", [0, 1])
def test_the_steerings_gain_and_its_growth_with_speed_are_recovered(exponent):
    steer = held(np.random.default_rng(0), np.linspace(-1, 1, 9), 5)
    speed = 20 + 8 * np.sin(np.arange(ROWS) / 40)
    vehicle = vehicle_of(driven(steer * (speed / 20) ** exponent, speed, steer=steer))
    assert vehicle.exponent == exponent
    gain = (20 * TICK / vehicle.cruise) ** exponent
    assert vehicle.steering.effects[-1] * gain / TICK == pytest.approx(1, 0.05)


def test_a_left_and_a_right_key_are_one_control_and_are_tapped_for_a_gentle_turn():
    keys = held(np.random.default_rng(0), [0, 0, 0, 1, -1], 4)
    tracks = driven(keys, left=keys > 0, right=keys < 0, horn=np.arange(ROWS) % 50 < 5)
    model = pp.BotModel().fit(tracks)
    assert model.summary()["vehicle"]["steering"] == ["action_left", "action_right"]
    line = tracks["x"].to_numpy() + 1j * tracks["y"].to_numpy()
    bot, place, course = model.spawn(seed=0), 1j, 0.0
    for _ in range(100):
        action = bot.act({"x": place.real, "y": place.imag})
        course += (action["action_left"] - action["action_right"]) * TICK
        place += 20 * TICK * np.exp(1j * course)
    assert np.abs(line - place).min() < 2


def test_a_button_that_pulls_to_one_side_is_learned_as_a_drift():
    rng = np.random.default_rng(0)
    steer = held(rng, np.linspace(-1, 1, 9), 3)
    side = held(rng, [-1, 1], 30) * (np.arange(ROWS) % 30 >= 18)
    turn = np.where(side, 0.8 * side + 0.4 * steer, steer)
    drift = vehicle_of(driven(turn, steer=steer, handbrake=side != 0)).drift
    assert (drift.scale, drift.pull / TICK) == pytest.approx((0.4, 0.8), abs=0.05)


def test_a_brake_that_is_pressed_in_each_bend_of_an_oval_does_not_steer():
    bend = np.arange(ROWS) % 100 < 40
    speed = 20 + np.cumsum(np.where(bend, -0.15, 0.1))
    tracks = driven(0.5 * bend, speed, brake=bend)
    with pytest.warns(pp.PlayprintWarning, match="cannot steer"):
        assert vehicle_of(tracks.with_columns(yaw=pl.lit(1.0))) is None


def test_walkers_are_no_vehicles_though_the_mouse_turns_their_course():
    assert roamer().summary()["vehicle"] is None
    with pytest.warns(pp.PlayprintWarning, match="cannot steer"):
        assert vehicle_of(roaming().drop("yaw")) is None
