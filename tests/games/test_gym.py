import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from hypothesis import given
from hypothesis import strategies as st

from playprint.bots.model import BotModel
from playprint.errors import InputError
from playprint.games.gym import GymWorld, record
from playprint.games.maze_arena import Arena
from playprint.tables import read_tracks

CART = {"state": ["x", None, "y", "spin"], "tick": 0.02}
PLANE = {"state": ["x", "y"], "tick": 0.1}
SPACES = [
    spaces.Discrete(3, start=-1),
    spaces.MultiDiscrete([[2, 3], [4, 5]], start=[[0, -1], [2, 0]]),
    spaces.MultiBinary(3),
    spaces.MultiBinary([2, 2]),
    spaces.Box(-0.1, 0.3, (2,)),
    spaces.Box(-1, 1, ()),
    spaces.Box(0, 255, (1, 2), dtype=np.uint8),
]


class Strict(gym.Env):
    """Takes only actions of its space."""

    observation_space = spaces.Box(0, 1, (2,))

    def __init__(self, action_space):
        self.action_space = action_space

    def reset(self, *, seed=None, options=None):
        return np.zeros(2), {}

    def step(self, action):
        assert self.action_space.contains(action)
        return np.zeros(2), 0.0, False, False, {}


def balance(observation):
    return int(observation[2] + 0.5 * observation[3] > 0)


def test_gymnasium_is_not_imported():
    code = "import sys, playprint.games.gym; sys.exit('gymnasium' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_states_are_the_environments_own_until_it_terminates():
    world, twin = GymWorld(gym.make("CartPole-v1"), **CART), gym.make("CartPole-v1")
    state, (seen, _), ticks, over = world.reset(5), twin.reset(seed=5), 0, False
    while True:
        assert state == {"t": ticks * 0.02, "x": seen[0], "y": seen[2], "spin": seen[3]}
        state = world.step({"action_0": 0.8, "vx": 3})
        if over:
            break
        seen, _, over, _, _ = twin.step(1)
        ticks += 1
    assert state is None
    assert world.step({"action_0": 1}) is None
    assert world.reset(5)["t"] == 0


def test_truncation_ends_a_life():
    tracks = record(gym.make("CartPole-v1", max_episode_steps=7), balance, lives=1, **CART)
    assert len(tracks) == 8


@pytest.mark.filterwarnings("ignore:.*the inputs cannot steer")
def test_only_actions_that_were_played_are_asked_for_and_logged():
    env, asked = gym.make("CartPole-v1", max_episode_steps=7), []
    tracks = record(env, lambda seen: asked.append(balance(seen)) or asked[-1], lives=1, **CART)
    assert tracks["action_0"].to_list() == [*asked, None]
    assert len(asked) == 7
    assert not read_tracks(tracks).notes
    world = GymWorld(env, **CART)
    by_hand = record(world, lambda _: {"action_0": 1}, lives=2)
    for each in (by_hand, BotModel().fit(tracks).run(world, lives=2)):
        assert each["action_0"].is_null().to_list() == ([False] * 7 + [True]) * 2


@pytest.mark.parametrize("space", SPACES, ids=str)
@given(values=st.lists(st.floats(-1e6, 1e6), min_size=4, max_size=4), seed=st.integers(0, 99))
def test_any_numbers_land_in_the_space_and_its_own_actions_come_back(space, values, seed):
    world = GymWorld(Strict(space), **PLANE)
    world.reset(seed)
    world.step({f"action_{index}": value for index, value in enumerate(values)})
    action = space.sample()
    assert np.array_equal(world.to_env(world.from_env(action)), action)


def test_a_policy_of_observations_is_recorded_as_tracks():
    tracks = record(gym.make("CartPole-v1"), balance, 3, 2, 0, player="ann", **CART)
    assert tracks.columns == ["player", "episode", "t", "x", "y", "spin", "action_0"]
    assert tracks["episode"].value_counts()["count"].to_list() == [100] * 3
    assert (tracks["action_0"] == (tracks["y"] + 0.5 * tracks["spin"] > 0)).all()
    assert not read_tracks(tracks).notes


