import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.trajectories.live import geometry

seeds, sizes = st.integers(0, 10**6), st.integers(2, 200)


def walk(seed, size):
    return np.random.default_rng(seed).uniform(0.1, 1, (size, 3)).cumsum(axis=0)


@given(seeds, sizes)
def test_resampling_maps_index_to_index_and_keeps_both_ends(seed, size):
    points = walk(seed, size)
    plain = [np.interp(np.linspace(0, size - 1, 50), range(size), column) for column in points.T]
    back = geometry.to_world(geometry.to_path(points), points[[0, -1], 1:].ravel())
    np.testing.assert_allclose(np.add(back, [points[0, 0], 0, 0]), np.transpose(plain), atol=1e-9)
    assert (back[[0, -1], 1:] == points[[0, -1], 1:]).all()


@given(seeds, sizes, st.floats(0, 7), st.floats(0.01, 100))
def test_a_path_does_not_depend_on_place_heading_or_scale(seed, size, angle, scale):
    points = walk(seed, size)
    places = (points[:, 1] + 1j * points[:, 2]) * scale * np.exp(1j * angle) + 40 - 9j
    moved = np.column_stack([points[:, 0] + 5, places.real, places.imag])
    np.testing.assert_allclose(geometry.to_path(moved), geometry.to_path(points), atol=1e-8)


def test_resampling_by_arc_length_removes_the_speed_profile():
    hasty = np.column_stack([np.linspace(0, 1, 50) ** 0.3, np.zeros(50)])
    assert geometry.acd(hasty, geometry.STRAIGHT) > 0.2
    assert geometry.acd(geometry.by_arc_length(hasty), geometry.STRAIGHT) == pytest.approx(0)


def test_smoothing_keeps_the_ends_and_the_times():
    points = np.array([[0, 0, 0], [1, 1, 3], [5, 2, 0.0]])
    assert geometry.smooth(points).tolist() == [[0, 0, 0], [1, 1, 1], [5, 2, 0]]
