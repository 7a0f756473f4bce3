import gymnasium as gym
import numpy as np
import polars as pl
import pytest
from bot_cases import METHODS, arrivals, keyed, laps, map_index
from hypothesis import given, settings
from hypothesis import strategies as st

import playprint as pp
from playprint.bots.live.inputs import nearest_inputs
from playprint.bots.training.input_model import find_buttons
from playprint.games.gym import GymWorld, record


def reaches(state):
    """By input: the forward, left, x, y and turn from its lowest level to its highest."""
    model, names = state.input_model, [each.column.name for each in state.encoder.inputs]
    changes = model.effects[model.bounds[1:] - 1] - model.effects[model.bounds[:-1]]
    return dict(zip(names, changes, strict=True))


@settings(max_examples=12)
@given(inertia=st.floats(0.3, 0.92), lag=st.sampled_from([0, 1]), power=st.integers(-7, 9))
def test_inertia_and_effects_are_recovered_at_either_lag_and_any_scale(inertia, lag, power):
    state = pp.BotModel().fit(keyed(inertia, lag=lag, unit=10.0**power))._state
    found = reaches(state)
    assert state.input_model.inertia == pytest.approx(inertia, abs=0.005)
    assert found["action_forward"][:4] / 10.0**power == pytest.approx([16, 0, 0, 0], abs=0.3)
    assert found["action_left"][:4] / 10.0**power == pytest.approx([0, 10, 0, 0], abs=0.3)
    assert np.degrees(found["action_turn"][4]) == pytest.approx(20, abs=0.1)
    assert [list(found)[at] for at in find_buttons(state.input_model)] == ["action_fire"]


def test_inputs_end_up_in_the_row_that_they_led_on_from():
    early, late = (pp.BotModel().fit(keyed(lag=lag))._state.maps[""] for lag in (0, 1))
    assert np.array_equal(early.recording.inputs[:-1], late.recording.inputs[:-1])


def test_dropped_ticks_do_not_hide_what_the_inputs_do():
    tracks = keyed().filter(np.random.default_rng(0).random(1500) < 0.7)
    assert pp.BotModel().fit(tracks)._state.input_model.inertia == pytest.approx(0.8, abs=0.005)


def test_the_chosen_levels_are_those_that_give_the_wanted_motion():
    state = pp.BotModel().fit(keyed())._state
    inputs, model = state.encoder.inputs, state.input_model
    idle = np.array([each.nearest_levels(np.zeros(1))[0] for each in inputs])
    turn, heading = np.radians(4), 1.0
    command = complex(8, -5) * np.exp(1j * (heading + turn))
    levels = nearest_inputs(
        model.effects, model.bounds, command, turn, heading, idle, idle, 9.0, 0.1
    )
    chosen = {each.column.name: each.levels[at] for each, at in zip(inputs, levels, strict=True)}
    assert chosen == {"action_fire": 0, "action_forward": 1, "action_left": -1, "action_turn": 4}


def test_a_lone_button_does_not_steer_and_is_pressed_where_people_pressed_it():
    with pytest.warns(pp.PlayprintWarning, match="cannot steer"):
        model = pp.BotModel().fit(laps().with_columns(action_fire=pl.col("x") > 0))
    tracks = model.run(lives=1, seconds=12)
    assert model.summary()["steers_by"] == "velocity"
    assert ((tracks["x"] > 0) == tracks["action_fire"]).mean() > 0.9


class Puck(gym.Env):
    """A body that slides along the map's axes, pushed by a stick or by one of four keys."""

    def __init__(self, action_space):
        self.action_space = action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.velocity = self.np_random.uniform(-3, 3, 2), np.zeros(2)
        return self.place, {}

    def step(self, action):
        push = action if np.ndim(action) else np.array([(1, 0), (0, 1), (-1, 0), (0, -1)][action])
        self.velocity = 0.7 * self.velocity + 0.1 * push
        self.place = np.clip(self.place + self.velocity, -5, 5)
        return self.place, 0.0, False, False, {}


def random_policy(world):
    """A policy that holds a random action for a few ticks."""
    rng, held = np.random.default_rng(0), {}

    def act(state):
        if not held or rng.random() < 0.2:
            held.update(world.from_env(world.env.action_space.sample()))
        return held

    return act


KEYS = ["east", "north", "west", "south"]
WORDS = {
    "to_env": lambda action: KEYS.index(action["action_key"]),
    "from_env": lambda action: {"action_key": KEYS[action]},
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("space", "options"),
    [(gym.spaces.Box(-1, 1, (2,)), {}), (gym.spaces.Discrete(4), WORDS)],
    ids=["stick", "keys as text"],
)
def test_inputs_along_the_maps_axes_steer_a_gymnasium_environment(method, space, options):
    world = GymWorld(Puck(space), state=["x", "y"], tick=0.05, **options)
    model = pp.BotModel(method=method).fit(record(world, random_policy(world), lives=5, seconds=15))
    assert model._state.input_model.inertia == pytest.approx(0.7, abs=0.02)
    assert not map_index(model).scales.follows_heading
    assert len(arrivals(model.run(world, goal={"x": 3, "y": -3}, lives=3, seconds=15))) == 3


@pytest.mark.parametrize("method", METHODS)
def test_a_bot_learns_to_walk_round_gymnasiums_cliff(method):
    def walker(cell):
        return 0 if cell == 36 else 2 if cell % 12 == 11 else 1

    name = max(name for name in gym.registry if name.startswith("CliffWalking-"))
    grid = {"state": lambda cell: {"x": cell % 12, "y": cell // 12}, "tick": 0.25}
    model = pp.BotModel(method=method).fit(record(gym.make(name), walker, lives=3, **grid))
    tracks = model.run(GymWorld(gym.make(name), **grid), goal={"x": 11, "y": 3}, lives=3)
    assert len(arrivals(tracks)) == 3
