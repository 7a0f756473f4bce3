"""The three traits that say how much a state cluster can teach about a player."""

import numpy as np

from playprint.clustering.traits import TESTED_SHARE, cluster_traits
from playprint.kernels import Bools, Floats
from playprint.progress import counted
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.geometry import acd
from playprint.trajectories.papers.database import Clustered
from playprint.trajectories.papers.generator import Generator
from playprint.trajectories.papers.likelihoods import Likelihoods
from playprint.trajectories.papers.settings import PaperSettings


def traits(
    strokes: Strokes, states: Floats, clustered: Clustered, settings: PaperSettings
) -> Bools:
    """For each state cluster: is it populous, does it vary between players, has it been of use?"""
    return cluster_traits(
        np.bincount(clustered.state_cluster),
        mapping_variance(strokes, clustered),
        modelling_utility(strokes, states, clustered, settings.k),
        (settings.population_threshold, settings.variance_threshold, settings.utility_threshold),
    )


def mapping_variance(strokes: Strokes, clustered: Clustered) -> Floats:
    """The response clusters that a state cluster maps to in all, over those of the mean player."""
    database = clustered.database
    by_player = np.unique(np.column_stack([clustered.cells, strokes.player_index]), axis=0)[:, 0]
    in_all = np.bincount(np.unique(clustered.cells) // database.response_clusters)
    each = np.bincount(by_player // database.response_clusters) / len(strokes.by_player)
    return in_all / each


def modelling_utility(strokes: Strokes, states: Floats, clustered: Clustered, k: int) -> Floats:
    """Wins over losses, by state cluster, of players' models (delta = 1) against generic."""
    database = clustered.database
    generator, tested = Generator(database, k), strokes.latest(TESTED_SHARE)
    tally = np.zeros((database.state_clusters, 2))
    for rows in counted("Trying the players' models", list(strokes.by_player.values())):
        player = Likelihoods.generic(database.state_clusters)
        for row in rows[~tested[rows]]:
            player.update(clustered.cells[row], 1.0, database.response_clusters)
        for row in rows[tested[rows]]:
            # The stroke is in the database, and must not be its own answer.
            question = (states[row], 1.0, int(clustered.rows[row]))
            own, generic = (
                acd(generator.responses(model, *question).combined(), strokes.paths[row])
                for model in (player, None)
            )
            tally[clustered.cells[row] // database.response_clusters, int(own >= generic)] += 1
    return tally[:, 0] / np.maximum(tally[:, 1], 1)
