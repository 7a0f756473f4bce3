import copy

import numpy as np
import playthings
import polars as pl
import pytest
import scenery
from scenery import gap

import playprint as pp
from playprint.trajectories.live.geometry import acd, to_path

ENDS = {"start": (300, 500), "goal": (700, 500)}
ROCK = [("rock", 430, 500)]


def paths(model, count, **question):
    return [model.predict_one(**question, sample=True, seed=seed) for seed in range(count)]


def test_each_player_passes_a_rock_that_is_dead_ahead_as_widely_as_they_do():
    gaps = {
        name: gap(scenery.walkers().predict_one(player=name, **ENDS, objects=ROCK), ROCK)
        for name in scenery.HABITS
    }
    assert gaps["reckless"] < 20 < gaps["close"] < 55 < gaps["careful"] < 95


def test_samples_pass_on_both_sides_and_seldom_hit():
    drawn = paths(scenery.walkers(), 200, player="careful", **ENDS, objects=ROCK)
    assert 0.25 < np.mean([path[16, 2] > 500 for path in drawn]) < 0.75
    assert np.mean([gap(path, ROCK) < 35 for path in drawn]) < 0.05


def test_only_the_greedy_player_goes_for_a_coin():
    coin = [("coin", 600, 545)]
    greedy, other = (
        gap(scenery.walkers().predict_one(player=name, **ENDS, objects=coin), coin)
        for name in ("greedy", "close")
    )
    assert greedy < 15 < 30 < other


def test_reactions_are_told_in_words_and_distances():
    found = scenery.walkers().reactions().rows_by_key(["player", "kind"], unique=True)
    assert found["careful", "rock"] == ("avoids", pytest.approx(70, rel=0.35))
    assert found["careful", "rock"][1] > found["close", "rock"][1]
    assert found["greedy", "coin"][0] in ("seeks", "follows")
    assert found["reckless", "rock"][0] == "ignores"


def test_a_kinds_name_means_nothing():
    tables = scenery.walks()
    swapped = tables["objects"].with_columns(
        pl.col("kind").replace({"rock": "coin", "coin": "rock"})
    )
    model = pp.TrajectoryModel().fit(tables["strokes"], objects=swapped)
    assert gap(model.predict_one(player="careful", **ENDS, objects=[("coin", 430, 500)]), ROCK) > 55


@pytest.mark.parametrize(("berth", "least", "most"), [(70, 45, 100), (0, 0, 20)])
def test_a_newcomer_is_learned_stroke_by_stroke(berth, least, most):
    model, rng = copy.deepcopy(scenery.walkers()), np.random.default_rng(3)
    for _ in range(30):
        points, objects = scenery.stroke(rng, berth)
        model.learn_one(player="new", points=points, objects=objects)
    assert least <= gap(model.predict_one(player="new", **ENDS, objects=ROCK), ROCK) < most


def test_a_kind_can_matter_in_one_context_only():
    rng = np.random.default_rng(0)
    drawn = (
        ("p", *scenery.stroke(rng, 0 if shield else 60), {"shield": shield})
        for shield in [True, False] * 200
    )
    model = pp.TrajectoryModel().fit(**scenery.tables(drawn))
    with_shield, without = (
        gap(model.predict_one(player="p", **ENDS, objects=ROCK, context={"shield": on}), ROCK)
        for on in (True, False)
    )
    assert with_shield < 20 < 45 < without
    assert model.reactions(context={"shield": False})["reaction"][1] == "avoids"


def test_an_object_is_passed_by_its_edge():
    rng, drawn = np.random.default_rng(0), []
    for radius in rng.uniform(10, 60, 300):
        points, (rock, _) = scenery.stroke(rng, radius + 15)
        drawn.append(("p", points, [(*rock, radius)], {}))
    model = pp.TrajectoryModel().fit(**scenery.tables(drawn))
    for radius in (10, 35, 70):
        path = model.predict_one(player="p", **ENDS, objects=[(*ROCK[0], radius)])
        assert radius < gap(path, ROCK) < radius + 45
    # One without a radius is of its kind's usual size.
    assert gap(model.predict_one(player="p", **ENDS, objects=ROCK), ROCK) > 35


def test_new_mazes_are_solved_within_the_field():
    model, rng = pp.TrajectoryModel().fit(**scenery.mazes()), np.random.default_rng(1)
    errors = []
    for _ in range(40):
        real, walls = scenery.maze(rng)
        question = {"player": "p0", "start": real[0, 1:], "goal": real[-1, 1:], "objects": walls}
        guess = model.predict_one(**question)
        for path in (guess, *paths(model, 2, **question)):
            assert gap(path, walls) > 0.45
            assert (np.diff(path[:, 0]) >= 0).all()
        assert (np.abs(guess[:, 1:] - 4.5) < 5.5).all()
        assert guess[-1, 0] == pytest.approx(real[-1, 0], rel=0.35)
        errors.append(acd(to_path(guess), to_path(real)))
    assert np.mean(errors) < 0.06


def test_objects_that_nobody_heeds_are_not_steered_by():
    strokes = playthings.arcs(each=100)
    model = pp.TrajectoryModel().fit(strokes, objects=playthings.objects_of(strokes))
    assert set(model.reactions()["reaction"]) == {"ignores"}


@pytest.mark.parametrize("size", [1e-6, 1.0, 1e9])
def test_any_scene_gets_a_finite_path_between_its_ends(size):
    rng = np.random.default_rng(0)
    for count in (1, 5, 60, 500):
        start, goal = rng.normal(500, 200 * size, (2, 2))
        rocks = [("rock", *place) for place in [start, goal, *rng.normal(500, 150, (count, 2))]]
        for sample in (False, True):
            question = {"start": start, "goal": goal, "objects": rocks, "sample": sample}
            path = scenery.walkers().predict_one(player="careful", **question)
            assert np.isfinite(path).all()
            assert path[[0, -1], 1:].tolist() == [start.tolist(), goal.tolist()]


@pytest.mark.filterwarnings("ignore::playprint.PlayprintWarning")
def test_real_people_are_followed_through_new_mazes(real_data):
    strokes, objects = (
        pl.read_parquet(real_data / "trajectories" / f"tartarus_{part}.parquet")
        for part in ("train", "objects")
    )
    number = pl.col("stroke").str.split("-").list.first().cast(int)
    model = pp.TrajectoryModel().fit(strokes.filter(number <= 4), objects=objects)
    walls = objects.rows_by_key(["player", "stroke"])
    for key, rows in strokes.filter(number == 5).group_by("player", "stroke"):
        ends = {"start": rows["x", "y"].row(0), "goal": rows["x", "y"].row(-1)}
        context = {"trial": rows["trial"][0]}
        path = model.predict_one(player=key[0], **ends, objects=walls[key], context=context)
        assert gap(path, walls[key]) > 0.45
