"""The sections on objects: what players avoid, seek and follow, and how often paths hit them."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from playprint.messages import count_of
from playprint.reports.drawing import BLUE, FAINT, ORANGE
from playprint.reports.page import Key, Picture, Section
from playprint.reports.trajectories import pictures
from playprint.reports.trajectories.figures import hit_notes, hit_rows
from playprint.trajectories import interface
from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation
from playprint.trajectories.evaluation.levels import LevelReaction
from playprint.trajectories.model import TrajectoryModel

WAYS_ROUND = 4  # one row of pictures
SAMPLES = 12  # enough for a rarer way round to come up
_MANNERS = {
    "avoids": "keeps about {} clear",
    "seeks": "drawn in from about {}",
    "follows": "stays within about {}",
}


def reaction_sections(model: TrajectoryModel, most_players: int) -> list[Section]:
    """There are none for a model without objects, or of a method that learns no reactions."""
    if model.method != "auto" or not model.summary()["object_kinds"]:
        return []
    players = interface.busiest_players(model, most_players)
    by_level = interface.reactions_by_context(model)
    population = interface.reactions_of(model, [None])
    return [
        _population(model, population, by_level, players),
        *([_players(model, players, by_level)] if players else []),
    ]


def hit_sections(evaluation: TrajectoryEvaluation) -> list[Section]:
    if evaluation.hits.is_empty():
        return []
    text = (
        "The share of test paths that come near an object of each kind, anywhere along their way. "
        "A good model is close to people: it hits what they avoid as rarely, and reaches what "
        f"they seek as often. {' '.join(hit_notes(evaluation))}"
    )
    return [Section("Hits, beside people's", text, rows=hit_rows(evaluation))]


def kind_keys(model: TrajectoryModel) -> list[Key]:
    return [
        Key(kind, pictures.kind_colour(at), "dot")
        for at, kind in enumerate(model.summary()["object_kinds"])
    ]


def _population(
    model: TrajectoryModel,
    population: pl.DataFrame,
    by_level: dict[str, list[LevelReaction]],
    players: Sequence[str],
) -> Section:
    rows = [["kind", "when", "the typical player"]]
    for _, kind, reaction, distance in population.rows():
        rows += [
            [kind, f"{level.column} is {level.value}", _in_words(how, width)]
            for level, how, width in by_level[kind]
        ] or [[kind, "always", _in_words(reaction, distance)]]
    ways = interface.ways_round(model, players, WAYS_ROUND, SAMPLES, np.random.default_rng(0))
    shown = [
        Picture(
            pictures.samples(*paths, straight=True),
            "Ways round an obstacle",
            player or "generic",
            f"avoiding {kind}",
        )
        for player, kind, paths in ways
    ]
    text = (
        "This is learned from the strokes alone; the kinds' names play no part. Distances are from "
        "an object's edge, in the game's units. Within them, paths are about three times rarer, "
        "or commoner, than the player's style would make them."
    )
    pictured = (
        " The pictures show situations from training in which the straight way runs into an "
        "obstacle. The best guess takes one way round, and samples may take others."
    )
    keys = [Key("best guess", BLUE), Key("samples", ORANGE), Key("straight", FAINT, "dashes")]
    return Section(
        "What players avoid, seek and follow",
        text + (pictured if shown else ""),
        shown,
        columns=WAYS_ROUND,
        legend=[*keys, *kind_keys(model)] if shown else [],
        rows=rows,
    )


def _players(
    model: TrajectoryModel, players: Sequence[str], by_level: dict[str, list[LevelReaction]]
) -> Section:
    usual, columns, sentences = interface.reactions_of(model, players), {}, []
    for kind, levels in by_level.items():
        table, name = usual, kind
        if levels:
            level = max(levels, key=lambda row: row.distance or 0).level
            table = interface.reactions_of(model, players, level)
            name = f"{kind} (when {level.column} is {level.value})"
        table = table.filter(kind=kind)
        columns[name] = [_in_words(*row) for row in table.select("reaction", "distance").rows()]
        sentences.append(f"The kind {name} is {_tally(table)}.")
    everyone = len(model.players)
    if everyone > len(players):
        sentences.append(f"These are the {len(players)} of {everyone:,} with most strokes.")
    rows = [["player", *columns], *map(list, zip(players, *columns.values(), strict=True))]
    return Section("How each player treats objects", " ".join(sentences), rows=rows, folded=True)


def _tally(table: pl.DataFrame) -> str:
    """As in "avoided by 3 players, within 20 (p01) to 70 (p02); ignored by 1 player"."""
    participles = {"avoids": "avoided", "seeks": "sought", "follows": "followed"}
    parts = []
    for reaction, participle in (participles | {"ignores": "ignored"}).items():
        rows = table.filter(reaction=reaction).sort("distance", maintain_order=True)
        widths = rows.select("player", "distance").drop_nulls().rows()
        extremes = {_rounded(distance): player for player, distance in widths[:1] + widths[-1:]}
        ends = [f"{d} ({player})" if len(extremes) > 1 else d for d, player in extremes.items()]
        if len(rows):
            span = f", within {' to '.join(ends)}" if ends else ""
            parts.append(f"{participle} by {count_of(len(rows), 'player')}{span}")
    return "; ".join(parts)


def _in_words(reaction: str, distance: float | None) -> str:
    if distance is None:
        return "ignores it"
    return f"{reaction} it: {_MANNERS[reaction].format(_rounded(distance))}"


def _rounded(distance: float) -> str:
    return f"{float(f'{distance:.2g}'):g}"
