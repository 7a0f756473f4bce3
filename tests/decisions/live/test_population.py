import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.decisions.live.population import Population, _mean_outputs
from playprint.learning.network import Layer, Network


@given(seed=st.integers(0, 99), widths=st.lists(st.integers(1, 20), min_size=2, max_size=4))
def test_the_sparse_kernel_agrees_with_matrix_products(seed, widths):
    rng = np.random.default_rng(seed)

    def drawn(*shape):
        return rng.standard_normal(shape, dtype=np.float32)

    networks = tuple(
        Network(tuple(Layer(drawn(*widths[at : at + 2]), drawn(widths[at + 1])) for at in depths))
        for depths in [range(len(widths) - 1)] * 3
    )
    inputs = drawn(4, widths[0]) * (drawn(4, widths[0]) > 0)
    expected = np.mean([network.predict(inputs) for network in networks], axis=0)
    found = _mean_outputs(inputs, *Population(None, networks)._packed)
    assert found == pytest.approx(expected, abs=1e-3)
