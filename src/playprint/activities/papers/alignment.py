"""Exact alignment of a weighted sequence (the rows) with a plain one (the columns).

CAVE aligns by Needleman and Wunsch's table with free gaps and no substitutions, and that is a
heaviest common subsequence. Only cells whose row and column match can raise the score, so only
those are visited, with the best score up to each column in a Fenwick tree. For R matching pairs
and m columns this takes O(R log m).
"""

from typing import NamedTuple, Self

import numpy as np

from playprint.kernels import Indices, Ints, kernel

# A traceback keeps four bytes for each matching pair, so 64 MB. Larger problems are split.
_PAIR_BITS = 24
TRACED_PAIRS = (1 << _PAIR_BITS) - 1
# A score shares one signed word with the number of a pair.
MAX_SCORE = (1 << (63 - _PAIR_BITS)) - 1


class Occurrences(NamedTuple):
    """Where each distinct value of a sequence is: `positions[offsets[v] : offsets[v + 1]]`."""

    distinct: Ints
    offsets: Ints
    positions: Indices
    value_at: Indices

    @classmethod
    def of(cls, sequence: Ints) -> Self:
        values = np.asarray(sequence, dtype=np.int64)
        distinct, value_at, counts = np.unique(values, return_inverse=True, return_counts=True)
        # NumPy sorts 16-bit keys by radix, which is several times as fast.
        narrow = value_at.astype(np.min_scalar_type(len(distinct)))
        positions = np.argsort(narrow, kind="stable").astype(np.int32)
        return cls(distinct, np.r_[0, np.cumsum(counts)], positions, value_at.astype(np.int32))


def best_score(rows: Occurrences, gains: Ints, columns: Occurrences) -> int:
    """The greatest sum of `gains`, one for each row, over the rows of a common subsequence.

    >>> rows, columns = Occurrences.of(np.array([7, 8, 9])), Occurrences.of(np.array([9, 7, 8]))
    >>> best_score(rows, np.array([1, 1, 5]), columns)
    5
    """
    return int(_prefix_scores(rows, gains, columns)[-1])


def align(
    rows: Ints, gains: Ints, columns: Ints, traced_pairs: int = TRACED_PAIRS
) -> tuple[Ints, Ints]:
    """The matched rows and columns of a best alignment, both ascending. Gains must be positive.

    With more than `traced_pairs` matching pairs the problem is halved as in Hirschberg's
    algorithm, which bounds the memory and about doubles the time.

    >>> align(np.array([7, 8, 9]), np.array([1, 1, 1]), np.array([9, 7, 8]))
    (array([0, 1]), array([1, 2]))
    """
    if len(gains) and (gains.min() < 1 or gains.sum(dtype=np.float64) > MAX_SCORE):
        raise ValueError(f"gains must be positive, and add up to at most {MAX_SCORE:,}")
    index = Occurrences.of(columns)
    low, high = _matches(Occurrences.of(rows), gains, index)
    if len(rows) == 1:  # It cannot be halved, and its last match is as good as any.
        low = np.maximum(low, high - 1)
    offsets = np.r_[0, np.cumsum(high - low)]
    if offsets[-1] <= np.clip(traced_pairs, 1, TRACED_PAIRS):
        pairs = _trace(low, offsets, index.positions, _as_ints(gains))
        row = np.searchsorted(offsets, pairs, side="right") - 1
        return row, index.positions[low[row] + pairs - offsets[row]].astype(np.int64)

    del index, low, high, offsets  # Or every level of the recursion would hold its own.
    middle = len(rows) // 2
    cut = _best_cut(rows, gains, columns, middle)
    upper = align(rows[:middle], gains[:middle], columns[:cut], traced_pairs)
    lower = align(rows[middle:], gains[middle:], columns[cut:], traced_pairs)
    return np.r_[upper[0], lower[0] + middle], np.r_[upper[1], lower[1] + cut]


