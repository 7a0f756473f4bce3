"""The kernels of the default method, against plain versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.strategy.live import leaf_tables

TREES, LEAVES, CANDIDATES, DECISIONS = 3, 2, 3, 40
PRIOR = 3.0


def _past(seed):
    """Decisions with their leaves, candidates and values. Each leaf has several."""
    rng = np.random.default_rng(seed)
    leaves = np.column_stack([rng.permutation(DECISIONS) % LEAVES for _ in range(TREES)])
    leaves = (leaves + LEAVES * np.arange(TREES)).astype(np.int32)
    return leaves, rng.integers(-1, CANDIDATES, DECISIONS), rng.random(DECISIONS)


def _tables(leaves, candidate, values):
    tables = np.zeros((2, TREES * LEAVES, CANDIDATES + 1), dtype=np.float32)
    for table, each in zip(tables, (np.ones(len(values)), values), strict=True):
        leaf_tables.tally(table, leaves, candidate, each)
    return tables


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
    found = leaf_tables.estimate(*_tables(*past), _queries(past[0]), *past, 0.5, PRIOR)
    others = [each[1:] for each in past]
    wanted = [_plain(past[0][0], option, *others) for option in range(CANDIDATES)]
    assert found[0] == pytest.approx(wanted, abs=1e-3)


@given(st.integers(0, 2**32 - 1))
def test_an_estimate_is_the_mean_of_the_values_weighted_by_their_influence(seed):
    leaves, candidate, values = past = _past(seed)
    (counts, sums), queries = _tables(*past), _queries(leaves[:1])
    found = leaf_tables.estimate(counts, sums, queries, *(each[:0] for each in past), 0.5, PRIOR)
    weights = leaf_tables.influence(counts, queries, np.ones(1), 1, leaves, candidate, PRIOR)
    assert weights.sum() == pytest.approx(1)
    assert found[0, 1] == pytest.approx(weights @ values, abs=1e-3)
    assert found[0, 1] == pytest.approx(_plain(leaves[0], 1, *past), abs=1e-3)
