"""Finding the contexts in which players depart from the population, by greedy forward selection.

Each candidate is replayed over the players' decisions in order, so it is judged on decisions
that it has not yet learned. One that is chosen also offers itself with each further column.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.live.features import ACTION, FIXED_CODES, ODDS, REPEAT
from playprint.decisions.live.habits import COLUMNS, UNUSED, Contexts, Habits
from playprint.decisions.live.population import Population, log_softmax
from playprint.decisions.training.population import held_out_log_odds
from playprint.kernels import Floats, Indices, Ints, in_threads, kernel
from playprint.progress import announce

SLOTS = 16_384  # of 12 bytes, which bounds a profile
MOST_CONTEXTS = 32
SAMPLED_OPTIONS = 600_000  # More add time, and next to no accuracy.
SAMPLED_A_PLAYER = 24_000  # options, so that a few busy players do not decide alone
MOST_COLUMNS = 24  # that are tried as a context's third and fourth: those that did best as second
# The share of the sums that a visit keeps, and their prior: a mood, a phase, and a lasting habit.
MEMORIES = ((0.75, 1.0), (0.96, 3.0), (0.998, 5.0))
LEAST_GAIN = 9.0  # in nats; the best of a thousand useless candidates gains about 6 by chance
LEAST_GAIN_A_DECISION = 5e-5
# Every model has these, since a new player may differ where those in the fit did not.
BASIC = (((ACTION,), 2), ((ACTION,), 1))
BASIC_WEIGHT = 0.25  # the least that the first of them gets
RIDGE = 5.0  # on the weights, towards a sharpness of 1 and those basic ones

Candidate = tuple[tuple[int, ...], int]
"""Columns, and an index into `MEMORIES`."""


class Sample(NamedTuple):
    """Runs of some players' decisions. `firsts` has the first decision of each, and the end."""

    codes: Indices
    log_odds: Floats
    counts: Ints
    chosen: Ints
    firsts: Ints


def fit_contexts(population: Population, decisions: Decisions, seed: int) -> tuple[Contexts, float]:
    """The contexts with their weights, and the weight of the population's log odds."""
    announce("Finding where players differ")
    sample, featurizer = _sample(population, decisions, seed), population.featurizer
    chosen: list[Candidate] = list(BASIC)
    terms = [sample.log_odds, *(_offsets(sample, each) for each in chosen)]
    weights, odds = _fit_weights(sample, terms, np.r_[1.0, np.zeros(len(chosen))])

    def gain(candidate: Candidate) -> float:
        return _gain(_offsets(sample, candidate), odds, sample.counts, sample.chosen)

    varying = [at for at in range(sample.codes.shape[1]) if np.ptp(sample.codes[:, at])]
    roots = [ACTION, REPEAT, ODDS, *(FIXED_CODES + np.flatnonzero(featurizer.per_option)).tolist()]
    offered: list[Candidate] = [
        ((root,), memory) for root in roots for memory in range(len(MEMORIES))
    ]
    offered += [each for root in roots[:2] for each in _extensions(((root,), 2), varying)]
    gains = dict(zip(offered, in_threads(gain, offered), strict=True))
    by_gain = (columns for columns, _ in sorted(gains, key=gains.__getitem__, reverse=True))
    promising = list(dict.fromkeys(at for columns in by_gain for at in columns))[:MOST_COLUMNS]
    queue, seen = [(-found, each) for each, found in gains.items()], {*gains, *chosen}
    heapq.heapify(queue)
    least = max(LEAST_GAIN, LEAST_GAIN_A_DECISION * len(sample.counts))

    while queue and -queue[0][0] > least and len(chosen) < MOST_CONTEXTS:
        # Gains mostly fall as others are chosen, so only the best is brought up to date.
        _, best = heapq.heappop(queue)
        if best in chosen or (found := gain(best)) <= least:
            continue
        if queue and found < -queue[0][0]:
            heapq.heappush(queue, (-found, best))
            continue
        chosen.append(best)
        terms.append(_offsets(sample, best))
        weights, odds = _fit_weights(sample, terms, np.r_[weights, 0])
        offered = [each for each in _extensions(best, promising) if each not in seen]
        seen.update(offered)
        for each, found in zip(offered, in_threads(gain, offered), strict=True):
            heapq.heappush(queue, (-found, each))
    return _contexts(chosen, weights[1:]), float(weights[0])


