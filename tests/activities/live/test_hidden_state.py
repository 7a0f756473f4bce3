import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from playprint.activities.live.hidden_state import gaussian_smoothed


@pytest.mark.parametrize("steps", [1, 3, 50])
@pytest.mark.parametrize("deviation", [1.0, 2.5])
def test_smoothing_agrees_with_scipy(steps, deviation):
    rows = np.random.default_rng(0).random((steps, 4))
    expected = gaussian_filter1d(rows, deviation, axis=0, mode="nearest")
    np.testing.assert_allclose(gaussian_smoothed(rows, deviation), expected, rtol=1e-12)
