import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from playprint.decisions.live.habits import UNUSED, Contexts, Habits

WEIGHTS = np.array([1.0, 3.0])


def contexts(slots):
    columns = np.array([[0, UNUSED, UNUSED, UNUSED], [0, 1, UNUSED, UNUSED]])
    return Contexts(columns, np.array([1.0, 1.0]), np.array([1.0, 2.0]), WEIGHTS, slots)


@given(seed=st.integers(0, 99), values=st.integers(1, 40))
def test_a_growing_table_holds_what_a_dict_would(seed, values):
    rng, count, own = np.random.default_rng(seed), 200, contexts(2**14)
    codes = np.c_[np.tile([0, 1, 2], count), rng.integers(values, size=count).repeat(3)].astype(
        np.int32
    )
    odds, chosen = rng.dirichlet(np.ones(3), count), rng.integers(3, size=count)
    found = Habits.empty().replay(
        own, own.keys(codes), np.log(odds).ravel(), np.full(count, 3), chosen
    )
    sums, expected = {}, []
    for row, (action, value) in enumerate(codes.tolist()):
        share = odds.ravel()[row]
        for key, prior in (((action,), 1.0), ((action, value), 2.0)):
            before = sums.get(key, np.zeros(2))
            expected.append(before[0] / (before[1] + prior))
            sums[key] = before + np.array(
                [(chosen[row // 3] == action) - share, share * (1 - share)]
            )
    # A key may be crowded out now and then, even before the table is full.
    assert np.isclose(found, np.reshape(expected, (-1, 2)) @ WEIGHTS, atol=1e-4).mean() > 0.97


def test_a_full_table_keeps_what_is_best_known():
    own, habits, count = contexts(64), Habits.empty(), 2000
    codes = np.c_[np.tile([0, 1], count), np.arange(count).repeat(2)].astype(np.int32)
    keys, halves = own.keys(codes), np.full(2 * count, np.log(0.5))
    habits.replay(own, keys, halves, np.full(count, 2), np.zeros(count, dtype=np.int64))
    assert len(habits.keys) == 64
    assert habits.offsets(own, keys[:1])[0, 0] > 1.9


def test_contexts_over_the_same_columns_share_no_key():
    columns = np.array([[0, UNUSED, UNUSED, UNUSED]] * 32)
    own = Contexts(columns, np.ones(32), np.ones(32), np.ones(32), 64)
    keys = own.keys(np.arange(-1, 100, dtype=np.int32)[:, None])
    assert len(np.unique(keys)) == keys.size
