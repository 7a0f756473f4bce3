from itertools import pairwise

import gymnasium as gym
import numpy as np
import polars as pl
import pytest
from bot_cases import INPUTS, METHODS, keyed, laps, roamer, roaming
from scipy.signal import lfilter

import playprint as pp
from playprint.games.gym import record
from playprint.games.maze_arena import Arena

# A shift is sought even in inputs that explain too little to steer by.
pytestmark = pytest.mark.filterwarnings(
    "error::playprint.PlayprintWarning", "ignore:.*the inputs cannot steer"
)


def sluggish(response, *, inertia=0.8, noise=0.0, hold=6, has_yaw=True, seed=0, rows=2400):
    """Random presses, each of which acts over several ticks, with the weights in `response`."""
    rng = np.random.default_rng(seed)
    held = np.cumsum(rng.random((3, rows)) < 1 / hold, axis=1)
    pressed = np.take_along_axis(rng.integers(-1, 2, (3, rows + 1)), held, axis=1)
    forward, left, turn = lfilter(response, [float(np.sum(response))], pressed)
    jolts = noise * rng.normal(size=(3, rows))
    yaw = np.cumsum(6 * (turn + jolts[2])) * has_yaw
    drive = 8 * (forward + jolts[0]) + 5j * (left + jolts[1])
    path = np.cumsum(lfilter([1 - inertia], [1, -inertia], drive * np.exp(1j * np.radians(yaw))))
    pose = {"x": path.real, "y": path.imag} | ({"yaw": yaw % 360} if has_yaw else {})
    inputs = dict(zip(("action_forward", "action_left", "action_turn"), pressed, strict=True))
    before = {name: np.r_[0, values[:-1]] for name, values in pose.items()}
    return pl.DataFrame({"t": np.arange(rows) / 20, **before, **inputs})


def shifted(tracks, ticks):
    return tracks.with_columns(INPUTS.shift(ticks).over("episode"))


def fit_out_of_step(tracks, method="auto", match="moved into step"):
    with pytest.warns(pp.PlayprintWarning, match=match):
        return pp.BotModel(method=method).fit(tracks)


def keys_of(model):
    """Forward and strafe in each recorded row, by value, as models number their levels apart."""
    inputs, columns = model._state.maps["courtyard"].recording.inputs, model._state.encoder.inputs
    return np.column_stack([columns[at].levels[inputs[:, at]] for at in (0, 1)])


def shift_of(model):
    return model.summary()["input_shift"]


@pytest.mark.parametrize(
    ("ticks", "words"),
    [
        (-40, r"40 ticks \(2 s\) before"),
        (-3, r"3 ticks \(0.15 s\) before"),
        (-1, r"1 tick \(0.05 s\) before"),
        (2, r"2 ticks \(0.1 s\) after"),
        (90, r"90 ticks \(4.5 s\) after"),
    ],
)
def test_a_shift_is_found_reported_and_undone_within_each_clip(ticks, words):
    model = fit_out_of_step(shifted(roaming(), ticks), match=words)
    assert shift_of(model) == ticks
    offsets = model._state.maps["courtyard"].recording.offsets
    logged = np.concatenate(
        [np.arange(first + max(-ticks, 0), end - max(ticks, 0)) for first, end in pairwise(offsets)]
    )
    keys = keys_of(model) == keys_of(roamer())
    assert keys[logged].all()
    assert np.delete(keys, logged, axis=0).mean() > 0.8


def test_logging_after_the_step_is_in_the_summary_and_in_the_file(tmp_path):
    pp.BotModel().fit(shifted(roaming(), 1)).save(tmp_path / "m.playprint")
    assert shift_of(pp.load(tmp_path / "m.playprint")) == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_bot_from_shifted_inputs_plays_as_one_from_aligned_inputs(method):
    models = fit_out_of_step(shifted(roaming(), -3), method), roamer(method)
    runs = (each.run(Arena("courtyard"), lives=6, seconds=10) for each in models)
    ours, aligned = (pp.evaluate_bots(each, roaming()).scores.row(0, named=True) for each in runs)
    assert ours["speed_ratio"] == pytest.approx(aligned["speed_ratio"], abs=0.1)
    assert ours["standing_still"] < aligned["standing_still"] + 0.05


@pytest.mark.parametrize("has_yaw", [True, False])
@pytest.mark.parametrize("noise", [0, 0.03])
@pytest.mark.parametrize(
    "response",
    [0.8 ** np.arange(30), [1] * 6, [1, 2, 3, 4, 5, 6], [1, 4, 10, 16, 19, 16, 10, 4, 1]],
    ids=["fading", "even", "rising", "bell"],
)
def test_an_input_that_acts_over_several_ticks_is_not_shifted(response, noise, has_yaw):
    assert shift_of(pp.BotModel().fit(sluggish(response, noise=noise, has_yaw=has_yaw))) == 0


def test_a_smoothed_input_is_shifted_to_where_it_begins_to_act():
    tracks = sluggish([1, 2, 3, 2, 1]).with_columns(INPUTS.shift(-7))
    assert shift_of(fit_out_of_step(tracks)) == -7


@pytest.mark.parametrize("inertia", [0, 0.5, 0.97])
def test_a_shift_is_told_from_any_inertia(inertia):
    assert shift_of(pp.BotModel().fit(keyed(inertia))) == 0
    assert shift_of(fit_out_of_step(keyed(inertia, lag=-1))) == -1


@pytest.mark.parametrize(
    ("name", "state", "policy"),
    [
        ("CartPole-v1", ["x", None, "y", None], lambda seen: int(seen[2] + 0.5 * seen[3] > 0)),
        ("MountainCar-v0", ["x", "y"], lambda seen: 2 * int(seen[1] >= 0)),
        ("Pendulum-v1", ["x", "y", None], lambda seen: [2 * np.sign(seen[2])]),
    ],
)
def test_gymnasium_recordings_are_in_step(name, state, policy):
    tracks = record(gym.make(name), policy, lives=5, seconds=5, state=state, tick=0.02)
    assert shift_of(pp.BotModel().fit(tracks)) == 0


@pytest.mark.parametrize("rows", [5, 30, 400])
def test_inputs_that_do_not_move_the_body_have_no_shift(rows):
    fire = np.random.default_rng(0).random(rows) < 0.3
    tracks = laps(count=4).head(rows).with_columns(action_fire=fire, action_idle=0)
    assert shift_of(pp.BotModel().fit(tracks)) == 0
