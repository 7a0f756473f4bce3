"""The sections on objects: what players avoid, seek and follow, and how often paths hit them."""

from collections.abc import Iterator

import numpy as np

from playprint.model import roles_of
from playprint.reports.drawing import BLUE, FAINT, ORANGE, as_seen
from playprint.reports.parts import Key, Picture, Section, Statistics
from playprint.reports.trajectories import pictures
from playprint.reports.trajectories.figures import hit_notes, hit_rows
from playprint.trajectories import interface
from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation
from playprint.trajectories.model import TrajectoryModel

WAYS_ROUND = 4  # one row of pictures
TRIED_PLAYERS = 8  # who take turns in them
SAMPLES = 12  # enough for a rarer way round to come up
_MANNERS = {
    "avoids": "keeps about {} clear",
    "seeks": "drawn in from about {}",
    "follows": "stays within about {}",
}


def learns_reactions(model: TrajectoryModel) -> bool:
    return model.method == "auto" and bool(model.summary()["object_kinds"])


def reaction_sections(model: TrajectoryModel) -> Iterator[Section]:
    if not learns_reactions(model):
        return
    rows, by_level = (
        [["object", "when", "the typical player"]],
        interface.reactions_by_context(model),
    )
    for _, kind, reaction, distance in interface.reactions_of(model, [None]).rows():
        rows += [
            [kind, f"{level.column} is {level.value}", in_words(how, width)]
            for level, how, width in by_level[kind]
        ] or [[kind, "always", in_words(reaction, distance)]]
    players = interface.busiest_players(model, TRIED_PLAYERS)
    ways = interface.ways_round(model, players, WAYS_ROUND, SAMPLES, np.random.default_rng(0))
    shown = [
        Picture(
            as_seen(pictures.samples(*paths, straight=True), roles_of(model).y_down),
            player or "The typical player",
            f"avoiding {kind}",
        )
        for player, kind, paths in ways
    ]
    text = (
        "This is learned from the strokes alone; the objects' names play no part. Distances are "
        "from an object's edge, in the game's units."
    )
    pictured = (
        " In the pictures, the straight way runs into an obstacle. The best guess takes one way "
        "round, and a ghost may take others."
    )
    keys = [
        Key("best guess", BLUE),
        Key("a ghost's paths", ORANGE),
        Key("straight", FAINT, "dashes"),
    ]
    rule = (
        "Within a distance, paths are about three times rarer, or commoner, than the player's "
        "style alone would make them."
    )
    yield Section(
        "What players avoid, seek and follow",
        text + (pictured if shown else ""),
        shown,
        legend=[*keys, *kind_keys(model)] if shown else [],
        rows=rows,
        statistics=[Statistics(rule)],
    )


def hit_sections(evaluation: TrajectoryEvaluation) -> Iterator[Section]:
    if evaluation.hits.is_empty():
        return
    header, *rows = every = hit_rows(evaluation)
    names = {"kind": "object", "when": "when", "people": "people", evaluation.method: "predicted"}
    names |= {f"{evaluation.method} samples": "a ghost", "straight line": "a straight line"}
    kept = [header.index(name) for name in names if name in header]
    yield Section(
        "How often paths come near objects",
        "The share of paths that come near each kind of object, anywhere along their way. A good "
        "model is close to people: it hits what they avoid as rarely, and reaches what they seek "
        "as often. A kind that most players ignore is left out, unless --hit-distance names it.",
        rows=[[names[header[at]] for at in kept], *([row[at] for at in kept] for row in rows)],
        statistics=[Statistics(" ".join(hit_notes(evaluation)), every)],
    )


def kind_keys(model: TrajectoryModel) -> list[Key]:
    return [
        Key(kind, pictures.kind_colour(at), "dot")
        for at, kind in enumerate(model.summary()["object_kinds"])
    ]


def in_words(reaction: str, distance: float | None) -> str:
    return f"{reaction} it" + ("" if distance is None else f": {manner(reaction, distance)}")


def manner(reaction: str, distance: float | None) -> str:
    return "ignores it" if distance is None else _MANNERS[reaction].format(_rounded(distance))


def _rounded(distance: float) -> str:
    return f"{float(f'{distance:.2g}'):g}"
