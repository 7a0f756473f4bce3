import copy

import numpy as np
import playthings
import polars as pl
import pytest
from playthings import arc, arcs, bow_of, way
from safetensors.numpy import load_file

import playprint as pp
from playprint.games.space_navigator import simulate
from playprint.trajectories.live.coefficients import decode, encode
from playprint.trajectories.live.geometry import acd, to_path


@pytest.fixture(scope="module")
def fitted():
    return pp.TrajectoryModel().fit(arcs(each=200))


def teach(model, player, bow, strokes):
    rng = np.random.default_rng(1)
    for _ in range(strokes):
        model.learn_one(player=player, points=arc(bow, *way(rng), rng))
    return model


def test_a_smooth_path_survives_its_coefficients():
    path = to_path(arc(0.3, (0, 0), (5, 5), points=50))
    np.testing.assert_allclose(decode(encode(path, 50, 1e-4), 1e-4), path, atol=1e-9)


def test_a_newcomer_unlike_anyone_is_learned_within_twenty_strokes(fitted):
    assert bow_of(teach(copy.deepcopy(fitted), "new", 0.45, 20), "new") == pytest.approx(
        0.45, abs=0.06
    )


def test_a_changed_habit_is_followed(fitted):
    model = teach(copy.deepcopy(fitted), "left", -0.2, 8)
    assert bow_of(model, "left") == pytest.approx(-0.2, abs=0.04)


def test_one_wild_stroke_does_not_change_a_habit(fitted):
    model = teach(copy.deepcopy(fitted), "left", -3.0, 1)
    assert bow_of(model, "left") == pytest.approx(0.2, abs=0.02)


def test_a_model_of_straight_lines_can_still_learn_a_curve():
    lines = arcs({"ruler": 0.0}, each=600).with_columns(y=pl.lit(0.0), x=pl.col("t") * 100)
    model = teach(pp.TrajectoryModel().fit(lines), "new", 0.3, 36)
    assert bow_of(model, "new") == pytest.approx(0.3, abs=0.05)


def test_a_number_in_the_context_is_used():
    model = pp.TrajectoryModel().fit(arcs(each=150, wind=0.1))
    bows = [bow_of(model, "straight", context={"wind": wind}) for wind in (-1, None, 1)]
    assert bows == pytest.approx([-0.1, 0, 0.1], abs=0.03)


def test_a_category_in_the_context_is_used():
    strokes = arcs({"wet": 0.2, "dry": -0.2}, each=150).with_columns(
        road="player", player=pl.lit("p")
    )
    model = pp.TrajectoryModel().fit(strokes)
    bows = [bow_of(model, "p", context={"road": road}) for road in ("wet", "dry")]
    assert bows == pytest.approx([0.2, -0.2], abs=0.04)


@pytest.mark.parametrize("as_angle", [False, True])
def test_a_vector_or_an_angle_in_the_context_is_turned_with_the_chord(as_angle):
    strokes = arcs({"p": 0.0}, each=300, wind=0.1)
    dx, dy = ((pl.last(axis) - pl.first(axis)).over("stroke") for axis in "xy")
    facing = pl.arctan2(dy, dx) + pl.col("wind") / 3
    columns = {"yaw": facing.degrees()} if as_angle else {"vx": facing.cos(), "vy": facing.sin()}
    model = pp.TrajectoryModel().fit(strokes.with_columns(**columns).drop("wind"))
    context = {"yaw": 360 + 19} if as_angle else {"vx": np.cos(1 / 3), "vy": np.sin(1 / 3)}
    assert bow_of(model, "p", context=context) == pytest.approx(0.1, abs=0.03)


def test_simulated_players_reactions_to_objects_are_recovered():
    play = simulate(players=10, games=4)
    styles = pp.TrajectoryModel().fit(play.strokes, objects=play.objects).styles()
    habits = [play.habits[player] for player in styles["player"]]
    berths, reaches = zip(*((each.ship_berth, each.bonus_reach) for each in habits), strict=True)
    assert np.corrcoef(berths, styles["sidestep_ship"])[0, 1] > 0.5
    assert styles["sidestep_no_fly_zone"].min() > 0
    assert np.corrcoef(reaches, styles["sidestep_bonus"])[0, 1] < -0.7


