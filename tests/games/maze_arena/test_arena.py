import math
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.errors import InputError
from playprint.games.maze_arena import LEVELS, Arena
from playprint.games.maze_arena.body import RADIUS, TOP_SPEED, Body, Inputs
from playprint.games.maze_arena.layout import CELL, cell_at
from playprint.games.maze_arena.levels import LAYOUTS


def play(arena, actions, seed=0):
    states = [arena.reset(seed), *map(arena.step, actions)]
    return [state for state in states if state is not None]


def places(states):
    return np.array([complex(state["x"], state["y"]) for state in states])


def steps_from(layout, start):
    steps, queue = {cell_at(start): 0}, [cell_at(start)]
    for cell in queue:
        for neighbour in layout.neighbours(cell):
            if neighbour not in steps:
                steps[neighbour] = steps[cell] + 1
                queue.append(neighbour)
    return steps


@given(st.sampled_from(LEVELS), st.integers(0, 2**32), st.booleans())
def test_a_body_is_never_inside_a_wall_nor_too_fast(level, seed, by_inputs):
    random, arena, actions = Random(seed), Arena(level), []
    names = ("action_forward", "action_strafe", "action_turn") if by_inputs else ("vx", "vy")
    for _ in range(60):
        size = random.choice([1, 400, 1e300])
        actions += [{name: random.uniform(-size, size) for name in names}] * random.randint(1, 30)
    path = places(play(arena, actions, seed))
    left, bottom, right, top = np.array(arena.walls).T
    x, y = path.real[:, None], path.imag[:, None]
    clearance = np.hypot(x - x.clip(left, right), y - y.clip(bottom, top))
    assert clearance.min() >= RADIUS - 1e-6
    assert np.abs(np.diff(path)).max() <= 1.02 * TOP_SPEED * arena.tick


def test_a_body_gathers_speed_and_coasts_to_a_stop():
    body, speeds = Body(complex(1.5, 1.5) * CELL, yaw=0.0), []
    for forward in [1] * 20 + [0] * 20:
        body.advance(Inputs(forward, 0, 0), LAYOUTS["courtyard"])
        speeds.append(abs(body.velocity))
    assert speeds[0] < TOP_SPEED / 2 < speeds[20]
    assert speeds[19] == pytest.approx(TOP_SPEED, abs=1)
    assert speeds[-1] == 0


def test_a_body_slides_along_a_wall_without_catching_on_its_seams():
    body = Body(complex(1.5, 1.5) * CELL, yaw=315.0)
    for tick in range(60):
        body.advance(Inputs(1, 0, 0), LAYOUTS["courtyard"])
        if tick > 25:
            assert body.place.imag == pytest.approx(CELL + RADIUS)
            assert body.velocity == pytest.approx(TOP_SPEED / math.sqrt(2), abs=0.1)


def test_turns_are_anticlockwise_and_strafing_is_to_the_right():
    states = play(Arena(), [{"action_turn": 10}, {"action_strafe": 1}])
    assert states[1]["yaw"] == pytest.approx((states[0]["yaw"] + 10) % 360)
    moved = np.degrees(np.angle(np.diff(places(states))[-1]))
    assert (states[2]["yaw"] - moved) % 360 == pytest.approx(90)


def test_a_wished_motion_is_followed_as_far_as_inertia_allows():
    states = play(Arena(), [{"vx": 30, "vy": -40, "yaw_rate": 100}] * 3)
    assert np.diff(places(states)) * 20 == pytest.approx([30 - 40j] * 3)
    assert (states[-1]["yaw"] - states[0]["yaw"]) % 360 == pytest.approx(15)
    assert np.diff(places(play(Arena(), [{"vx": 300}]))) * 20 == pytest.approx([90])


def test_inputs_overrule_wishes():
    assert np.diff(places(play(Arena(), [{"vx": 300, "action_forward": 0}]))) == [0]


def test_a_life_ends_after_the_goal_and_the_next_begins_empty_handed():
    arena = Arena("extended-maze")
    first = state = arena.reset(0)
    corner = arena.starts[0].x + 4.5j * CELL
    junction = arena.items["weapon"].x + 4.5j * CELL
    for target in (corner, junction, complex(*arena.goal)):
        while abs(way := target - complex(state["x"], state["y"])) > arena.reach:
            state = arena.step({"vx": 3 * way.real, "vy": 3 * way.imag})
            assert state["t"] < 30
    assert (state["armor"], state["weapon"]) == (0, 1)
    assert arena.step({}) is None
    assert arena.step({}) is None
    assert arena.reset(0) == first


@pytest.mark.parametrize("level", LEVELS)
def test_all_of_a_level_can_be_reached(level):
    layout = LAYOUTS[level]
    assert steps_from(layout, layout.starts[0]).keys() == layout.floor


def test_the_weapon_is_nearer_to_every_start_than_the_armour():
    layout = LAYOUTS["extended-maze"]
    weapon, armor = layout.items["weapon"], layout.items["armor"]
    for start in layout.starts:
        steps = steps_from(layout, start)
        assert steps[cell_at(weapon)] < steps[cell_at(armor)]
        assert abs(weapon - start) < abs(armor - start)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"action_turn": math.nan}, "action_turn is nan"),
        ({"vx": "fast"}, "vx is 'fast'"),
        ({"vx": 1, "action_jump": 1}, "takes the inputs"),
        ({"forward": 1}, "takes the inputs"),
        ([1, 0, 0], "not a dict"),
    ],
)
def test_a_bad_action_is_refused(action, message):
    with pytest.raises(InputError, match=message):
        play(Arena(), [action])


def test_an_unknown_level_and_a_step_before_reset_are_refused():
    with pytest.raises(InputError, match="choose one of maze"):
        Arena("castle")
    with pytest.raises(InputError, match="call reset"):
        Arena().step({})
