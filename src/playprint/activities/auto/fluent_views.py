"""Views of an episode's fluents: how they relate, when they hold, and how much."""

import math
from collections.abc import Sequence

import numpy as np

from playprint.activities.episodes import Episode, stretched
from playprint.kernels import Floats, Ints, Singles, kernel

BUCKETS = 4096  # Relations are hashed into so many counts, if there are more kinds of them.
RELATED_TICKS = 5.0  # as the paper's window
STEPS, MAX_COLUMNS = 16, 6000
AMOUNTS = 6


def fluent_widths(fluents: int) -> list[int]:
    steps = max(min(STEPS, MAX_COLUMNS // fluents), 2)
    return [min(7 * fluents * fluents, BUCKETS), steps * fluents, AMOUNTS * fluents]


def fluent_views(episodes: Sequence[Episode], fluents: int) -> list[Singles]:
    """The bag of Allen relations, the course in time, and the amounts of each fluent."""
    buckets, columns, _ = fluent_widths(fluents)
    steps = columns // fluents
    relations = np.zeros((len(episodes), buckets), dtype=np.float32)
    courses = np.empty((len(episodes), steps, fluents), dtype=np.float32)
    amounts = np.zeros((len(episodes), fluents, AMOUNTS), dtype=np.float32)
    for row, episode in enumerate(episodes):
        intervals = episode.discrete
        by_start = np.argsort(intervals.start, kind="stable")
        _count_relations(*intervals, by_start, fluents, relations[row])
        courses[row] = stretched(episode, intervals, fluents, steps)
        _measure(*intervals, episode.first, episode.last, amounts[row])
    np.sqrt(relations, out=relations)
    relations /= np.maximum(np.linalg.norm(relations, axis=1, keepdims=True), 1e-9)
    return [relations, courses.reshape(len(episodes), -1), amounts.reshape(len(episodes), -1)]


@kernel
def _count_relations(
    fluent: Ints, start: Floats, end: Floats, by_start: Ints, fluents: int, counts: Singles
) -> None:
    hashed = 7 * fluents * fluents > len(counts)
    for position in range(len(by_start)):
        one = by_start[position]
        for later in range(position + 1, len(by_start)):
            other = by_start[later]
            if start[other] - end[one] >= RELATED_TICKS:
                break
            # Among equal starts the order is by end, so `one` never starts after `other`.
            if start[other] == start[one]:
                relation = int(end[other] == end[one])
            elif start[other] >= end[one]:
                relation = 2 + int(start[other] == end[one])
            else:
                relation = 4 + int(end[other] >= end[one]) + int(end[other] > end[one])
            code = (fluent[one] * fluents + fluent[other]) * 7 + relation
            if hashed:
                code = (code * 2654435761 >> 13) % BUCKETS  # Knuth's multiplicative hash
            counts[code] += 1


@kernel
def _measure(
    fluent: Ints, start: Floats, end: Floats, first: float, last: float, out: Singles
) -> None:
    """For each fluent: its count, total and longest time, how early, how late, and its share."""
    for index in range(len(fluent)):
        row, length = out[fluent[index]], max(end[index] - start[index], 1.0)
        row[0] += 1
        row[1] += length
        row[2] = max(row[2], length)
        row[3] = max(row[3], (last - start[index]) / (last - first))
        row[4] = max(row[4], (end[index] - first) / (last - first))
    for row in out:
        row[5] = math.sqrt(row[1] / (last - first))
        for column in range(3):
            row[column] = math.log1p(row[column])
