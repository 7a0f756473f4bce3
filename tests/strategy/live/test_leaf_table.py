"""The kernels of the default method, against plain versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.strategy.live.leaf_table import LeafTable

TREES, LEAVES, CANDIDATES, DECISIONS = 3, 2, 3, 40
PRIOR = 3.0


def _past(seed):
    """Decisions with their leaves, candidates and values. Each leaf has several."""
    rng = np.random.default_rng(seed)
    leaves = np.column_stack([rng.permutation(DECISIONS) % LEAVES for _ in range(TREES)])
    leaves = (leaves + LEAVES * np.arange(TREES)).astype(np.int32)
    return leaves, rng.integers(-1, CANDIDATES, DECISIONS), rng.random(DECISIONS)


def _table(leaves, candidate, values):
    table = LeafTable(TREES * LEAVES, CANDIDATES, leaves, candidate, PRIOR)
    return table, table.sums(values)


def _queries(leaves):
    return np.ascontiguousarray(leaves[:, None].repeat(CANDIDATES, axis=1))


def _plain(own, option, leaves, candidate, values):
    means = []
    for near in (leaves == own).T:
        alike = near & (candidate == option)
        means.append((values[alike].sum() + PRIOR * values[near].mean()) / (alike.sum() + PRIOR))
    return np.mean(means)


@given(st.integers(0, 2**32 - 1))
def test_a_decision_is_left_out_of_its_own_estimate(seed):
    past = _past(seed)
    table, sums = _table(*past)
    found = table.q_values(sums, _queries(past[0]), 0.5, past)
    others = [each[1:] for each in past]
    wanted = [_plain(past[0][0], option, *others) for option in range(CANDIDATES)]
    assert found[0] == pytest.approx(wanted, abs=1e-3)


@given(st.integers(0, 2**32 - 1))
def test_an_estimate_is_the_mean_of_the_values_weighted_by_their_influence(seed):
    leaves, _, values = past = _past(seed)
    (table, sums), queries = _table(*past), _queries(leaves[:1])
    found = table.q_values(sums, queries, 0.5)
    weights = table.influence(queries, np.ones(1), 1)
    assert weights.sum() == pytest.approx(1)
    assert found[0, 1] == pytest.approx(weights @ values, abs=1e-3)
    assert found[0, 1] == pytest.approx(_plain(leaves[0], 1, *past), abs=1e-3)
