"""How often a known player is named rightly from a run of their test decisions."""

import numpy as np
import polars as pl

from playprint.decisions.analysis.identification import log_likelihoods, posterior
from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.fitted import FittedDecisions

RUNS = (10, 30, 100, 300)  # decisions; each is a multiple of the first
MOST_DECISIONS = 600  # of one player, so that a few busy ones do not decide alone
MOST_PAIRS = 20_000  # of a tested player and a profile, which bounds the time
FEWEST_TESTED = 5  # players, however many profiles there are
_SCHEMA = {
    "decisions": pl.Int64,
    "runs": pl.Int64,
    "accuracy": pl.Float64,
    "chance": pl.Float64,
    "probability": pl.Float64,
}


def identification(fitted: FittedDecisions, test: Decisions, seed: int) -> pl.DataFrame:
    """A row for each length of run that half of the tested players reach."""
    step, places = RUNS[0], {name: at for at, name in enumerate(fitted.profiles)}
    known = [
        (places[name], own.start, min(own.stop - own.start, MOST_DECISIONS) // step)
        for name, own in test.by_player().items()
        if name in places and own.stop - own.start >= step
    ]
    if len(places) < 2 or not known:
        return pl.DataFrame(schema=_SCHEMA)
    most = max(MOST_PAIRS // len(places), FEWEST_TESTED)
    tested = [known[at] for at in np.random.default_rng(seed).permutation(len(known))[:most]]
    truths, _, steps = np.array(tested).T
    some = test.take(np.concatenate([first + np.arange(n * step) for _, first, n in tested]))
    evidence = log_likelihoods(fitted, some, np.arange(len(some)) // step)
    by_player, rows = np.split(evidence, np.cumsum(steps)[:-1]), []
    for length in RUNS:
        size = length // step
        if 2 * np.count_nonzero(steps >= size) < len(steps):
            break
        whole = np.concatenate([own[: len(own) // size * size] for own in by_player])
        sums = whole.reshape(-1, size, len(places)).sum(axis=1)
        odds = posterior(sums, np.full(len(sums), length))
        right = odds.argmax(axis=1) == np.repeat(truths, steps // size)
        rows.append((length, len(sums), right.mean(), 1 / len(places), odds.max(axis=1).mean()))
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")
