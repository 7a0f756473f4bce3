import copy
import dataclasses

import numpy as np
import pytest
from playthings import arc, arcs, bow_of, way

import playprint as pp
from playprint.trajectories.live.change_points import ChangeSettings
from playprint.trajectories.live.coefficients import COEFFICIENTS, DURATION, WAVES
from playprint.trajectories.live.kalman import FilterSettings, KalmanState, Prior

PRIOR = Prior(np.array([0.3, 0.01, 0.01]), 0.0003, 0.05, FilterSettings(), ChangeSettings())


@pytest.fixture(scope="module")
def fitted():
    return pp.TrajectoryModel().fit(arcs(each=200))


@pytest.fixture
def model(fitted):
    return copy.deepcopy(fitted)


def teach(model, player, bows, same_place=False, seconds=0.5):
    rng = np.random.default_rng(len(bows))
    for bow in bows:
        ends = ((300, 500), (700, 500)) if same_place else way(rng)
        model.learn_one(player=player, points=arc(bow, *ends, rng, seconds=seconds))


def seconds_of(model, player):
    return model.predict_one(player=player, start=(300, 500), goal=(700, 500))[-1, 0]


def noisy_strokes(count, deviation):
    """The design, ends and offsets of a player whose bow and duration vary at random."""
    rng, offsets = np.random.default_rng(0), np.zeros((count, COEFFICIENTS))
    offsets[:, [WAVES, DURATION]] = rng.normal([0.1, 0], [deviation, 0.5], (count, 2))
    design = np.column_stack([np.ones(count), rng.normal(size=(count, 2))])
    return design, rng.uniform(0, 1000, (count, 4)), offsets


@pytest.mark.parametrize("same_place", [False, True])
@pytest.mark.parametrize("player", ["new", "left"])
@pytest.mark.parametrize("history", [12, 60])
@pytest.mark.parametrize("bow", [0.1, -0.35])
def test_eight_arcs_the_other_way_turn_guesses_and_samples(model, bow, history, player, same_place):
    teach(model, player, [bow] * history + [-bow] * 8, same_place)
    assert bow_of(model, player) == pytest.approx(-bow, rel=0.4)
    samples = np.array([bow_of(model, player, sample=True, seed=seed) for seed in range(40)])
    assert samples.mean() == pytest.approx(-bow, rel=0.4)
    assert (samples * bow < 0).all()


@pytest.mark.parametrize("wild", [[-0.2], [-0.2, -0.2], [-3.0, -3.0], [-1, -0.3, -2, -0.1, -3]])
def test_wild_strokes_leave_a_habit_as_it_is(model, wild):
    teach(model, "left", wild)
    assert bow_of(model, "left") == pytest.approx(0.2, abs=0.02)


def test_a_change_of_speed_is_followed_and_leaves_the_bow(model):
    teach(model, "left", [0.2] * 8, seconds=2.0)
    assert seconds_of(model, "left") == pytest.approx(2.0, rel=0.1)
    assert bow_of(model, "left") == pytest.approx(0.2, abs=0.02)


def test_a_change_is_followed_across_saving_and_loading(model, tmp_path):
    teach(model, "left", [-0.2] * 4)
    model.save(tmp_path / "model")
    loaded = pp.load(tmp_path / "model")
    for each in (model, loaded):
        teach(each, "left", [-0.2] * 3)
    assert bow_of(loaded, "left") == bow_of(model, "left") == pytest.approx(-0.2, abs=0.04)


@pytest.mark.parametrize("deviation", [0.02, 0.2])
def test_the_error_on_a_steady_noisy_player_does_not_rise(deviation):
    design, ends, offsets = noisy_strokes(3000, deviation)

    def error(prior):
        state, total = KalmanState.initial(prior), 0
        for rows in np.arange(len(design))[:, None]:
            total += np.abs(offsets[rows] - state.offset(design[rows]))[0, [WAVES, DURATION]]
            state.learn(prior, design[rows], ends[rows], offsets[rows])
        return total

    assert (error(PRIOR) < 1.005 * error(dataclasses.replace(PRIOR, changes=None))).all()


def test_strokes_learned_together_give_the_profile_that_they_give_one_by_one():
    design, ends, offsets = noisy_strokes(60, 0.01)
    offsets[40:, WAVES] *= -1
    together, singly = KalmanState.initial(PRIOR), KalmanState.initial(PRIOR)
    together.learn(PRIOR, design, ends, offsets)
    for rows in np.arange(60)[:, None]:
        singly.learn(PRIOR, design[rows], ends[rows], offsets[rows])
    assert together.outdated == singly.outdated == 40
    np.testing.assert_allclose(together.weights, singly.weights)
    np.testing.assert_allclose(together.residuals, singly.residuals)
