"""What the server, the reports and the command need of a model, beyond its public methods."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.decisions.analysis.identification import discounted, log_likelihoods
from playprint.decisions.analysis.lasting import lasting_odds
from playprint.decisions.analysis.styles import ALIKE, LEAST_DECISIONS, TOO_FEW, find_styles
from playprint.decisions.analysis.styles import Styles as Styles
from playprint.decisions.analysis.traits import Comparison, Trait
from playprint.decisions.encoding.encoder import Options, State
from playprint.decisions.fitted import Profile as Profile
from playprint.decisions.model import DecisionModel
from playprint.kernels import Floats
from playprint.learning.blas import single_threaded_blas
from playprint.tables import read_decisions

_POLLED_PLAYERS = 50  # show well enough where players differ


def prepare_learning(
    model: DecisionModel,
    player: str,
    episode: str | None,
    state: State | None,
    action: str,
    options: Options | None,
) -> Callable[[], None]:
    """`learn_one` in two steps, so that a decision can be stored once it has been checked."""
    return model._prepare_learning(player, episode, state, action, options)


def feature_columns(model: DecisionModel) -> dict[str, bool]:
    """The features of the state and of the options, each with whether it holds numbers."""
    return {each.name: each.kind != "text" for each in model._fitted.encoder.features}


def identity_scores(
    model: DecisionModel, episode: pl.DataFrame
) -> Callable[[Sequence[Profile]], Floats]:
    """A function that scores any players for one episode. `identify` is the softmax of all."""
    fitted, table = model._fitted, read_decisions(episode, roles=model._roles, time_deltas=False)
    decisions = fitted.encoder.decisions(table, {}, to_learn=False)
    usable = np.flatnonzero(decisions.usable(table.source))
    own, group = decisions.take(usable), np.zeros_like(usable)

    def scores(players: Sequence[Profile]) -> Floats:
        among = replace(fitted, profiles={str(at): each for at, each in enumerate(players)})
        return np.ravel(discounted(log_likelihoods(among, own, group), np.array([len(usable)])))

    return scores


def styles_of(model: DecisionModel) -> Styles:
    """What `styles` and `types` say, found once, with the figures behind the words."""
    with model._lock:
        return find_styles(model._fitted)


def traits_of(model: DecisionModel, players: Sequence[str], general: int) -> list[list[Trait]]:
    """For each player, what sets them apart; and then some `general` traits, the same for all.

    Those are the ones in which these players differ most, whatever the situation. A measure in
    which nobody can differ is left out.
    """
    with model._lock, single_threaded_blas():
        fitted, found = model._fitted, []
        odds_of = lasting_odds(fitted.method, fitted.scenes.batch)
        comparison = Comparison(fitted.encoder, fitted.scenes.batch, odds_of(None))
        profiles = [fitted.profiles[name] for name in players]
        peers = (odds_of(each) for each in profiles[:_POLLED_PLAYERS])
        spread = np.sum([comparison.departures(odds)[:, 0] ** 2 for odds in peers], axis=0)
        widest = np.argsort(-spread, kind="stable")
        shared = [(int(at), 0) for at in np.sort(widest[comparison.varying[widest]][:general])]
        for profile in profiles:
            odds, enough = odds_of(profile), profile.decisions >= LEAST_DECISIONS
            own = comparison.traits(odds, profile.decisions) if enough else []
            places = dict.fromkeys([*(each.place for each in own), *shared])
            found.append([comparison.trait(odds, place) for place in places])
        return found


class ActionShares(NamedTuple):
    """The share of the stored scenes in which a player, and the population, take each action.

    `description` is as in `model.styles()`.
    """

    decisions: int
    description: str
    actions: Sequence[str]
    own: Floats
    usual: Floats


def prepare_shares(model: DecisionModel, player: str) -> Callable[[], ActionShares] | None:
    """Copy a player's profile, if there is one. The function that is returned needs no lock."""
    with model._lock:
        fitted = model._fitted
        if player not in fitted.profiles:
            return None
        profile = deepcopy(fitted.profiles[player])

    def shares() -> ActionShares:
        batch, actions = fitted.scenes.batch, fitted.encoder.actions
        odds_of = lasting_odds(fitted.method, batch)
        odds, usual_odds = odds_of(profile), odds_of(None)
        description = TOO_FEW
        if profile.decisions >= LEAST_DECISIONS:
            traits = Comparison(fitted.encoder, batch, usual_odds).traits(odds, profile.decisions)
            description = "; ".join(trait.words for trait in traits) or ALIKE
        own, usual = (
            np.bincount(batch.actions, each, len(actions))[: len(actions)] / len(batch.counts)
            for each in (odds, usual_odds)
        )
        return ActionShares(profile.decisions, description, actions, own, usual)

    return shares
