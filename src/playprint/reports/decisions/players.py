"""The sections of a report that say what types of player there are, and how each player differs."""

import numpy as np

from playprint.decisions.interface import Styles, styles_of
from playprint.decisions.model import DecisionModel
from playprint.messages import count_of
from playprint.reports.drawing import CATEGORIES, FAINT, INK, canvas, data_url, label
from playprint.reports.grids import MOST_NUMBERED, matrix
from playprint.reports.page import Key, Picture, Section

MOST_LISTED = 200  # players in the table, those with the most decisions
MOST_UNFOLDED = 30  # A longer table is shown on a click.
MOST_DRAWN = 1000  # players on the map, since each dot adds to the page
MOST_NAMED = 16  # On a fuller map, names would hide the dots.
NAME_ROOM = (0.2, 0.04)  # of the map's span, across and up; a dot with another so near has no name


def sections(model: DecisionModel) -> list[Section]:
    styles = styles_of(model)
    return [_types(styles), _players(styles)]


def _types(styles: Styles) -> Section:
    found = (
        f"The players fall into {len(styles.types)} types, by how they depart from the population."
        if len(styles.types) > 1
        else "The players do not fall into distinct types."
    )
    rows = [(str(each.type), f"{each.players:,}", each.description) for each in styles.types]
    return Section(
        "Types of player",
        f"{found} In brackets, a type's figure stands against the population's.",
        _shares(styles),
        rows=[("type", "players", "description"), *rows],
    )


def _shares(styles: Styles) -> list[Picture]:
    """The types side by side, on every trait that is a share of the decisions."""
    figures = [
        [t for t in each.figures if t.measure.share][:MOST_NUMBERED] for each in styles.types
    ]
    if not any(figures):
        return []
    names = [f"{trait.measure.name} {trait.situation}".strip() for trait in figures[0]]
    shares = [[trait.usual for trait in figures[0]], *([t.own for t in own] for own in figures)]
    columns = ["population", *(f"type {each.type}" for each in styles.types)]
    source = matrix(names, columns, np.array(shares).T, ("", ""), zeros=True, wide=True)
    caption = "How often the model expects each to do so, in the same situations."
    return [Picture(source, "How often each type makes the choices that mark one", caption=caption)]


def _players(styles: Styles) -> Section:
    listed = sorted(styles.players, key=lambda each: -each.decisions)[:MOST_LISTED]
    text = (
        "Each player's model is compared with the population's on a sample of the training "
        "decisions. Only large and well supported differences are named."
    )
    if len(listed) < len(styles.players):
        text += (
            f" Of {count_of(len(styles.players), 'player')}, the table has the {len(listed)} with "
            "the most decisions; the model's styles() has all."
        )
    rows = [
        (each.player, f"{each.decisions:,}", str(each.type or ""), each.description)
        for each in sorted(listed, key=lambda each: (each.type is None, each.type, each.player))
    ]
    caption = "Players who decide alike lie close together. The cross is the population."
    return Section(
        "How each player differs",
        text,
        [Picture(_map(styles), "A map of the players, coloured by type", caption=caption)],
        legend=[Key(f"type {each.type}", _colour(each.type), "dot") for each in styles.types],
        rows=[("player", "decisions", "type", "description"), *rows],
        folded=len(rows) > MOST_UNFOLDED,
    )


def _map(styles: Styles) -> str:
    """The players' points, in the plane through the population that keeps most of their spread."""
    drawn = [each for each in styles.players if each.point is not None]
    drawn = sorted(drawn, key=lambda each: -each.decisions)[:MOST_DRAWN]
    axes = canvas(11, 4.5 if drawn else 1.2)
    axes.scatter(0, 0, s=160, marker="+", color=FAINT)
    axes.margins(0.12)
    if not drawn:
        note = "No player has enough decisions to be placed."
        axes.text(0.5, 0.1, note, ha="center", color=INK, transform=axes.transAxes)
        return data_url(axes)
    left, sizes, _ = np.linalg.svd(np.array([each.point for each in drawn]), full_matrices=False)
    places = np.pad(left * sizes, ((0, 0), (0, 1)))[:, :2]
    colours, named = [_colour(each.type or 1) for each in drawn], len(drawn) <= MOST_NAMED
    axes.scatter(places[:, 0], places[:, 1], s=70 if named else 24, color=colours, linewidths=0)
    room = np.ptp([*places, (0, 0)], axis=0).max() * np.array(NAME_ROOM)
    for at, place in enumerate(places) if named else ():
        if (abs(places - place) < room).all(axis=1).sum() <= 1:
            name = label(drawn[at].player, 16)
            axes.annotate(name, tuple(place), (7, -3), textcoords="offset points", color=INK)
    return data_url(axes)


def _colour(number: int) -> str:
    return CATEGORIES[number - 1]