def _best_cut(rows: Ints, gains: Ints, columns: Ints, middle: int) -> int:
    """How many columns a best alignment gives to the rows before `middle`."""
    index = Occurrences.of
    upper = _prefix_scores(index(rows[:middle]), gains[:middle], index(columns))
    lower = _prefix_scores(index(rows[middle:][::-1]), gains[middle:][::-1], index(columns[::-1]))
    return int(np.argmax(upper + lower[::-1]))


def _prefix_scores(rows: Occurrences, gains: Ints, columns: Occurrences) -> Ints:
    """The last row of the full table: the best score with the first 0, 1, 2... columns."""
    low, high = _matches(rows, gains, columns)
    return np.maximum.accumulate(_sweep(low, high, columns.positions, _as_ints(gains)))


def _matches(rows: Occurrences, gains: Ints, columns: Occurrences) -> tuple[Ints, Ints]:
    """For each row, the range of `columns.positions` that it matches."""
    if gains.shape != rows.value_at.shape:
        raise ValueError(f"there are {len(gains)} gains for {len(rows.value_at)} rows")
    return _look_up(rows.distinct, rows.value_at, columns.distinct, columns.offsets)


def _as_ints(values: Ints) -> Ints:
    # Any other type or layout would compile the kernels again.
    return values if values.dtype == np.int64 and values.flags.carray else values.astype(np.int64)


@kernel
def _look_up(wanted: Ints, value_at: Indices, distinct: Ints, offsets: Ints) -> tuple[Ints, Ints]:
    ranges = np.zeros((len(wanted), 2), dtype=np.int64)
    at = 0
    for value in range(len(wanted)):
        while at < len(distinct) and distinct[at] < wanted[value]:
            at += 1
        if at < len(distinct) and distinct[at] == wanted[value]:
            ranges[value, 0], ranges[value, 1] = offsets[at], offsets[at + 1]
    low = np.empty(len(value_at), dtype=np.int64)
    high = np.empty(len(value_at), dtype=np.int64)
    for row in range(len(value_at)):
        low[row], high[row] = ranges[value_at[row], 0], ranges[value_at[row], 1]
    return low, high


@kernel
def _sweep(low: Ints, high: Ints, positions: Indices, gains: Ints) -> Ints:
    tree = np.zeros(len(positions) + 1, dtype=np.int64)
    for row in range(len(low)):
        # From right to left, so that no match builds on another of the same row.
        for match in range(high[row] - 1, low[row] - 1, -1):
            best = 0
            node = np.int64(positions[match])
            while node > 0:
                best = max(best, tree[node])
                node &= node - 1
            best += gains[row]
            node = positions[match] + 1
            # Each next node covers this one's columns too, so it is at least as high.
            while node < len(tree) and tree[node] < best:
                tree[node] = best
                node += node & -node
    return tree


@kernel
def _trace(low: Ints, offsets: Ints, positions: Indices, gains: Ints) -> Ints:
    """Like `_sweep`, but returns the matching pairs of a best alignment, numbered row by row.

    Below its score, a node holds the number of the pair that reached it, plus one. So one
    comparison carries both, and ties go to the later pair.
    """
    tree = np.zeros(len(positions) + 1, dtype=np.int64)
    previous = np.empty(offsets[-1], dtype=np.int32)
    overall = 0
    for row in range(len(low)):
        for pair in range(offsets[row + 1] - 1, offsets[row] - 1, -1):
            column = np.int64(positions[low[row] + pair - offsets[row]])
            best = 0
            node = column
            while node > 0:
                best = max(best, tree[node])
                node &= node - 1
            previous[pair] = (best & TRACED_PAIRS) - 1
            best = ((best >> _PAIR_BITS) + gains[row]) << _PAIR_BITS | (pair + 1)
            overall = max(overall, best)
            node = column + 1
            while node < len(tree) and tree[node] < best:
                tree[node] = best
                node += node & -node

    chain = np.empty(len(low), dtype=np.int64)
    first = len(chain)
    pair = (overall & TRACED_PAIRS) - 1
    while pair >= 0:
        first -= 1
        chain[first] = pair
        pair = previous[pair]
    return chain[first:]
