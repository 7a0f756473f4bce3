import copy

import numpy as np
import pytest
import scenery

from playprint.core.library import lib, pointer
from playprint.errors import InputError
from playprint.trajectories.encoding.encoder import checked_points


@pytest.mark.parametrize("count", [1, 7, 8, 37, 96, 97, 400])
def test_values_with_ties_are_sorted_as_numpy_does(count):
    values = np.random.default_rng(count).integers(-9, 9, count) / 3
    expected = np.sort(values)
    lib.pp_path_sort(pointer(values), count, 1)
    assert values.tolist() == expected.tolist()


@pytest.mark.parametrize("shape", [(1, 1), (61, 29), (96, 64), (300, 55)])
@pytest.mark.parametrize("rectified", [False, True])
def test_sums_of_rows_are_a_matrix_product(shape, rectified):
    rng = np.random.default_rng(0)
    inputs, matrix, outputs = (rng.standard_normal(n, "f4") for n in (shape[0], shape, shape[1]))
    expected = outputs + (inputs.clip(0) if rectified else inputs) @ matrix
    add = lib.pp_accumulate_rectified_f32 if rectified else lib.pp_accumulate_f32
    add(pointer(inputs), pointer(matrix), *shape, pointer(outputs))
    np.testing.assert_allclose(outputs, expected, atol=1e-4)


def test_points_are_put_in_order_of_time_and_ties_keep_theirs():
    assert checked_points([(2, 0, 0), (1, 5, 0), (1, 3, 0)])[:, 1].tolist() == [5, 3, 0]


@pytest.mark.parametrize("things", [[], [("rock", 9, 2.5), ("coin", "1", 2), ("rock", 3, 4)]])
def test_a_list_of_objects_is_read_as_any_iterable_is(things):
    encoder = scenery.walkers()._fitted.encoder
    for some in (things, things[::2]):
        quick, slow = (encoder.situation(np.zeros(4), each, {}) for each in (some, iter(some)))
        np.testing.assert_array_equal(quick.objects, slow.objects, strict=True)


@pytest.mark.parametrize("x", [np.nan, np.inf, 1e15, 10**400, None, 1j])
def test_an_object_at_no_place_is_refused(x):
    with pytest.raises(InputError, match="an object is"):
        scenery.walkers().predict_one(start=(0, 0), goal=(9, 0), objects=[("rock", x, 0)])


def test_a_full_profile_keeps_just_its_latest_strokes():
    model, rng = copy.deepcopy(scenery.walkers()), np.random.default_rng(0)
    method, ends = model._fitted.method, []
    memory, kept = method.prior.settings.memory, method.sampling.own_strokes
    for _ in range(memory + 120):
        points, things = scenery.stroke(rng)
        model.learn_one(player="new", points=points, objects=things)
        ends.append(points[[0, -1], 1:].ravel())
        profile = model._fitted.method_profile("new")
        assert len(profile.kalman.residuals) == min(len(ends), memory)
        np.testing.assert_array_equal(profile.exemplars.ends[0], ends[-min(len(ends), kept)])
    np.testing.assert_allclose(profile.kalman.recent_ends, ends[-memory:], atol=1e-3)
    np.testing.assert_array_equal(profile.exemplars.ends, ends[-kept:])
    question = {"player": "new", "start": (300, 500), "goal": (700, 500), "seed": 1}
    for sample in (False, True):
        paths = [m.predict_one(**question, sample=sample) for m in (model, copy.deepcopy(model))]
        np.testing.assert_array_equal(*paths)
