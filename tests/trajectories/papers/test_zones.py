import math

import numpy as np
import pytest

from playprint.trajectories.papers.zones import zone_state


@pytest.mark.parametrize(
    ("place", "zone", "distance"),
    [
        ((7, 6), 1, 0.5),
        ((8, 15), 2, 0.2),
        ((7, 24), 3, 0.5),
        ((13, 6), 4, 0.5),
        ((11, 12), 5, 0.1),
        ((14, 23), 6, 0.5),
    ],
)
def test_an_object_scores_in_its_zone_by_its_distance_from_the_chord(place, zone, distance):
    upward = np.array([10.0, 10, 10, 20])
    state = zone_state(upward, np.array([[1.0, *place]] * 2), 3, 0.8)
    expected = np.zeros(19)
    expected[6 + zone - 1], expected[18] = 2 * math.exp(-((0.8 * distance) ** 2)), 10
    np.testing.assert_allclose(state, expected)
