"""Which features of a state tell players apart: Table III of the clustering paper."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from playprint.kernels import Floats
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.geometry import acd
from playprint.trajectories.papers.clusters import ClustersMethod
from playprint.trajectories.papers.likelihoods import Likelihoods
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.papers.zones import ZONES, zone_state

MIN_PLAYERS = 2  # Fewer cannot differ.
MAX_PLAYERS = 32  # The mean over more of them hardly moves.


def insights(fitted: FittedTrajectories) -> pl.DataFrame:
    """Pearson's r of each zone score, and of the length, with how far players depart from generic.

    For `clusters` that is the paper's measure. The other methods have no likelihoods to compare,
    so the departure is the ACD between a player's path and the generic one, in kept situations.
    """
    kinds = fitted.encoder.kinds
    if len(fitted.profiles) < MIN_PLAYERS:
        return _undefined(kinds)
    if isinstance(fitted.method, ClustersMethod):
        profiles = [fitted.method_profile(player) for player in fitted.profiles]
        return learning_insights(fitted.method, profiles, kinds)
    players = fitted.busiest(MAX_PLAYERS)
    states, departures = [], []
    for scene in fitted.scenes:
        paths = np.array([fitted.predict(player, scene.situation) for player in players])
        departures.append(acd(paths, fitted.predict(None, scene.situation)).mean())
        states.append(zone_state(scene.ends, scene.objects, len(kinds), PaperSettings.zone_falloff))
    return _correlations(np.array(states), np.array(departures), kinds)


def learning_insights(
    method: ClustersMethod, profiles: Sequence[Likelihoods], kinds: Sequence[str]
) -> pl.DataFrame:
    """The state clusters' centres against the mean change in their likelihoods."""
    if len(profiles) < MIN_PLAYERS:
        return _undefined(kinds)
    return _correlations(method.database.state_centres, method.learning_changes(profiles), kinds)


def _undefined(kinds: Sequence[str]) -> pl.DataFrame:
    return _correlations(np.zeros((0, len(kinds) * ZONES + 1)), np.zeros(0), kinds)


def _correlations(states: Floats, departures: Floats, kinds: Sequence[str]) -> pl.DataFrame:
    from scipy.stats import pearsonr

    names: list[tuple[str, str | None, int | None]] = [
        (f"{kind}, zone {zone}", kind, zone) for kind in kinds for zone in range(1, ZONES + 1)
    ]
    rows = []
    for name, column in zip([*names, ("length", None, None)], states.T, strict=True):
        defined = len(column) > 2 and _varies(column) and _varies(departures)
        rows.append(
            (*name, *(map(float, pearsonr(column, departures)) if defined else (None, None)))
        )
    types = {"feature": pl.String, "kind": pl.String, "zone": pl.Int64}
    return pl.DataFrame(rows, schema={**types, "r": pl.Float64, "p": pl.Float64}, orient="row")


def _varies(values: Floats) -> bool:
    return bool(np.ptp(values) > 1e-9 * max(np.abs(values).max(), 1))
