import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.activities.papers.alignment import (
    MAX_SCORE,
    TRACED_PAIRS,
    Occurrences,
    align,
    best_score,
)


@st.composite
def problems(draw):
    value = st.integers(0, draw(st.integers(0, 6)))
    rows = draw(st.lists(st.tuples(value, st.integers(1, 9)), max_size=25))
    values, gains = np.array(rows, dtype=np.int64).reshape(-1, 2).T
    return values, gains, np.array(draw(st.lists(value, max_size=25)), dtype=np.int64)


def plain_score(rows, gains, columns):
    table = np.zeros((len(rows) + 1, len(columns) + 1), dtype=np.int64)
    for row, column in np.ndindex(len(rows), len(columns)):
        matched = table[row, column] + gains[row] if rows[row] == columns[column] else 0
        table[row + 1, column + 1] = max(matched, table[row, column + 1], table[row + 1, column])
    return table[-1, -1]


def traced_score(rows, gains, columns, traced_pairs):
    matched_rows, matched_columns = align(rows, gains, columns, traced_pairs)
    assert np.array_equal(rows[matched_rows], columns[matched_columns])
    assert (np.diff([matched_rows, matched_columns]) > 0).all()
    return gains[matched_rows].sum()


@given(problems())
def test_the_sparse_score_is_that_of_the_plain_table(problem):
    rows, gains, columns = problem
    assert best_score(Occurrences.of(rows), gains, Occurrences.of(columns)) == plain_score(*problem)


@pytest.mark.parametrize("traced_pairs", [0, 10, TRACED_PAIRS])
@given(problems())
def test_the_traceback_reaches_the_best_score_in_any_memory(traced_pairs, problem):
    assert traced_score(*problem, traced_pairs) == plain_score(*problem)


def test_the_traceback_does_not_keep_every_matching_pair():
    rng = np.random.default_rng(0)
    rows, gains, columns = rng.integers(1, 3, (3, 2000))
    expected = best_score(Occurrences.of(rows), gains, Occurrences.of(columns))
    align(rows[:1], gains[:1], columns)  # Compiling takes memory too.
    tracemalloc.start()
    try:
        assert traced_score(rows, gains, columns, 10_000) == expected
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < (rows[:, None] == columns).sum() / 2


def test_the_heaviest_gains_allowed_are_traced_exactly():
    rows, gains = np.array([1, 2, 3]), np.array([MAX_SCORE - 3, 1, 2])
    assert traced_score(rows, gains, np.array([1, 3, 2]), TRACED_PAIRS) == MAX_SCORE - 1


@pytest.mark.parametrize("gains", [[1], [1, 0], [1, MAX_SCORE]])
def test_gains_that_a_kernel_cannot_use_are_refused(gains):
    with pytest.raises(ValueError, match="gains"):
        align(np.array([1, 2]), np.array(gains), np.array([1, 2]))
