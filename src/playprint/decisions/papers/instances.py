"""The decisions of a fit as the paper's instances: their pruning, and the traits they show."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playprint.clustering.traits import TESTED_SHARE, cluster_traits
from playprint.decisions.papers.likelihoods import Likelihoods, Offers
from playprint.kernels import Bools, Floats, Ints

INSTANCES_PER_CLUSTER = 63_030 / 500  # in the paper
PRUNED_SHARE = 0.25  # of the state clusters, smallest first, as in the paper
# The paper prunes states that "an extremely small subset" of the players met, and gives no figure.
RARE_PLAYER_SHARE = 0.1
# It allows a least size for responses. A quarter of a few actions would take ones in daily use.
RARE_RESPONSE_SHARE = 0.01  # of the mean response's instances


class Instances(NamedTuple):
    """Each decision's state cluster and response. `players` has each one's stretch of them."""

    states: Ints
    responses: Ints
    players: Sequence[slice]
    shape: tuple[int, int]

    def of(self, part: slice) -> Offers:
        return Offers.of_one(self.states[part], self.responses[part])

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.states, minlength=self.shape[0])

    def survivors(self) -> Bools:
        """Prune rare responses, rare states, and states that few players have met."""
        taken, sizes = np.bincount(self.responses), self.sizes
        usual = (taken > 1) & (taken >= RARE_RESPONSE_SHARE * taken[taken > 0].mean())
        met = np.zeros(len(sizes), dtype=np.int64)
        for part in self.players:
            met[np.unique(self.states[part])] += 1
        common = met >= math.ceil(RARE_PLAYER_SHARE * len(self.players))
        smallest = np.argsort(sizes, kind="stable")[: int(PRUNED_SHARE * len(sizes))]
        # Where a game has few states, even the smallest clusters are no outliers.
        common[smallest[sizes[smallest] < INSTANCES_PER_CLUSTER]] = False
        kept: Bools = usual[self.responses] & common[self.states]
        return kept if kept.any() else ~kept

    def traits(self, generic: Floats) -> Bools:
        return cluster_traits(self.sizes, self.mapping_variance(), self.modelling_utility(generic))

    def mapping_variance(self) -> Floats:
        """The responses that a state cluster maps to in all, over those of the mean player."""
        clusters, columns = self.shape
        cells = self.states * columns + self.responses
        by_player = np.concatenate([np.unique(cells[part]) for part in self.players])
        in_all = np.bincount(np.unique(by_player) // columns, minlength=clusters)
        each = np.bincount(by_player // columns, minlength=clusters)
        return in_all * len(self.players) / np.maximum(each, 1)

    def modelling_utility(self, generic: Floats) -> Floats:
        """Wins over losses, by state cluster, of players' models (delta = 1) against generic.

        The model that gives more likelihood to the response taken is the closer one.
        """
        tally, increments = np.zeros((len(generic), 2)), np.ones(len(generic))
        for part in self.players:
            cut = part.stop - round(TESTED_SHARE * (part.stop - part.start))
            trained, tested = self.of(slice(part.start, cut)), self.of(slice(cut, part.stop))
            player = Likelihoods.generic()
            player.replay(generic, increments, trained, np.zeros_like(trained.states))
            lost = player.of(generic, tested) <= generic[tested.states, tested.responses]
            np.add.at(tally, (tested.states, lost.astype(np.int64)), 1)
        return tally[:, 0] / np.maximum(tally[:, 1], 1)