def test_samples_vary_around_the_players_habit_as_their_strokes_do(fitted):
    bows = [bow_of(fitted, "right", sample=True, seed=seed) for seed in range(200)]
    assert np.mean(bows) == pytest.approx(-0.2, abs=0.01)
    assert np.std(bows) == pytest.approx(0.02, rel=0.4)


@pytest.mark.parametrize("method", ["auto", "clusters", "neighbours"])
def test_a_sample_is_never_a_copy_even_of_the_only_stroke(method):
    strokes = arcs({"p": 0.2}, each=1)
    model, real = (
        pp.TrajectoryModel(method=method).fit(strokes),
        strokes.select("t", "x", "y").to_numpy(),
    )
    question = {"player": "p", "start": real[0, 1:], "goal": real[-1, 1:], "sample": True}
    paths = np.array([to_path(model.predict_one(**question)) for _ in range(300)])
    assert acd(paths, to_path(np.array(real, order="C"))).min() > 1e-3
    assert (np.diff(paths[:, :, 0]) >= 0).all()


def test_real_players_are_imitated_and_identified(real_data):
    folder = real_data / "trajectories"
    evaluation = pp.evaluate_trajectories(
        folder / "shapematch_train.parquet",
        objects=folder / "shapematch_objects.parquet",
        methods="auto",
    )
    line, generic, own, wrong = evaluation.scores["acd"]
    assert own < 0.85 * generic < generic < min(line, wrong)
    assert evaluation.identification["accuracy"] > 0.8
    assert evaluation.sample_auc < 0.66
    first, last = evaluation.learning_curve.row(0), evaluation.learning_curve.row(-1)
    assert first[1] - last[1] > 0.75 * (first[1] - last[2])


def test_a_profile_stops_growing(fitted, tmp_path):
    model = teach(copy.deepcopy(fitted), "keen", 0.1, 2100)
    model.save(tmp_path / "before")
    teach(model, "keen", 0.1, 50)
    model.save(tmp_path / "after")
    assert (
        len({sum(a.nbytes for a in load_file(path).values()) for path in tmp_path.iterdir()}) == 1
    )
    assert playthings.bow_of(model, "keen") == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_the_habits_of_a_few_players_do_not_pass_for_effects_of_the_heading(seed):
    bows = {"a": 0.25, "b": -0.25, "c": 0.0, "d": 0.1, "e": -0.1}
    strokes = arcs(bows, each=34, seed=seed)
    scores = pp.evaluate_trajectories(strokes, test=arcs(bows, each=20, seed=9), methods="auto")
    # Noise alone gives 0.01.
    assert scores.scores.filter(method="auto", model_of="own")["acd"].item() < 0.018


def test_a_vector_that_keeps_to_one_axis_is_still_turned_with_the_chord():
    rng, frames = np.random.default_rng(0), []
    for stroke in range(200):
        points, gust = arc(0, *way(rng), rng), rng.normal()
        points[:, 1] += 40 * gust * np.sin(np.linspace(0, np.pi, len(points)))
        frame = pl.DataFrame(points, schema=["t", "x", "y"], orient="row")
        frames.append(frame.with_columns(player=0, stroke=stroke, wind_x=gust, wind_y=0.0))
    model, wind = pp.TrajectoryModel().fit(pl.concat(frames)), {"wind_x": 1, "wind_y": 0}
    for ends in ((300, 700), (700, 300)):
        path = model.predict_one(start=(500, ends[0]), goal=(500, ends[1]), context=wind)
        assert path[25, 1] == pytest.approx(540, abs=12)


def test_milliseconds_that_pass_for_seconds_draw_a_warning():
    with pytest.warns(pp.PlayprintWarning, match="s apart.*--time-unit"):
        pp.TrajectoryModel().fit(arcs(each=5).with_columns(pl.col("t") * 1000))
