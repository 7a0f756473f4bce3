"""Q values as means over the past decisions that share a leaf with a situation.

A table has a row for each leaf of a forest, a column for each candidate, and lastly their total.
A candidate's mean in a leaf is shrunk towards the leaf's, which counts as `prior` games.
"""

import numpy as np

from playprint.kernels import Floats, Indices, Ints, Singles, kernel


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
    queries: Indices,
    own: Indices,
    candidate: Ints,
    values: Floats,
    default: float,
    prior: float,
) -> Floats:
    """The Q value of each candidate in each situation, given the leaves of each pair as `queries`.

    If the situations are tallied decisions, give their `own` leaves, candidates and values, and
    each is left out of its own estimate: its luck would otherwise be taken for skill.
    """
    found = np.zeros(queries.shape[:2])
    for at in range(len(queries)):
        for option in range(queries.shape[1]):
            for tree in range(queries.shape[2]):
                leaf = queries[at, option, tree]
                leaf_count, leaf_sum = counts[leaf, -1] + 1e-3, sums[leaf, -1] + 1e-3 * default
                count, option_sum = counts[leaf, option] + 0.0, sums[leaf, option] + 0.0
                if len(own) and own[at, tree] == leaf:
                    leaf_count, leaf_sum = leaf_count - 1, leaf_sum - values[at]
                    if candidate[at] == option:
                        count, option_sum = count - 1, option_sum - values[at]
                found[at, option] += (option_sum + prior * leaf_sum / leaf_count) / (count + prior)
    found /= queries.shape[2]
    return found


@kernel
def support(counts: Singles, queries: Indices) -> Floats:
    """About how many games each estimate rests on."""
    found = np.zeros(queries.shape[:2])
    for at in range(len(queries)):
        for option in range(queries.shape[1]):
            for leaf in queries[at, option]:
                found[at, option] += counts[leaf, option]
    found /= queries.shape[2]
    return found


@kernel
def influence(
    counts: Singles,
    queries: Indices,
    weights: Floats,
    option: int,
    leaves: Indices,
    candidate: Ints,
    prior: float,
) -> Floats:
    """How much each decision counts in the weighted sum of one candidate's estimates."""
    on_leaf = np.zeros(len(counts))
    for at in range(len(queries)):
        for leaf in queries[at, option]:
            on_leaf[leaf] += weights[at] / queries.shape[2]
    found = np.zeros(len(leaves))
    for at in range(len(leaves)):
        for leaf in leaves[at]:
            share = (candidate[at] == option) + prior / counts[leaf, -1]
            found[at] += on_leaf[leaf] * share / (counts[leaf, option] + prior)
    return found
