"""Fitting the `auto` method: the population, the contexts, and then each player."""

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.features import Featurizer
from playprint.decisions.live.habits import Habits
from playprint.decisions.training.contexts import fit_contexts
from playprint.decisions.training.population import fit_population, held_out_log_odds
from playprint.progress import counted


def fit_auto(
    featurizer: Featurizer, decisions: Decisions, seed: int
) -> tuple[AutoMethod, dict[str, Habits]]:
    population = fit_population(featurizer, decisions, seed)
    method = AutoMethod(population, *fit_contexts(population, decisions, seed))
    profiles = {}
    for player, part in counted("Learning the players", list(decisions.by_player().items())):
        profiles[player] = habits = Habits.empty()
        for block in decisions.blocks(part):
            # A network that has seen these decisions would explain the player's habits away.
            log_odds, batch = (
                held_out_log_odds(population, decisions, block),
                decisions.batch.take(block),
            )
            keys = method.keys(batch, log_odds)
            habits.replay(method.contexts, keys, log_odds, batch.counts, decisions.chosen[block])
    return method, profiles
