"""The sections of a report that say what types of player there are, and how each player differs."""

from collections.abc import Iterator

import numpy as np

from playprint.decisions.interface import Styles, styles_of, traits_of
from playprint.decisions.model import DecisionModel
from playprint.messages import count_of
from playprint.reports.drawing import CATEGORIES, FAINT, INK, canvas, figure_of, label
from playprint.reports.grids import matrix
from playprint.reports.parts import Gallery, Key, Picture, Portrait, Section
from playprint.reports.players import Selection, gallery_section, trait

MOST_MARKS = 10  # rows in the picture of the types
GENERAL_TRAITS = 3  # in a portrait, after those that set the player apart
MOST_DRAWN = 1000  # players on the map, since each dot adds to the page
MOST_NAMED = 16  # On a fuller map, names would hide the dots.
NAME_ROOM = (0.2, 0.06)  # of the map's span, across and up; a dot with another so near has no name


def sections(model: DecisionModel, selection: Selection) -> Iterator[Section]:
    styles = styles_of(model)
    yield _types(styles)
    yield from _players(model, styles, selection)


def _types(styles: Styles) -> Section:
    found = (
        f"The players fall into {len(styles.types)} types, by how they differ from the typical "
        "one. In brackets, a type's figure stands against the typical player's."
        if len(styles.types) > 1
        else "The players do not fall into distinct types."
    )
    rows = [(str(each.type), f"{each.players:,}", each.description) for each in styles.types]
    return Section(
        "Types of player",
        found,
        [*_shares(styles), _map(styles)],
        legend=[Key(f"type {each.type}", _colour(each.type), "dot") for each in styles.types],
        rows=[("type", "players", "description"), *rows],
    )


def _shares(styles: Styles) -> list[Picture]:
    """The types side by side, on every trait that is a share of the decisions."""
    figures = [[t for t in each.figures if t.measure.share][:MOST_MARKS] for each in styles.types]
    if not any(figures):
        return []
    names = [f"{each.measure.name} {each.situation}".strip() for each in figures[0]]
    shares = [[each.usual for each in figures[0]], *([t.own for t in own] for own in figures)]
    columns = ["typical", *(f"type {each.type}" for each in styles.types)]
    figure = matrix(names, columns, np.array(shares).T, ("habit", "type of player"), zeros=True)
    caption = "How often each would do so, in the same situations."
    return [Picture(figure, "The habits that mark a type", caption)]


def _players(model: DecisionModel, styles: Styles, selection: Selection) -> list[Section]:
    by_name = {each.player: each for each in styles.players}
    names = selection.choose({name: each.decisions for name, each in by_name.items()})
    portraits = []
    for name, traits in zip(names, traits_of(model, names, GENERAL_TRAITS), strict=True):
        style = by_name[name]
        kind = f", type {style.type}" if style.type and len(styles.types) > 1 else ""
        shown = [
            trait(
                f"{each.measure.name} {each.situation}".strip(),
                each.own,
                each.usual,
                ("{:.0%}" if each.measure.share else "{:.3g}").format,
            )
            for each in traits
        ]
        played = count_of(style.decisions, "decision") + kind
        portraits.append(Portrait(name, played, style.description, shown))
    text = (
        "What each player would choose in the same situations. Only large and well supported "
        "differences are put into words."
    )
    return gallery_section(text, Gallery(portraits, len(by_name) - len(names)))


def _map(styles: Styles) -> Picture:
    """The players' points, in the plane through the population that keeps most of their spread."""
    drawn = [each for each in styles.players if each.point is not None]
    drawn = sorted(drawn, key=lambda each: -each.decisions)[:MOST_DRAWN]
    axes, title = canvas(4.8, 3.6 if drawn else 1.2), "A map of the players"
    axes.scatter(0, 0, s=160, marker="+", color=FAINT)
    axes.margins(0.2)
    if not drawn:
        return Picture(figure_of(axes), title, "No player has enough decisions to be placed.")
    left, sizes, _ = np.linalg.svd(np.array([each.point for each in drawn]), full_matrices=False)
    places = np.pad(left * sizes, ((0, 0), (0, 1)))[:, :2]
    colours, named = [_colour(each.type or 1) for each in drawn], len(drawn) <= MOST_NAMED
    axes.scatter(places[:, 0], places[:, 1], s=50 if named else 16, color=colours, linewidths=0)
    room = np.ptp([*places, (0, 0)], axis=0).max() * np.array(NAME_ROOM)
    for at, place in enumerate(places) if named else ():
        if (abs(places - place) < room).all(axis=1).sum() <= 1:
            name = label(drawn[at].player, 12)
            axes.annotate(name, place, (0, 6), textcoords="offset points", color=INK, ha="center")
    caption = "Those who decide alike lie close together. The cross is the typical player."
    if len(drawn) < len(styles.players):
        caption += f" It has the {len(drawn):,} of {len(styles.players):,} with most decisions."
    return Picture(figure_of(axes), title, caption)


def _colour(number: int) -> str:
    return CATEGORIES[number - 1]
