"""Each recorded player's way of moving, beside the typical one's."""

from collections.abc import Sequence

import numpy as np

from playprint.bots.interface import Points
from playprint.kernels import Floats
from playprint.reports.bots.people import People
from playprint.reports.parts import Gallery, Portrait, Section, Sketch
from playprint.reports.players import Selection, gallery_section, trait

_SKETCH_SECONDS = 0.3  # between two points of a sketch, or between two looks at the course
_SKETCH_POINTS = 200  # of one player, which is a minute
_BACKDROP_POINTS = 4000
_STILL = 0.1  # of the map's running speed
_NOTABLE = 0.15  # of the typical figure; for standing still, of at least 30% of the time
_TRAITS = (
    ("speed, units a second", "{:,.4g}", "slower than most", "faster than most"),
    ("stands still", "{:.0%}", "stands still less than most", "stands still more than most"),
    ("turns, degrees a second", "{:.0f}", "runs straighter than most", "weaves more than most"),
)


def player_sections(maps: dict[str, People], tick: float, selection: Selection) -> list[Section]:
    """Each player is shown on the map where they played most, beside the others there."""
    stride = max(round(_SKETCH_SECONDS / tick), 1)
    stays = [(len(play.clip), name, map) for map, own in maps.items() for name, play in own.items()]
    home = {name: (steps, map) for steps, name, map in sorted(stays) if name}
    names = selection.choose({name: home[name][0] for name in sorted(home)})
    portraits, backdrops = {}, list[Sketch]()
    for map in dict.fromkeys(home[name][1] for name in names):
        people = maps[map]
        everywhere = np.concatenate([play.places for play in people.values()])
        bounds = np.array([[axis.min(), axis.max()] for axis in (everywhere.real, everywhere.imag)])
        figures = _figures(people, tick, stride)
        usual = np.median(list(figures.values()), axis=0)
        for name in (each for each in names if home[each][1] == map):
            portraits[name] = Portrait(
                name,
                f"{home[name][0] * tick:,.0f} s{f' on {map}' if map else ''}",
                _in_words(figures[name], usual),
                [
                    trait(title, own, other, form.format)
                    for (title, form, *_), own, other in zip(
                        _TRAITS, figures[name], usual, strict=True
                    )
                ],
                _sketch(people[name].lives(), bounds, stride, _SKETCH_POINTS),
                len(backdrops),
            )
        lives = [life for play in people.values() for life in play.lives()[:3]]
        backdrops.append(_sketch(lives, bounds, stride, _BACKDROP_POINTS))
    text = "How each recorded player moves, and a minute of where they went, over the others' ways."
    gallery = Gallery([portraits[name] for name in names], len(home) - len(names), backdrops)
    return gallery_section(text, gallery)


def _figures(people: People, tick: float, stride: int) -> dict[str, Floats]:
    """The values of `_TRAITS`, from the places alone, since not every game logs a view."""
    steps = {
        name: np.concatenate([np.r_[np.diff(life[::stride]), np.nan] for life in play.lives()])
        for name, play in people.items()
    }
    lengths = np.nan_to_num(np.abs(np.concatenate(list(steps.values()))))
    still, found = _STILL * np.quantile(lengths, 0.9), {}
    for name, step in steps.items():
        known, moving = np.abs(step[np.isfinite(step)]), np.abs(step) > still
        turns = np.angle(step[1:] * step[:-1].conj(), deg=True)[moving[1:] & moving[:-1]]
        speed, stands, turn = (
            each.mean() if len(each) else 0.0 for each in (known, known <= still, np.abs(turns))
        )
        found[name] = np.array([speed / (stride * tick), stands, turn / (stride * tick)])
    return found


def _in_words(own: Floats, usual: Floats) -> str:
    notable = np.abs(own - usual) > _NOTABLE * np.maximum(usual, [0, 0.3, 0])
    words = (_TRAITS[at][2 + (own[at] > usual[at])] for at in np.flatnonzero(notable))
    return "; ".join(map(str, words)) or "much like the others"


def _sketch(lives: Sequence[Points], bounds: Floats, stride: int, points: int) -> Sketch:
    """`bounds` has the least and the greatest of the map's x, and of its y."""
    lines, span = [], np.ptp(bounds, axis=1).max() or 1.0
    for life in lives:
        if len(kept := life[::stride][:points]):
            lines.append(0.5 + (np.c_[kept.real, kept.imag] - bounds.mean(axis=1)) / span)
        points -= len(kept)
    return Sketch(lines)