def _extensions(parent: Candidate, columns: list[int]) -> Iterator[Candidate]:
    own, memory = parent
    yield from ((own, other) for other in range(len(MEMORIES)))
    for column in columns if len(own) < COLUMNS else ():
        if column not in own:
            yield tuple(sorted((*own, column))), memory


def _contexts(candidates: list[Candidate], weights: Floats, slots: int = SLOTS) -> Contexts:
    columns = [[*own, *[UNUSED] * (COLUMNS - len(own))] for own, _ in candidates]
    keeps, priors = np.array([MEMORIES[memory] for _, memory in candidates]).T.copy()
    return Contexts(np.array(columns, dtype=np.int64), keeps, priors, weights.copy(), slots)


def _sample(population: Population, decisions: Decisions, seed: int) -> Sample:
    players, width = list(decisions.by_player().values()), float(decisions.batch.counts.mean())
    each = max(SAMPLED_A_PLAYER, SAMPLED_OPTIONS // len(players)) / width
    parts, left = [], SAMPLED_OPTIONS / width
    for at in np.random.default_rng(seed).permutation(len(players)):
        if left > 0:
            parts.append(
                slice(max(players[at].start, players[at].stop - 1 - int(each)), players[at].stop)
            )
            left -= parts[-1].stop - parts[-1].start
    blocks = [block for part in parts for block in decisions.blocks(part)]
    log_odds = np.concatenate([held_out_log_odds(population, decisions, block) for block in blocks])
    own = decisions.take(np.r_[tuple(parts)])
    # Candidates read a few columns each, so those are laid out one by one.
    codes = np.asfortranarray(population.featurizer.codes(own.batch, log_odds))
    firsts = np.cumsum([0, *(part.stop - part.start for part in parts)])
    return Sample(codes, log_odds, own.batch.counts, own.chosen, firsts)


def _offsets(sample: Sample, candidate: Candidate) -> Floats:
    """One context's offset for each option, from its player's earlier decisions."""
    own = _contexts([(tuple(range(len(candidate[0]))), candidate[1])], np.ones(1))
    keys = own.keys(np.ascontiguousarray(sample.codes[:, candidate[0]]))
    return Habits.empty(SLOTS // 2).replay_players(own, (keys, *sample[1:4]), sample.firsts)


@kernel
def _gain(offsets: Floats, odds: Floats, counts: Ints, chosen: Ints) -> float:
    """What one Newton step along a further term would add to the log-likelihood."""
    slope, curvature, first = 0.0, RIDGE, 0
    for decision, count in enumerate(counts):
        mean = square = 0.0
        for at in range(first, first + count):
            mean += odds[at] * offsets[at]
            square += odds[at] * offsets[at] ** 2
        slope += offsets[first + chosen[decision]] - mean
        curvature += square - mean * mean
        first += count
    return slope * slope / curvature / 2


def _fit_weights(sample: Sample, terms: list[Floats], start: Floats) -> tuple[Floats, Floats]:
    """The weights of a conditional logit, and the probability that it gives each option."""
    from scipy.optimize import minimize

    design, bounds = np.array(terms), np.cumsum(sample.counts) - sample.counts
    taken, usual = bounds + sample.chosen, np.zeros(len(terms))
    usual[:2], total = (1.0, BASIC_WEIGHT), design[:, taken].sum(axis=1)

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds, away = log_softmax(weights @ design, sample.counts), weights - usual
        slope = design @ np.exp(log_odds) - total + RIDGE * away
        return float(RIDGE * away @ away / 2 - log_odds[taken].sum()) / len(taken), slope / len(
            taken
        )

    limits = [(0.1, 3.0), (BASIC_WEIGHT, None), (0.0, None), *[(None, None)] * (len(terms) - 3)]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=limits, tol=1e-6).x
    return found, np.exp(log_softmax(found @ design, sample.counts))