def test_the_same_seed_gives_the_same_tracks_even_of_sampled_actions():
    env = gym.make("Pendulum-v1")
    first, again, other = (
        record(env, lambda _: env.action_space.sample(), 2, 1, s, state=["x", "y", None], tick=0.05)
        for s in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)


def test_the_recorded_input_is_the_clipped_one():
    env = gym.make("MountainCarContinuous-v0")
    bare = record(env, lambda _: [7.0], 1, 1, **PLANE)
    assert bare["action_0"].unique().to_list() == [1]
    assert record(GymWorld(env, **PLANE), lambda _: {"action_0": 7}, 1, 1).equals(bare)


def test_functions_may_make_the_state_and_the_action():
    world = GymWorld(
        gym.make("FrozenLake-v1", is_slippery=False),
        state=lambda square: {"x": square % 4, "y": square // 4},
        tick=1,
        to_env=lambda action: 2 if action["vx"] > 0 else 1,
    )
    tracks = record(world, lambda state: {"vx": 1 - state["x"]}, lives=1)
    assert tracks.select("x", "y").rows() == [(0, 0), (1, 0), (1, 1)]


def test_another_space_needs_a_function():
    env = Strict(spaces.Dict({"jump": spaces.Discrete(2)}))
    with pytest.raises(InputError, match="give to_env"):
        GymWorld(env, **PLANE)
    with pytest.raises(InputError, match="from_env"):
        record(env, lambda _: {"jump": 1}, **PLANE)
    tracks = record(
        env, lambda _: {"jump": 1}, 1, 1, from_env=lambda a: {"action_jump": a["jump"]}, **PLANE
    )
    assert tracks["action_jump"].to_list() == [1] * 10


def test_any_world_can_be_recorded():
    tracks = record(Arena(), lambda _: {"action_forward": 1, "vx": 0}, lives=2, seconds=1)
    assert tracks.columns[2:] == ["t", "x", "y", "yaw", "armor", "weapon", "action_forward"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"env": "CartPole-v1"}, "gymnasium.make"),
        ({"env": gym.make_vec("CartPole-v1", 2)}, "vector"),
        ({"env": gym.make("CartPole-v1"), "state": ["x", "y"]}, "observation has 4"),
        ({"state": "xy"}, "not a list"),
        ({"state": ["x", "y", "y", None]}, "twice"),
        ({"state": ["a", "b", "c", "d"]}, "x and y"),
        ({"state": lambda seen: seen}, "not a dict with x and y"),
        ({"state": lambda seen: {"x": seen, "y": 0}}, "x holds 4 values"),
        ({"tick": 0}, "tick is 0"),
        ({"to_env": 1}, "not a function"),
    ],
)
def test_a_bad_world_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        GymWorld(**{"env": gym.make("CartPole-v1"), **CART, **changes}).reset(0)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"action_0": 1}, "call reset"),
        ({"vx": 1}, "lacks action_0"),
        ({"action_0": np.nan}, "finite"),
        ({"action_0": "left"}, "finite"),
        (1, "not a dict"),
    ],
)
def test_a_bad_step_is_refused(action, message):
    with pytest.raises(InputError, match=message):
        GymWorld(gym.make("CartPole-v1"), **CART).step(action)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"world_or_env": None}, "neither a world"),
        ({"world_or_env": Arena()}, "for a bare environment"),
        ({"world_or_env": Arena(), "state": None, "tick": None, "policy": len}, "returned 6"),
        ({"tick": None}, "give state and tick"),
        ({"policy": 1}, "not a function"),
        ({"policy": lambda _: [0, 1]}, "for each of action_0"),
        ({"from_env": lambda push: {"push": push}}, "from_env returned"),
        ({"lives": 0}, "lives is 0"),
        ({"seconds": np.inf}, "seconds is inf"),
        ({"seed": -1}, "seed is -1"),
    ],
)
def test_a_bad_recording_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        record(**{"world_or_env": gym.make("CartPole-v1"), "policy": balance, **CART, **changes})
