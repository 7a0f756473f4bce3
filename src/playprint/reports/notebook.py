"""Models and evaluations in a notebook: a short summary, and the report's Matplotlib figures."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from playprint.arguments import checked_names
from playprint.reports import svg
from playprint.reports.drawing import BLUE, FAINT, canvas, figure_of, label
from playprint.reports.grids import named_rows
from playprint.reports.page import templates
from playprint.reports.parts import Gallery, Key, Picture, Portrait, Section
from playprint.reports.players import Selection, scales
from playprint.reports.writing import chapter_of

SHOWN = 4  # pictures in a summary, and players among the plots
_PLAYER_KEYS = (Key("this player", BLUE, "dot"), Key("the typical player", FAINT, "dot"))
_LETTERS_AN_INCH = 11  # of a title, with room to spare
_LINE_HEIGHT = 0.22  # inches


def summary_html(subject: object) -> str:
    """With no script and no style sheet, which a notebook would strip or apply to all cells."""
    chapter = chapter_of(subject, Selection(most=SHOWN))
    drawn = ((each, list(_pictures(each))[:SHOWN]) for each in chapter.sections)
    section, pictures = next((pair for pair in drawn if pair[1]), (None, []))
    environment = templates()
    environment.filters["data_url"] = svg.data_url
    return environment.get_template("summary.html").render(
        chapter=chapter, section=section, pictures=pictures, legend=section and _legend(section)
    )


def plots(subject: object, players: Iterable[str]) -> dict[str, Figure]:
    named, found = checked_names(players), dict[str, Figure]()
    for section in chapter_of(subject, Selection(named, len(named) or SHOWN)).sections:
        drawn = [(each, _legend(section)) for each in _pictures(section, every=True)]
        drawn += [(each, part.legend) for part in section.statistics for each in part.pictures]
        for picture, legend in drawn:
            name = f"{section.title}: {picture.title}"
            names = (f"{name} ({number})" if number > 1 else name for number in count(1))
            found[next(each for each in names if each not in found)] = _captioned(picture, legend)
    return found


def _legend(section: Section) -> Sequence[Key]:
    return _PLAYER_KEYS if section.gallery else section.legend


def _pictures(section: Section, *, every: bool = False) -> Iterator[Picture]:
    """A player's traits are drawn if they have no sketch, or if `every` picture is wanted."""
    yield from section.pictures
    if gallery := section.gallery:
        for each in gallery.portraits:
            if each.sketch:
                yield Picture(_sketch(each, gallery), each.name, each.description)
            if each.traits and (every or not each.sketch):
                yield Picture(_traits(each, gallery), f"{each.name}, in figures", each.description)


def _sketch(portrait: Portrait, gallery: Gallery) -> Figure:
    assert portrait.sketch
    axes, marker = canvas(2.4, 2.4), "o" if portrait.sketch.dotted else ""
    for line in gallery.backdrops[portrait.backdrop].lines:
        axes.plot(*line.T, color=FAINT, linewidth=1, alpha=0.6)
    for line in portrait.sketch.lines:
        axes.plot(*line.T, color=BLUE, linewidth=1.5, marker=marker, markersize=2.5)
    return figure_of(axes)


def _traits(portrait: Portrait, gallery: Gallery) -> Figure:
    """Each trait has a scale of its own, so the figures stand beside the marks."""
    axes, spans = named_rows([each.name for each in portrait.traits], 0.5), scales(gallery)
    for row, each in enumerate(portrait.traits):
        start, length = spans[each.name]
        axes.axhline(row, color=FAINT, linewidth=0.5)
        for value, text, colour, up in (
            (each.usual, each.usual_text, FAINT, -13),
            (each.own, each.own_text, BLUE, 5),
        ):
            place = ((value - start) / length, row)
            axes.plot(*place, "o", color=colour, clip_on=False)
            side = "right" if place[0] > 0.5 else "left"
            axes.annotate(
                label(text), place, (0, up), textcoords="offset points", color=colour, ha=side
            )
    axes.set(xlim=(-0.05, 1.05), xticks=[])
    axes.spines[:].set_visible(False)
    return figure_of(axes)


def _captioned(picture: Picture, legend: Sequence[Key]) -> Figure:
    """A page sets the title and the legend in its own text. Here they go into the figure."""
    figure = picture.figure
    width = max(figure.get_figwidth(), 4.0)
    letters, columns = round(width * _LETTERS_AN_INCH), 2
    figure.set_size_inches(
        width,
        figure.get_figheight() * width / figure.get_figwidth()
        + _LINE_HEIGHT * (2 + len(legend) / columns),
    )
    figure.set_layout_engine("constrained")
    figure.suptitle(label(picture.title, letters, lines=2), fontsize="medium", weight="bold")
    if legend:
        styles = {"line": ("-", ""), "dashes": ("--", ""), "dot": ("", "o")}
        handles = [
            Line2D([], [], color=key.colour, ls=styles[key.mark][0], marker=styles[key.mark][1])
            for key in legend
        ]
        names = [label(key.name, letters // columns) for key in legend]
        figure.legend(handles, names, loc="outside lower center", ncols=columns, frameon=False)
    return figure
