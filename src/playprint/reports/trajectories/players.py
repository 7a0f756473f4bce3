"""Each player's way of drawing, beside the typical player's."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from playprint.messages import count_of
from playprint.model import roles_of
from playprint.progress import counted
from playprint.reports.parts import Gallery, Portrait, Section, Sketch, Trait
from playprint.reports.players import Selection, gallery_section, trait
from playprint.reports.trajectories.obstacles import learns_reactions, manner
from playprint.trajectories import interface
from playprint.trajectories.model import TrajectoryModel

_SKETCHED_POINTS = (0, 6, 12, 18, 24, 31, 37, 43, 49)  # evenly spaced in the recording
_PEERS = 50  # players, who are enough for a median
_REACH = 2.1  # typical lengths across a sketch


def _bow(share: float) -> str:
    side = "right" if share > 0 else "left"
    return f"{abs(share):.1%} {side}" if round(share, 3) else "neither way"


_TRAITS: dict[str, tuple[str, Callable[[float], str]]] = {
    "speed": ("speed, units a second", lambda value: f"{float(f'{value:.3g}'):,g}"),
    "bow": ("arc, as a share of the length", _bow),
    "detour": ("longer than a straight line by", "{:.1%}".format),
    "halfway": ("time spent on the first half", "{:.0%}".format),
}


def player_sections(model: TrajectoryModel, selection: Selection) -> list[Section]:
    strokes = interface.strokes_by_player(model)
    if not (names := selection.choose(strokes)):
        return []
    # However few are pictured, they are set beside many.
    peers = Selection(most=max(len(names), _PEERS)).choose(strokes)
    table = interface.styles_of(model, list(dict.fromkeys([*names, *peers])))
    # On its scale, an arc to the right lies to the right.
    y_down = roles_of(model).y_down
    table = table.with_columns(pl.col("bow") * (1 if y_down else -1))
    medians = table.filter(pl.col("player").is_in(peers)).select(pl.col(*_TRAITS).median())
    usual, reactions = medians.row(0, named=True), _reactions(model, names)
    portraits = [
        Portrait(
            row["player"],
            count_of(row["strokes"], "stroke"),
            row["description"],
            [
                *(
                    trait(name, row[key], usual[key], words)
                    for key, (name, words) in _TRAITS.items()
                ),
                *(each[at] for each in reactions),
            ],
            _sketch(model, row["player"]),
        )
        for at, row in enumerate(
            counted("Picturing players", table.head(len(names)).rows(named=True))
        )
    ]
    text = (
        "How each player would draw the same eight strokes outward, with nothing in the way. Dots "
        "crowd where the hand is slow. The words compare a player with the others. Distances are "
        "in the game's units."
    )
    if not y_down:
        text += " If your game's y points down, this is its mirror image; fit with --y-down."
    gallery = Gallery(portraits, len(strokes) - len(names), [_sketch(model, None)])
    return gallery_section(text, gallery)


def _sketch(model: TrajectoryModel, player: str | None) -> Sketch:
    paths = interface.outward_paths(model, player)[:, _SKETCHED_POINTS]
    return Sketch(
        list(0.5 + paths * [1, -1 if roles_of(model).y_down else 1] / _REACH), dotted=True
    )


def _reactions(model: TrajectoryModel, names: Sequence[str]) -> list[list[Trait]]:
    """For each kind of object, each player's reaction, in the context where it is strongest."""
    if not learns_reactions(model):
        return []
    everyone, found = [None, *names], []
    in_general = interface.reactions_of(model, everyone)
    for kind, levels in interface.reactions_by_context(model).items():
        table, name = in_general, kind
        if levels:
            level = max(levels, key=lambda row: row.distance or 0).level
            table = interface.reactions_of(model, everyone, level)
            name = f"{kind}, when {level.column} is {level.value}"
        (usual, usual_text), *own = _signed_distances(table.filter(kind=kind))
        # Further right is more of what the typical player does.
        sign = -1 if usual < 0 else 1
        found.append(
            [Trait(name, sign * distance, abs(usual), text, usual_text) for distance, text in own]
        )
    return found


def _signed_distances(reactions: pl.DataFrame) -> Iterator[tuple[float, str]]:
    """What is sought counts below zero."""
    for reaction, distance in reactions.select("reaction", "distance").rows():
        yield (distance or 0) * (1 if reaction == "avoids" else -1), manner(reaction, distance)
