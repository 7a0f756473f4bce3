"""From the decisions that share a leaf with a situation, what each strategy is worth in it.

A table has a row for each leaf of a forest, a column for each candidate, and lastly their total.
"""

import numpy as np

from playprint.kernels import Floats, Indices, Ints, Singles, kernel

# A strategy's games in a leaf are filled up with this many of the leaf's mean.
_FILLING = 3.0


@kernel
def tally(table: Singles, leaves: Indices, candidate: Ints, values: Floats) -> None:
    """Add each decision's value. A strategy that is no candidate, -1, adds to the total alone."""
    for at in range(len(leaves)):
        for leaf in leaves[at]:
            table[leaf, -1] += values[at]
            if candidate[at] >= 0:
                table[leaf, candidate[at]] += values[at]


@kernel
def estimate(
    counts: Singles,
    sums: Singles,
    asked: Indices,
    own: Indices,
    candidate: Ints,
    values: Floats,
    usual: float,
) -> Floats:
    """The worth of each candidate in each situation, given the leaves `asked` for each.

    If the situations are tallied decisions, give their `own` leaves, candidates and values, and
    each is left out of its own estimate: its luck would otherwise be taken for skill.
    """
    found = np.zeros(asked.shape[:2])
    for at in range(len(asked)):
        for option in range(asked.shape[1]):
            for tree in range(asked.shape[2]):
                leaf = asked[at, option, tree]
                everyone, total = counts[leaf, -1] + 1e-3, sums[leaf, -1] + 1e-3 * usual
                alike, theirs = counts[leaf, option] + 0.0, sums[leaf, option] + 0.0
                if len(own) and own[at, tree] == leaf:
                    everyone, total = everyone - 1, total - values[at]
                    if candidate[at] == option:
                        alike, theirs = alike - 1, theirs - values[at]
                found[at, option] += (theirs + _FILLING * total / everyone) / (alike + _FILLING)
    found /= asked.shape[2]
    return found


@kernel
def support(counts: Singles, asked: Indices) -> Floats:
    """About how many games each estimate rests on."""
    found = np.zeros(asked.shape[:2])
    for at in range(len(asked)):
        for option in range(asked.shape[1]):
            for leaf in asked[at, option]:
                found[at, option] += counts[leaf, option]
    found /= asked.shape[2]
    return found


@kernel
def influence(
    counts: Singles, asked: Indices, weights: Floats, option: int, leaves: Indices, candidate: Ints
) -> Floats:
    """How much each decision counts in the weighted sum of one candidate's estimates."""
    on_leaf = np.zeros(len(counts))
    for at in range(len(asked)):
        for leaf in asked[at, option]:
            on_leaf[leaf] += weights[at] / asked.shape[2]
    found = np.zeros(len(leaves))
    for at in range(len(leaves)):
        for leaf in leaves[at]:
            share = (candidate[at] == option) + _FILLING / counts[leaf, -1]
            found[at] += on_leaf[leaf] * share / (counts[leaf, option] + _FILLING)
    return found
