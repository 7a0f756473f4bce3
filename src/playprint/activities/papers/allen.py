"""Allen relations between intervals, and the qualitative sequence that lists them in order.

A relation is one integer that holds the first fluent, the second fluent and the relation's kind.
The first interval is the one that sorts first, so it never ends after the second.
"""

import math
from itertools import pairwise

import numpy as np

from playprint.activities.live.intervals import Intervals
from playprint.errors import InputError
from playprint.kernels import Bools, Ints

RELATIONS = ("before", "meets", "overlaps", "starts with", "during", "finishes with", "equals")
_BEFORE, _MEETS, _OVERLAPS, _STARTS_WITH, _DURING, _FINISHES_WITH, _EQUALS = range(len(RELATIONS))

# In ticks, as in the program of the paper's authors. It bounds the gap of `before`.
WINDOW = 5.0
# 160 MB of codes, and about 40 times the average of the paper's longest activity.
MAX_RELATIONS = 20_000_000

# Model files hold codes, so these widths are part of the file format.
_FLUENT_BITS = 20
_KIND_BITS = 3
MAX_FLUENTS = 1 << _FLUENT_BITS

# Relations sorted at a time: few enough that the sort keys stay in the processor's cache.
_BATCH = 1 << 15


def qualitative_sequence(intervals: Intervals, window: float = WINDOW) -> Ints:
    """The relations of all pairs whose second starts less than `window` after the first ends.

    They are ordered by the later end, the earlier start, the first one's end, the second one's
    start, and the fluents. A window of `math.inf` relates every pair.

    >>> codes = qualitative_sequence(Intervals.of([0, 1], start=[0, 1], end=[11, 20]))
    >>> [(int(a), RELATIONS[kind], int(b)) for a, kind, b in zip(*decode(codes))]
    [(0, 'overlaps', 1)]
    """
    partners = _partner_counts(intervals, window)
    offsets = np.r_[0, np.cumsum(partners)]
    if offsets[-1] > MAX_RELATIONS:
        raise InputError(
            f"an episode of {len(partners):,} intervals has {offsets[-1]:,} relations, and the "
            f"limit is {MAX_RELATIONS:,}; use shorter episodes or fewer fluents"
        )
    if ((intervals.fluent < 0) | (intervals.fluent >= MAX_FLUENTS)).any():
        raise InputError(f"the limit is {MAX_FLUENTS:,} different fluents; use fewer")

    fluents, fluent = np.unique(intervals.fluent, return_inverse=True)
    # Ranks compare as the times do, and several of them fit into one sort key.
    _, ranks = np.unique(np.r_[intervals.start, intervals.end], return_inverse=True)
    start, end = ranks.reshape(2, len(fluent))
    codes = np.empty(offsets[-1], dtype=np.int64)
    for low, high in pairwise(_batch_edges(offsets, end)):
        second = np.repeat(np.arange(low, high), partners[low:high])
        first = second + np.arange(offsets[low], offsets[high]) - offsets[second + 1]
        a, b = fluent[first], fluent[second]
        a_start, a_end, b_start, b_end = start[first], end[first], start[second], end[second]
        kind = _kinds(a_start, a_end, b_start, b_end)
        order = _order_by(b_end, np.minimum(a_start, b_start), a_end, b_start, a, b, kind)
        codes[offsets[low] : offsets[high]] = encode(fluents[a], kind, fluents[b])[order]
    return codes


def count_relations(intervals: Intervals, window: float = WINDOW) -> int:
    """The length of the qualitative sequence, without building it."""
    return int(_partner_counts(intervals, window).sum())


def encode(first: Ints, relation: Ints, second: Ints) -> Ints:
    """The codes of relations, given as two fluents and an index into `RELATIONS`."""
    return (first << _FLUENT_BITS | second) << _KIND_BITS | relation


def decode(codes: Ints) -> tuple[Ints, Ints, Ints]:
    """The first fluent, the index into `RELATIONS`, and the second fluent of each code."""
    pair = codes >> _KIND_BITS
    return pair >> _FLUENT_BITS, codes & ((1 << _KIND_BITS) - 1), pair & (MAX_FLUENTS - 1)


def is_relation(codes: Ints) -> Bools:
    """Which of these integers are codes of relations."""
    first, relation, _ = decode(codes)
    return (first >= 0) & (first < MAX_FLUENTS) & (relation < len(RELATIONS))


def mentions(codes: Ints, fluents: Bools) -> Bools:
    """Which relations have a marked fluent on either side."""
    first, _, second = decode(codes)
    return fluents[first] | fluents[second]


def _partner_counts(intervals: Intervals, window: float) -> Ints:
    """With how many earlier intervals each is related. As ends are sorted, they are the nearest."""
    if math.isnan(window) or window < 0:
        raise InputError(f"the window is {window}, not a number of ticks from 0 up")
    too_early = np.searchsorted(intervals.end, intervals.start - window, side="right")
    partners: Ints = np.maximum(np.arange(len(too_early)) - too_early, 0)
    return partners


def _batch_edges(offsets: Ints, end: Ints) -> Ints:
    """Cut the second intervals where their end changes, so that batches sort independently."""
    inside = np.searchsorted(offsets, np.arange(0, offsets[-1], _BATCH), side="right") - 1
    return np.unique(np.r_[np.searchsorted(end, end[inside]), len(end)])


def _kinds(a_start: Ints, a_end: Ints, b_start: Ints, b_end: Ints) -> Ints:
    # The first test that holds decides: an instant on an interval's edge starts or finishes with
    # that interval, and does not meet it.
    same_start, same_end = a_start == b_start, a_end == b_end
    tests = {
        _EQUALS: same_start & same_end,
        _FINISHES_WITH: same_end,
        _STARTS_WITH: same_start,
        _DURING: a_start > b_start,
        _MEETS: a_end == b_start,
        _BEFORE: a_end < b_start,
    }
    return np.select(list(tests.values()), list(tests), _OVERLAPS)


def _order_by(*keys: Ints) -> Ints:
    """The order by the first key, then the second, and so on. Keys share words to save sorts."""
    words = [np.zeros_like(keys[0])]
    values = 1
    for key in keys:
        least = int(key.min())
        span = int(key.max()) - least + 1
        values *= span
        if values > np.iinfo(np.int64).max:
            words.append(np.zeros_like(key))
            values = span
        words[-1] *= span
        words[-1] += key - least
    return np.argsort(words[0]) if len(words) == 1 else np.lexsort(words[::-1])
