import cmath
import math
from itertools import groupby
from random import Random

import pytest

from playprint.games.wubble_arena.arbiter import MEMORY, insistences
from playprint.games.wubble_arena.arena import Arena
from playprint.games.wubble_arena.bodies import Agent, Body, Temperament
from playprint.games.wubble_arena.goals import Command, Eat
from playprint.games.wubble_arena.inner_state import RESERVE, pass_time
from playprint.games.wubble_arena.senses import HEARING, SIGHT, SMELL, can_sense, sense

MIDDLE = 20 + 20j


def meeting(*bodies, **traits):
    """An agent in the middle that faces along x, among bodies without arbiters."""
    arena = Arena(Random(0))
    arbiter = arena.add_agent(Agent(position=MIDDLE, **traits))
    arena.bodies += bodies
    return arena, arbiter


def live(arena, ticks):
    """Run the arena, and return the states that its first agent went through."""
    states = []
    for _ in range(ticks):
        arena.advance(arena.think())
        goal = arena.arbiters[0].goal
        states.append(f"{goal.name}.{goal.state}")
    return [state for state, _ in groupby(states)]


@pytest.mark.parametrize(
    ("kind", "distance", "degrees", "speed", "sensed"),
    [
        ("ball", SIGHT - 0.1, 44, 0, True),
        ("ball", SIGHT - 0.1, -44, 0, True),
        ("ball", SIGHT - 0.1, 46, 0, False),
        ("ball", SIGHT + 0.1, 0, 0, False),
        ("ball", HEARING - 0.1, 180, 2, True),
        ("ball", HEARING - 0.1, 180, 0, False),
        ("ball", HEARING + 0.1, 180, 2, False),
        ("food", SMELL - 0.1, 180, 0, True),
        ("food", SMELL + 0.1, 180, 0, False),
    ],
)
def test_sight_is_a_cone_and_hearing_and_smell_are_circles(kind, distance, degrees, speed, sensed):
    position = cmath.rect(distance, math.pi + math.radians(degrees))
    body = Body(kind=kind, position=position, velocity=speed)
    assert can_sense(Agent(position=0j, heading=math.pi), body) == sensed


def test_only_the_nearest_of_a_kind_is_perceived():
    food = [Body(kind="food", position=position) for position in (5, 2, 4)]
    assert sense(Agent(position=0j), food)["food"].position == 2


@pytest.mark.parametrize("sprint", [False, True])
def test_sprinting_costs_energy_and_walking_does_not(sprint):
    arena, arbiter = meeting()
    arena.advance([Command(1, sprint=sprint)])
    assert (arbiter.agent.energy < 1) == sprint


def test_a_spent_agent_cannot_sprint():
    arena, arbiter = meeting(energy=0.0)
    arena.advance([Command(1, sprint=True)])
    assert not arbiter.agent.sprinting


def test_emotions_fade_to_neutral_and_rest_restores_only_the_reserve():
    agent = Agent(position=0j, energy=0.0, valence=-1.0, arousal=1.0)
    for _ in range(400):
        pass_time(agent)
    assert -0.01 < agent.valence < 0 < agent.arousal < 0.01
    assert agent.energy == RESERVE


def test_hunger_makes_food_more_insistent():
    known = sense(Agent(position=0j), [Body(kind="food", position=2)])
    hungry, fed = (
        insistences(Agent(position=0j, energy=energy), known)[Eat] for energy in (0.1, 1)
    )
    assert hungry > fed


def test_an_agent_alone_strolls_and_looks_around():
    arena, _ = meeting()
    assert live(arena, 150) == ["wander.stroll", "wander.look", "wander.stroll"]


def test_eating_uses_up_the_food_and_restores_energy_and_cheer():
    arena, arbiter = meeting(Body(kind="food", position=MIDDLE - 3), energy=RESERVE)
    assert live(arena, 60) == ["eat.approach", "eat.chew", "wander.stroll"]
    assert arena.bodies == [arbiter.agent]
    assert arbiter.agent.energy > RESERVE + 0.1
    assert arbiter.agent.valence > 0


def test_a_kick_sends_the_ball_away():
    ball = Body(kind="ball", position=MIDDLE + 5)
    arena, _ = meeting(ball)
    assert live(arena, 30)[:3] == ["kick.approach", "kick.run_up", "kick.watch"]
    assert abs(ball.position - (MIDDLE + 5)) > 3


def test_a_smaller_agent_is_chased_and_tagged():
    arena, _ = meeting(Agent(position=MIDDLE + 6, radius=0.3))
    assert live(arena, 40)[:2] == ["chase.charge", "chase.gloat"]


def test_a_larger_agent_is_fled_until_it_is_forgotten():
    arena, arbiter = meeting(Agent(position=MIDDLE + 4, radius=0.8))
    assert live(arena, MEMORY) == ["flee.bolt", "flee.retreat"]
    assert arbiter.agent.position.real < MIDDLE.real - 3
    assert arbiter.agent.valence < 0 < arbiter.agent.arousal
    assert "wander.stroll" in live(arena, 10)


@pytest.mark.parametrize("aggression", [0.0, 1.0])
def test_an_equal_is_fought_only_if_it_attacks_and_blows_hurt(aggression):
    arena, arbiter = meeting()
    temperament = Temperament(aggression=aggression)
    arena.add_agent(Agent(position=MIDDLE + 6, heading=math.pi, temperament=temperament))
    states = live(arena, 40)
    assert (states[1:4] == ["fight.ram", "fight.back_off", "fight.ram"]) == bool(aggression)
    assert (arbiter.agent.valence < 0 and arbiter.agent.energy < 1) == bool(aggression)


def test_a_collision_parts_both_agents_and_costs_them_energy():
    arena, arbiter = meeting(velocity=2)
    one = arbiter.agent
    other = arena.add_agent(Agent(position=MIDDLE + 1.1, heading=math.pi, velocity=-2)).agent
    arena.advance([Command(1), Command(-1)])
    assert abs(one.position - other.position) == pytest.approx(1)
    assert one.touching
    assert one.energy == other.energy < 1
