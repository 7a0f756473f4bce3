"""The known player under whose profile an episode's decisions are likeliest."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.fitted import FittedDecisions
from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.choice import Batch
from playprint.kernels import Floats, Ints
from playprint.learning.blas import single_threaded_blas
from playprint.learning.probabilities import softmax
from playprint.tables import Table

# Decisions that count almost in full; from validation on rock-paper-scissors and four-in-a-row.
INDEPENDENT_DECISIONS = 15
MOST_PAIRS = 2_000_000  # of an episode and a player at a time, which bounds the memory


def best_matches(fitted: FittedDecisions, table: Table) -> pl.DataFrame:
    """An episode with no usable decision gets no player."""
    table.require(
        "chosen" if fitted.encoder.options else "action", why="players are told by what they chose"
    )
    # No episode goes on from a profile's, since that would take the recorded player on trust.
    decisions = fitted.encoder.decisions(table, {}, to_learn=False)
    keys = decisions.keys.with_columns(
        at=pl.int_range(pl.len()), usable=decisions.usable(table.source)
    )
    episodes = keys.group_by("player", "episode", maintain_order=True).agg(
        pl.col("at").filter("usable"), decisions=pl.col("usable").sum().cast(pl.Int64)
    )
    names, found = pl.Series(list(fitted.profiles)), []
    for part in episodes.iter_slices(1 + MOST_PAIRS // len(names)):
        counts = part["decisions"].to_numpy()
        own = decisions.take(np.concatenate(part["at"].to_numpy()))
        evidence = np.zeros((len(part), len(names)))
        groups = np.repeat(np.arange(np.count_nonzero(counts)), counts[counts > 0])
        evidence[counts > 0] = log_likelihoods(fitted, own, groups)
        odds = posterior(evidence, counts)
        found.append(pl.DataFrame({"best": names[odds.argmax(1)], "probability": odds.max(1)}))
    seen = pl.when(pl.col("decisions") > 0)
    return episodes.hstack(pl.concat(found)).select(
        "episode" if "episode" in table.keys else pl.lit("all").alias("episode"),
        seen.then("best").alias("player"),
        seen.then("probability"),
        "decisions",
        *([pl.col("player").alias("recorded_player")] if "player" in table.keys else []),
    )


def log_likelihoods(fitted: FittedDecisions, decisions: Decisions, groups: Ints) -> Floats:
    """By group of decisions and by profile. `groups` numbers each decision's, from 0."""
    sums = np.zeros((groups.max(initial=-1) + 1, len(fitted.profiles)))
    with single_threaded_blas():
        for block in decisions.blocks():
            batch, first = decisions.batch.take(block), groups[block].min()
            taken, own = batch.bounds[:-1] + decisions.chosen[block], groups[block] - first
            for player, log_odds in enumerate(_answers(fitted, batch)):
                found = np.bincount(own, log_odds[taken])
                sums[first : first + len(found), player] += found
    return sums


def posterior(evidence: Floats, counts: Ints) -> Floats:
    """Each player's probability, from the `log_likelihoods` of groups of `counts` decisions."""
    return softmax(discounted(evidence, counts))


def discounted(evidence: Floats, counts: Ints) -> Floats:
    """Let the evidence grow only with the square root of an episode's length.

    An error in a profile recurs in every like situation, so Bayes' rule would be far too sure.
    """
    found: Floats = evidence / np.sqrt(1 + counts / INDEPENDENT_DECISIONS)[:, None]
    return found


def _answers(fitted: FittedDecisions, batch: Batch) -> Iterator[Floats]:
    """The log probability of each option, under one profile after another."""
    method, profiles = fitted.method, map(fitted.method_profile, fitted.profiles)
    if isinstance(method, AutoMethod):
        log_odds = method.population.log_odds(batch)
        keys = method.keys(batch, log_odds)
        for habits in profiles:
            departures = habits.departures(method.contexts, keys, lasting=True)
            yield method.mixed(log_odds, departures, batch)
    else:
        yield from (method.predict(profile, batch) for profile in profiles)
