"""The answers of each model that is compared: log probabilities of all options, end to end."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

import numpy as np
import polars as pl

from playprint.decisions.analysis.predictions import log_odds_of
from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.fitted import FittedDecisions, Profile
from playprint.decisions.live.population import log_softmax
from playprint.kernels import Floats


def baseline(train: Decisions, test: Decisions) -> tuple[str, Floats]:
    """What can be said without a model: how common each action was, or for options chance."""
    batch = test.batch
    if test.options:
        return "chance", log_softmax(np.zeros(batch.bounds[-1]), batch.counts)
    taken = pl.Series("action", train.batch.actions[train.batch.starts + train.chosen])
    counts = dict(taken.value_counts().rows())
    seen = pl.Series(batch.offered).replace_strict(counts, default=0).to_numpy()
    # Laplace's rule keeps the loss finite for an action that nobody took in training.
    return "commonest action", log_softmax(np.log(seen + 1.0), batch.counts)


def answers(fitted: FittedDecisions, test: Decisions, seed: int) -> Iterator[tuple[str, Floats]]:
    """By whose profile is used. Only `own` learns, and `fitted` stays as it is.

    Another player's profile would turn into the player's own if it learned, so `frozen`, the
    player's own as the fit left it, is its like.
    """
    players = list(test.by_player())
    yield "generic", log_odds_of(replace(fitted, profiles={}), test)
    if len(fitted.profiles) > 1:
        yield "wrong", log_odds_of(replace(fitted, profiles=_swapped(fitted, players, seed)), test)
    yield "frozen", log_odds_of(fitted, test)
    copies = {name: deepcopy(fitted.profiles[name]) for name in players if name in fitted.profiles}
    yield "own", replace(fitted, profiles=copies).learn_all(test)


def _swapped(fitted: FittedDecisions, players: list[str], seed: int) -> dict[str, Profile]:
    """For each of `players`, the profile of some other."""
    rng, names = np.random.default_rng(seed), list(fitted.profiles)
    ring = [names[at] for at in rng.permutation(len(names))]
    other = dict(zip(ring, ring[1:] + ring[:1], strict=True))
    return {
        name: fitted.profiles[other.get(name, ring[at % len(ring)])]
        for at, name in enumerate(players)
    }
