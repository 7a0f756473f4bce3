"""The recorded people: each one's way of moving beside the typical one, and a replay of a few."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from playprint.bots.evaluation.evaluate import Comparison
from playprint.bots.evaluation.motion import Motion
from playprint.bots.interface import Points, RecordedPlay
from playprint.kernels import Floats, Ints
from playprint.reports.bots.replay import SHOT, Life, replay
from playprint.reports.drawing import BLUE, CATEGORIES, INK
from playprint.reports.parts import Gallery, Key, Portrait, Section, Sketch
from playprint.reports.players import Cast, gallery_section, trait

REPLAY_SECONDS = 20.0
_REPLAYED_PEOPLE = 3  # More are hard to follow.
_SKETCH_SECONDS = 0.3  # between two points of a sketch, or between two looks at the course
_SKETCH_POINTS = 200  # of one player, which is a minute
_BACKDROP_POINTS = 4000
_STILL = 0.1  # of the map's running speed
_NOTABLE = 0.15  # of the typical figure, and of 10 points of a share
_TRAITS = (
    ("speed, units a second", "{:,.4g}", "slower than most", "faster than most"),
    ("stands still", "{:.0%}", "stands still less than most", "stands still more than most"),
    ("turns, degrees a second", "{:.0f}", "runs straighter than most", "weaves more than most"),
)


class Play(NamedTuple):
    """One player's or one bot's steps on a map."""

    places: Points
    clip: Ints

    def lives(self) -> list[Points]:
        return np.split(self.places, np.flatnonzero(np.diff(self.clip)) + 1)


People = dict[str, Play]
"""By name. Tracks that name nobody are under ""."""


def recorded_people(recorded: RecordedPlay) -> People:
    spans = {name: slice(*rows) for name, rows in recorded.players.items()}
    return {name: Play(recorded.places[own], recorded.clip[own]) for name, own in spans.items()}


def compared_people(comparison: Comparison) -> People:
    """Where a person is on both sides, the play that was not held out stands for them."""
    people = {}
    for side in (comparison.reference, comparison.others):
        # A player's steps lie together.
        cuts = np.flatnonzero(side.player[1:] != side.player[:-1]) + 1
        for rows in np.split(np.arange(len(side)), cuts):
            people[side.player[rows[0]]] = Play(side.place[rows], side.clip[rows])
    return people


def player_sections(maps: dict[str, People], tick: float, cast: Cast) -> list[Section]:
    """Each player is shown on the map where they played most, beside the others there."""
    stride = max(round(_SKETCH_SECONDS / tick), 1)
    stays = [(len(play.clip), name, map) for map, own in maps.items() for name, play in own.items()]
    home = {name: (steps, map) for steps, name, map in sorted(stays) if name}
    names = cast.choose({name: home[name][0] for name in sorted(home)})
    portraits, backdrops = {}, list[Sketch]()
    for map in dict.fromkeys(home[name][1] for name in names):
        people = maps[map]
        everywhere = np.concatenate([play.places for play in people.values()])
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
                _sketch(people[name].lives(), everywhere, stride, _SKETCH_POINTS),
                len(backdrops),
            )
        lives = [life for play in people.values() for life in play.lives()[:3]]
        backdrops.append(_sketch(lives, everywhere, stride, _BACKDROP_POINTS))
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


def _sketch(lives: Sequence[Points], frame: Points, stride: int, points: int) -> Sketch:
    corners = np.array([[axis.min(), axis.max()] for axis in (frame.real, frame.imag)])
    lines, span = [], np.ptp(corners, axis=1).max() or 1.0
    for life in lives:
        if len(kept := life[::stride][:points]):
            lines.append(0.5 + (np.c_[kept.real, kept.imag] - corners.mean(axis=1)) / span)
        points -= len(kept)
    return Sketch(lines)


def replay_section(maps: dict[str, tuple[People, Play]], tick: float, cast: Cast) -> Section:
    """The longest life of each of a few people, and of the bot."""
    shown, longest = [], max(round(REPLAY_SECONDS / tick), 2)
    for map, (people, bot) in maps.items():
        busiest = sorted(people, key=lambda name: (name not in cast.named, -len(people[name].clip)))
        lives = [
            Life(name or "a player", max(people[name].lives(), key=len)[:longest], colour)
            for name, colour in zip(busiest[:_REPLAYED_PEOPLE], CATEGORIES, strict=False)
        ]
        lives.append(Life("the bot", max(bot.lives(), key=len)[:longest], BLUE))
        ground = np.concatenate([play.places for play in people.values()])
        shown.append(replay(map or "Players and the bot", ground, lives, tick))
    text = (
        "One life of each of a few players, and one of the bot, in real time. The lives were "
        "recorded apart, and begin together here. Grey is where players have been."
    )
    return Section("A replay", text, replays=shown)


def fight_section(comparisons: Sequence[Comparison], tick: float) -> Section:
    shown, longest = [], max(round(REPLAY_SECONDS / tick), 2)
    for map, bot, reference, others in comparisons:
        people = [*islice(_busiest_fights(others, longest), _REPLAYED_PEOPLE - 1)]
        people.append(next(_busiest_fights(reference, longest)))
        fights = [
            (own.player[0] or "a player", own, CATEGORIES[at]) for at, own in enumerate(people)
        ]
        for name, own, colour in [*fights, ("the bot", next(_busiest_fights(bot, longest)), BLUE)]:
            life = Life(name, own.place, colour, (own.heading, own.firing == 1, own.opponent))
            shown.append(replay(map or "A fight", others.place, [life], tick))
    legend = [Key("the opponent in view", INK, "dot"), Key("firing", SHOT, "dashes")]
    text = "The life of each with the most fighting, in real time. Grey is where players have been."
    return Section("A replay of fights", text, replays=shown, legend=legend)


def _busiest_fights(side: Motion, longest: int) -> Iterator[Motion]:
    """One life of each player, the one with most fighting first."""
    early = np.arange(len(side)) - np.searchsorted(side.clip, side.clip) < longest
    clips, firsts, which = np.unique(side.clip, return_index=True, return_inverse=True)
    seen = set()
    for at in np.argsort(-np.bincount(which, early & side.in_view), kind="stable"):
        if (name := side.player[firsts[at]]) not in seen:
            seen.add(name)
            yield side[early & (side.clip == clips[at])]
