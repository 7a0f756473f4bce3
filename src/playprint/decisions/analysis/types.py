"""Types of player, by k-means on how each departs from the population."""

from dataclasses import dataclass

import numpy as np

from playprint.decisions.analysis.traits import Comparison, Trait
from playprint.kernels import Floats, Ints
from playprint.learning.kmeans import k_means

MOST_TYPES = 6  # More are no summary.
PLAYERS_A_TYPE = 3  # at least, on average; fewer are individuals
MOST_AXES = 256  # the traits in which players differ most; the rest add noise
LEAST_SILHOUETTE = 0.25  # Below it, groups are commonly taken to be no real structure.
STARTS = 4  # of k-means


@dataclass(frozen=True)
class PlayerType:
    """`odds` are the mean of its members', and `centre` is that of their points."""

    centre: Floats
    odds: Floats
    traits: list[Trait]


def telling_axes(comparison: Comparison, odds: Floats) -> Ints:
    """The places among the flattened `departures` that make a player's point."""
    sizes = sum(comparison.departures(each) ** 2 for each in odds)
    return np.argsort(-np.ravel(sizes), kind="stable")[:MOST_AXES]


def find_types(
    comparison: Comparison, odds: Floats, points: Floats, decisions: Ints
) -> list[PlayerType]:
    """The best parted grouping whose types can be told apart in words, or else one type.

    Chance alone makes groups, so a trait must be one that a single typical member could show.
    """
    from sklearn.metrics import silhouette_score

    def described(members: Ints) -> PlayerType:
        mean = odds[members].mean(axis=0)
        traits = comparison.traits(mean, float(np.median(decisions[members])))
        return PlayerType(points[members].mean(axis=0), mean, traits)

    best, to_beat = [described(np.arange(len(points)))], LEAST_SILHOUETTE
    for count in range(2, min(MOST_TYPES, len(points) // PLAYERS_A_TYPE) + 1):
        centres, labels = k_means(points, count, 0, starts=STARTS)
        if len(centres) < count:
            break
        if (score := silhouette_score(points, labels)) > to_beat:
            types = [described(np.flatnonzero(labels == at)) for at in range(count)]
            gists = {frozenset((t.place, t.own > t.usual) for t in each.traits) for each in types}
            if len(gists) == count:
                best, to_beat = types, score
    return best
