"""The `clusters` method: likelihoods from state clusters to responses, updated in play."""

from functools import cached_property
from typing import Self

import numpy as np

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.encoding.encoder import Encoder
from playprint.decisions.live.choice import Batch
from playprint.decisions.live.population import log_softmax
from playprint.decisions.papers.instances import INSTANCES_PER_CLUSTER, Instances
from playprint.decisions.papers.likelihoods import Likelihoods, Offers, generic_likelihoods
from playprint.decisions.papers.space import Space
from playprint.kernels import Bools, Floats, Ints
from playprint.progress import announce, counted
from playprint.storage.layout import Shape, expect, storable, stored

MOST_STATE_CLUSTERS = 500  # as in the paper
MOST_RESPONSES = 256  # The rarer actions share one more response with those never seen.
UPDATE_INCREMENT = 0.01  # the paper's q
# The paper's likelihoods may be zero. This is about one instance of a cluster, spread evenly.
FLOOR = 0.01


@storable(tag="clusters")
class ClustersMethod:
    """`generic` is the paper's P. Options that have features are clustered into `responses`;
    otherwise each action is a response.
    """

    states: Space = stored("states")
    responses: Space | None = stored("responses")
    generic: Floats = stored("generic", Shape("state_clusters", "responses"))
    traits: Bools = stored("traits", Shape("state_clusters", 3))

    @classmethod
    def fit(
        cls, encoder: Encoder, decisions: Decisions, seed: int
    ) -> tuple[Self, dict[str, Likelihoods]]:
        players = decisions.by_player()
        states, responses, instances = _cluster(encoder, decisions, np.random.default_rng(seed))
        kept = instances.survivors()
        generic = generic_likelihoods(
            instances.states[kept], instances.responses[kept], instances.shape
        )
        method = cls(states, responses, generic, instances.traits(generic))
        profiles = {}
        for player, part in counted("Learning the players", list(players.items())):
            profiles[player], own = Likelihoods.generic(), instances.of(part)
            profiles[player].replay(generic, method.increments, own, np.zeros_like(own.states))
        return method, profiles

    @cached_property
    def increments(self) -> Floats:
        """The paper's delta for each state cluster."""
        increments: Floats = UPDATE_INCREMENT * self.traits.sum(axis=1)
        return increments

    def predict(self, profile: Likelihoods | None, batch: Batch) -> Floats:
        """The log probability of each option, for a profile as it stands or the generic player."""
        own = profile or Likelihoods.generic()
        return _log_probabilities(own.of(self.generic, self._offers(batch)), batch)

    def learn(
        self, profile: Likelihoods | None, batch: Batch, chosen: Ints
    ) -> tuple[Likelihoods, Floats]:
        """Learn one player's decisions in order, in place. Also answers each, just beforehand."""
        own = profile or Likelihoods.generic()
        before = own.replay(self.generic, self.increments, self._offers(batch), chosen)
        return own, _log_probabilities(before, batch)

    def _offers(self, batch: Batch) -> Offers:
        if self.responses is None:
            responses = np.minimum(batch.offered, self.generic.shape[1] - 1)
        else:
            responses = self.responses.closest(batch.values, batch.places(batch.rows))
        return Offers(self.states.closest(batch.values, batch.rows), responses, batch.counts)

    def check(self) -> None:
        rows, columns = self.generic.shape
        expect(rows == self.states.clusters and columns, "likelihoods for each state cluster")
        expect(self.responses is None or self.responses.clusters == columns, "each response's")
        expect((self.generic >= 0).all(), "likelihoods of at least zero")


def _cluster(
    encoder: Encoder, decisions: Decisions, rng: np.random.Generator
) -> tuple[Space, Space | None, Instances]:
    batch, columns = decisions.batch, encoder.features
    own = [at for at, column in enumerate(columns) if column.name in encoder.per_option]
    shared = [at for at in range(len(columns)) if at not in own]
    count = min(max(round(len(decisions) / INSTANCES_PER_CLUSTER), 2), MOST_STATE_CLUSTERS)
    announce("Clustering states")
    states, responses = Space.fit(columns, shared, batch.values, batch.rows, count, rng), None
    if own:
        announce("Clustering responses")
        rows = batch.rows + decisions.chosen
        responses = Space.fit(columns, own, batch.values, rows, min(count, MOST_RESPONSES), rng)
        taken, width = responses.closest(batch.values, rows), responses.clusters
    else:
        named = min(len(encoder.actions), MOST_RESPONSES)
        taken, width = np.minimum(batch.actions[batch.starts + decisions.chosen], named), named + 1
    clustered = states.closest(batch.values, batch.rows)
    players = list(decisions.by_player().values())
    return states, responses, Instances(clustered, taken, players, (states.clusters, width))


def _log_probabilities(likelihoods: Floats, batch: Batch) -> Floats:
    floors = (FLOOR / batch.counts).repeat(batch.counts)
    return log_softmax(np.log(likelihoods + floors), batch.counts)
