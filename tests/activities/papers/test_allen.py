import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.activities.live.intervals import Intervals
from playprint.activities.papers import allen
from playprint.activities.papers.allen import (
    RELATIONS,
    count_relations,
    decode,
    qualitative_sequence,
)
from playprint.errors import InputError


def spelled(codes):
    return [(a, RELATIONS[kind], b) for a, kind, b in zip(*decode(codes), strict=True)]


def plain_relation(a_start, a_end, b_start, b_end):
    if a_end == b_end:
        return "equals" if a_start == b_start else "finishes with"
    if a_start >= b_start:
        return "starts with" if a_start == b_start else "during"
    if a_end <= b_start:
        return "meets" if a_end == b_start else "before"
    return "overlaps"


def plain_sequence(intervals, window):
    found = []
    rows = zip(*(column.tolist() for column in intervals), strict=True)
    for (a, a_start, a_end), (b, b_start, b_end) in combinations(rows, 2):
        if b_start - a_end < window:
            kind = RELATIONS.index(plain_relation(a_start, a_end, b_start, b_end))
            found.append((b_end, min(a_start, b_start), a_end, b_start, a, b, kind))
    return [(a, RELATIONS[kind], b) for *_, a, b, kind in sorted(found)]


def test_the_papers_figure_1_gives_its_figure_3():
    a, b, c, d = range(4)
    approach = Intervals.of([a, b, c, d], [0, 1, 11, 20], [11, 20, 20, 21])
    assert spelled(qualitative_sequence(approach, math.inf)) == [
        (a, "overlaps", b),
        (a, "meets", c),
        (b, "finishes with", c),
        (a, "before", d),
        (b, "meets", d),
        (c, "meets", d),
    ]


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(-5, 15), st.integers(0, 8)), max_size=16),
    st.sampled_from([0, 0.5, 5, math.inf]),
)
def test_the_sweep_finds_what_trying_all_pairs_finds(rows, window):
    fluent, start, length = np.array(rows).reshape(-1, 3).T
    intervals = Intervals.of(fluent, start, start + length)
    expected = plain_sequence(intervals, window)
    assert spelled(qualitative_sequence(intervals, window)) == expected
    assert count_relations(intervals, window) == len(expected)


@pytest.mark.parametrize("batch", [1, 50, 1 << 15])
@pytest.mark.parametrize("decimals", [0, 6])
def test_a_long_recording_is_in_order_however_it_is_batched(monkeypatch, batch, decimals):
    monkeypatch.setattr(allen, "_BATCH", batch)
    rng = np.random.default_rng(0)
    start = rng.uniform(0, 2000, 800).round(decimals)
    end = start + rng.exponential(10, 800).round(decimals)
    intervals = Intervals.of(rng.integers(allen.MAX_FLUENTS, size=800), start, end)
    assert spelled(qualitative_sequence(intervals)) == plain_sequence(intervals, allen.WINDOW)


@pytest.mark.parametrize(
    ("instant", "expected"),
    [(0, "starts with"), (2, "during"), (4, "finishes with"), (5, "before")],
)
def test_an_instant_is_related_to_an_interval(instant, expected):
    codes = qualitative_sequence(Intervals.of([0, 1], [0, instant], [4, instant]))
    assert [kind for _, kind, _ in spelled(codes)] == [expected]


def test_too_many_relations_are_counted_but_refused():
    crowd = Intervals.of(np.arange(100_000), np.zeros(100_000), np.ones(100_000))
    assert count_relations(crowd) == math.comb(100_000, 2)
    with pytest.raises(InputError, match="4,999,950,000 relations, and the limit is 20,000,000"):
        qualitative_sequence(crowd)


def test_a_fluent_that_no_code_can_hold_is_refused():
    with pytest.raises(InputError, match="1,048,576 different fluents"):
        qualitative_sequence(Intervals.of([0, allen.MAX_FLUENTS], [0, 0], [1, 1]))


@pytest.mark.parametrize("window", [-1, math.nan])
def test_a_window_that_is_no_duration_is_refused(window):
    with pytest.raises(InputError, match="window"):
        qualitative_sequence(Intervals.of([0], [0], [1]), window)
