"""An activity's signature: the relations of its episodes, aligned, merged and counted."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from playprint.activities.papers.alignment import MAX_SCORE, Occurrences, align, best_score
from playprint.activities.papers.allen import decode, is_relation, mentions
from playprint.kernels import Bools, Floats, Ints, in_threads
from playprint.storage.layout import Shape, expect, storable, stored

# The paper's K and n (section 3).
PRUNE_EVERY = 10
PRUNED_WEIGHT = 3
# The paper's alpha (section 7.1).
INFERRED_RELATIONS = 10


@storable
class Signature:
    """Relations in order, each weighted by how many of the `episodes` aligned with it.

    From Kerr, Cohen and Adams, "Recognizing Players' Activities and Hidden State".

    >>> signature = Signature.of(np.array([1, 2, 3])).updated(np.array([1, 4, 3]))
    >>> signature.relations, signature.weights
    (array([1, 4, 2, 3]), array([2, 1, 1, 2]))
    >>> signature.distance(np.array([1, 3]))
    0.25
    """

    relations: Ints = stored("relations", Shape("relations"))
    weights: Ints = stored("weights", Shape("relations"))
    episodes: int = stored("episodes")

    @classmethod
    def of(cls, sequence: Ints) -> Self:
        """The signature of one episode."""
        return cls(np.array(sequence, dtype=np.int64), np.ones(len(sequence), dtype=np.int64), 1)

    @classmethod
    def learn(cls, sequences: Sequence[Ints], rng: np.random.Generator) -> Self:
        """Merge the qualitative sequences of one activity, in a random order."""
        signature = cls(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64), 0)
        for episode in rng.permutation(len(sequences)):
            signature = signature.updated(sequences[episode])
        return signature

    def updated(self, sequence: Ints) -> Self:
        """With one more episode merged in, and pruned if that is a tenth one."""
        sequence = np.asarray(sequence, dtype=np.int64)
        rows, columns = align(self.relations, self._gains, sequence)
        weights = self.weights.copy()
        weights[rows] += 1
        new = np.delete(np.arange(len(sequence)), columns)
        # Between two matches the new relations come before the old, as in the paper's Table 1.
        places = np.r_[0, rows + 1][np.searchsorted(columns, new)]
        merged = type(self)(
            np.insert(self.relations, places, sequence[new]),
            np.insert(weights, places, 1),
            self.episodes + 1,
        )
        return merged if merged.episodes % PRUNE_EVERY else merged._pruned()

    def frequent(self, share: float = 0.5) -> Self:
        """The relations that this share of the episodes have, or all if there are none."""
        shared = self.weights >= share * self.episodes - 1e-9
        return self._take(shared) if shared.any() else self

    def recounted(self, sequences: Sequence[Ints]) -> Self:
        """With each weight counted again, by aligning every episode with the finished signature.

        This is not in the paper. There, a relation loses its count whenever it is pruned, or when
        an early episode put it in an unlucky place, so the weights depend much on the order.
        """
        repeated = self._take(self.weights >= min(2, self.weights.max(initial=0)))
        weights = np.zeros_like(repeated.weights)
        for sequence in sequences:
            weights[align(repeated.relations, repeated._gains, sequence)[0]] += 1
        return type(self)(repeated.relations, weights, len(sequences))._take(weights > 0)

    def without(self, sequence: Ints) -> Self:
        """With one of its episodes taken out again, so that it can be tested on that episode."""
        weights = self.weights.copy()
        weights[align(self.relations, self._gains, sequence)[0]] -= 1
        return type(self)(self.relations, weights, self.episodes - 1)._take(weights > 0)

    def distance(self, sequence: Ints) -> float:
        """The share of both sides' weight that a best alignment leaves unmatched, from 0 to 1."""
        return self._distance(Occurrences.of(sequence))

    def hidden_relations(self, hidden: Bools, count: int = INFERRED_RELATIONS) -> Ints:
        """The heaviest distinct relations that mention a hidden fluent, heaviest first."""
        part = self._take(mentions(self.relations, hidden))
        ranked = part.relations[np.argsort(-part.weights, kind="stable")]
        _, firsts = np.unique(ranked, return_index=True)
        return ranked[np.sort(firsts)[:count]]

    @property
    def fluent_count(self) -> int:
        """How long a list of names, or of marks, must be to cover every fluent mentioned."""
        first, _, second = decode(self.relations)
        return int(np.maximum(first, second).max(initial=-1)) + 1

    def check(self) -> None:
        expect(0 <= self.episodes <= MAX_SCORE, "a signature's number of episodes")
        expect(is_relation(self.relations).all(), "codes of Allen relations in a signature")
        counted = (self.weights >= 1) & (self.weights <= self.episodes)
        expect(counted.all(), "weights from 1 to the signature's number of episodes")
        expect(self._gains.sum(dtype=np.float64) <= MAX_SCORE, "a lighter signature")

    @cached_property
    def _total_weight(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def _gains(self) -> Ints:
        # A match scores the weights of both sides, and a sequence's are all 1.
        return self.weights + 1

    @cached_property
    def _occurrences(self) -> Occurrences:
        return Occurrences.of(self.relations)

    def _distance(self, sequence: Occurrences) -> float:
        total = self._total_weight + len(sequence.positions)
        return 1 - best_score(self._occurrences, self._gains, sequence) / total if total else 0.0

    def _pruned(self) -> Self:
        # The paper's rule would empty the signature of unlike episodes, so the heaviest stay.
        return self._take(self.weights >= min(PRUNED_WEIGHT + 1, self.weights.max(initial=0)))

    def _take(self, chosen: Bools) -> Self:
        return type(self)(self.relations[chosen], self.weights[chosen], self.episodes)


def distances(signatures: Sequence[Signature], sequences: Sequence[Ints | Occurrences]) -> Floats:
    """The distance of each sequence (a row) to each signature (a column).

    Sequences that are compared again and again can be given as their `Occurrences`.
    """

    def row(sequence: Ints | Occurrences) -> list[float]:
        index = sequence if isinstance(sequence, Occurrences) else Occurrences.of(sequence)
        return [signature._distance(index) for signature in signatures]

    return np.array(in_threads(row, sequences)).reshape(len(sequences), len(signatures))
