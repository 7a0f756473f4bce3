"""Training the population's networks, each without one fold, on which it is then honest."""

from collections.abc import Callable

import numpy as np

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.live.choice import Batch
from playprint.decisions.live.features import Featurizer
from playprint.decisions.live.population import Population, log_softmax, option_scores
from playprint.kernels import Floats, Ints, Singles, in_threads, kernel
from playprint.learning.network import Network
from playprint.learning.network_training import train_on_batches
from playprint.progress import announce

FOLDS = 4
FOLD_RUN = 50  # Consecutive decisions are alike, so they are held out in runs of up to so many.
HIDDEN = (160, 64)
BATCH_ROWS = 256  # of inputs; a decision among options has several
LEAST_DECISIONS = 16  # in a batch
EPOCHS = 20
LEAST_STEPS = 150
MOST_STEPS = 8000  # More add time, and next to no accuracy.
DECAYS = (0.08, 0.3, 1.5, 8.0)  # Noisy games need a strong one, so it is chosen on a fold.
SMOOTHING = 0.5  # decisions in which each action counts as taken, so that none is ruled out


def folds_of(count: int, part: slice = slice(None)) -> Ints:
    return np.arange(*part.indices(count)) // min(FOLD_RUN, 1 + count // (20 * FOLDS)) % FOLDS


def fit_population(featurizer: Featurizer, decisions: Decisions, seed: int) -> Population:
    folds, untrained = folds_of(len(decisions)), Population(featurizer, ())

    def train(job: tuple[int, float]) -> Network:
        rows = np.flatnonzero((folds != job[0]) | (len(decisions) < FOLDS))
        return _train(featurizer, decisions, rows, job[1], np.random.default_rng([seed, job[0]]))

    def loss(network: Network) -> float:
        held = decisions.take(np.flatnonzero(folds == 0)[: MOST_STEPS * 8])
        parts = [untrained.log_odds(held.batch.take(block), [network]) for block in held.blocks()]
        return float(-np.concatenate(parts)[held.taken].mean())

    announce("Fitting the population")
    # The two middle decays show which way to go on.
    tried = dict(zip(DECAYS[1:3], in_threads(train, [(0, d) for d in DECAYS[1:3]]), strict=True))
    losses = {decay: loss(network) for decay, network in tried.items()}
    outer = DECAYS[0] if losses[DECAYS[1]] < losses[DECAYS[2]] else DECAYS[3]
    tried[outer] = train((0, outer))
    losses[outer] = loss(tried[outer])
    decay = min(losses, key=losses.__getitem__)
    others = in_threads(train, [(fold, decay) for fold in range(1, FOLDS)])
    return Population(featurizer, (tried[decay], *others))


def held_out_log_odds(population: Population, decisions: Decisions, part: slice) -> Floats:
    """The log odds of a block of the training decisions, each by the network that missed it."""
    batch, folds = decisions.batch.take(part), folds_of(len(decisions), part)
    log_odds, fold_of_option = np.empty(batch.counts.sum()), folds.repeat(batch.counts)
    for fold in np.unique(folds):
        own = batch.take(np.flatnonzero(folds == fold))
        log_odds[fold_of_option == fold] = population.log_odds(own, [population.networks[fold]])
    return log_odds


def _train(
    featurizer: Featurizer, decisions: Decisions, rows: Ints, decay: float, rng: np.random.Generator
) -> Network:
    options = featurizer.options
    size = max(BATCH_ROWS // int(decisions.batch.counts.mean() if options else 1), LEAST_DECISIONS)
    smoothing = min(SMOOTHING * float(decisions.batch.counts.mean()) / len(rows), 0.5)

    def draw() -> tuple[Singles, Callable[[Singles], Singles]]:
        drawn = rows[rng.integers(len(rows), size=size)]
        batch, chosen = decisions.batch.take(drawn), decisions.chosen[drawn]
        return featurizer.inputs(batch), lambda out: _slopes(batch, chosen, out, options, smoothing)

    steps = min(max(EPOCHS * len(rows) // size, LEAST_STEPS), MOST_STEPS)
    widths = (featurizer.width, *HIDDEN, 1 if options else featurizer.named + 1)
    return train_on_batches(draw, widths, steps=steps, decay=decay, rng=rng)


def _slopes(
    batch: Batch, chosen: Ints, outputs: Singles, options: bool, smoothing: float
) -> Singles:
    """The gradient of the log loss by the networks' outputs."""
    log_odds = log_softmax(option_scores(batch, outputs, options), batch.counts)
    return _gathered_slopes(batch, chosen, outputs, log_odds, options, smoothing)


@kernel
def _gathered_slopes(
    batch: Batch, chosen: Ints, outputs: Singles, log_odds: Floats, options: bool, smoothing: float
) -> Singles:
    slopes, first, rest = np.zeros_like(outputs), 0, outputs.shape[1] - 1
    for decision in range(len(chosen)):
        count = batch.counts[decision]
        for option in range(count):
            target = (1 - smoothing) * (option == chosen[decision]) + smoothing / count
            slope = np.exp(log_odds[first + option]) - target
            if options:
                slopes[first + option, 0] = slope
            else:
                slopes[decision, min(batch.actions[batch.starts[decision] + option], rest)] += slope
        first += count
    return slopes
