"""What the server and the reports need of a bot model, beyond its public methods."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playprint.arguments import checked_name
from playprint.bots.evaluation.evaluate import BotEvaluation, Comparison
from playprint.bots.evaluation.motion import Motion
from playprint.bots.live.clips import Points as Points
from playprint.bots.model import BotModel
from playprint.bots.papers.probabilities import Probabilities
from playprint.bots.training.nav_graph import walked_edges
from playprint.kernels import Floats, Ints
from playprint.model import roles_of


class RecordedPlay(NamedTuple):
    """The place and the clip of each recorded row, the seconds a row, and the width of a cell.

    `players` has the rows at which each one's play begins and ends.
    """

    places: Points
    clip: Ints
    players: dict[str, tuple[int, int]]
    tick: float
    cell: float


class LearnedGraph(NamedTuple):
    """The edges that people took, and how often. Nodes are prototypes, or else cells."""

    places: Points
    source: Ints
    target: Ints
    weights: Floats
    of_prototypes: bool


def has_style(model: BotModel, player: str, map: str | None) -> bool:
    """Whether the model learned from this player on the map that `spawn` would take."""
    return checked_name(player) in model._indexes[model._map_of(None, map)].player_rows


def numeric_columns(model: BotModel) -> list[str]:
    """The conditions and inputs that the model knows as numbers, or as true and false."""
    encoder = model._fitted.encoder
    columns = (*encoder.conditions, *(each.column for each in encoder.inputs))
    return [each.name for each in columns if each.kind != "text"]


def recorded_play(model: BotModel, map: str) -> RecordedPlay:
    """What the model learned from on one of its maps. Tracks that named none are on the map ""."""
    index = model._indexes[map]
    clips = index.clips
    return RecordedPlay(
        clips.place, clips.last, index.player_rows, index.scales.tick, index.nav.cell
    )


def learned_graph(model: BotModel, map: str) -> LearnedGraph:
    """The graph over which the model's method plans on one of its maps."""
    index = model._indexes[map]
    if tables := model._tables.get(map):
        graph, weights = tables.transitions.graph, Probabilities(tables, None).edge_weights
        source, target = graph.source[weights > 0], graph.target[weights > 0]
        return LearnedGraph(tables.transitions.places, source, target, weights[weights > 0], True)
    source, target, counts, _ = walked_edges(index.clips, index.nav.node, index.nav.cell)
    return LearnedGraph(index.nav.places, source, target, counts.astype(np.float64), False)


def compared_play(evaluation: BotEvaluation) -> tuple[list[Comparison], float]:
    """The steps of each side on each map, the way up that players saw it, and a step's seconds."""
    comparisons = evaluation._comparisons
    if evaluation._y_down:
        comparisons = [Comparison(each.map, *map(_mirrored, each[1:])) for each in comparisons]
    return comparisons, evaluation._tick


def _mirrored(motion: Motion) -> Motion:
    place, opponent = motion.place.conj(), motion.opponent.conj()
    return replace(motion, place=place, opponent=opponent, heading=-motion.heading)


def warm_up(model: BotModel) -> None:
    """Play a few ticks on each map, with and without a goal, to compile `bayesian`'s kernels."""
    names = roles_of(model).columns
    for name in model.maps or [""]:
        play = recorded_play(model, name)
        place = play.places[len(play.places) // 2]
        for goal in (None, {names.get("x", "x"): place.real, names.get("y", "y"): place.imag}):
            model.run(map=name or None, goal=goal, lives=1, seconds=10 * play.tick)
