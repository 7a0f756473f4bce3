"""From a table's decisions to a fitted model."""

from collections.abc import Mapping

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.encoding.encoder import Encoder
from playprint.decisions.fitted import FittedDecisions, Method, Profile
from playprint.decisions.live.habits import Habits
from playprint.decisions.live.scenes import Scenes
from playprint.decisions.papers.clusters import ClustersMethod
from playprint.decisions.papers.likelihoods import Likelihoods
from playprint.decisions.training.auto import fit_auto
from playprint.decisions.training.encoder import fit_featurizer
from playprint.learning.blas import single_threaded_blas

METHODS = ("auto", "clusters")


def fit_decisions(name: str, encoder: Encoder, decisions: Decisions, seed: int) -> FittedDecisions:
    method: Method
    parts: Mapping[str, Habits | Likelihoods]
    with single_threaded_blas():
        if name == "clusters":
            method, parts = ClustersMethod.fit(encoder, decisions, seed)
        else:
            method, parts = fit_auto(fit_featurizer(encoder, decisions), decisions, seed)
    players = decisions.by_player()
    profiles = {
        name: Profile(parts[name], own.stop - own.start, {}) for name, own in players.items()
    }
    scenes = Scenes.sample(decisions.batch, decisions.options, seed)
    fitted = FittedDecisions(encoder, method, profiles, scenes)
    fitted.remember(decisions)
    return fitted
