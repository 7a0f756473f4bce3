"""The sections in which a few players' lives, and the bot's, are replayed."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from playprint.bots.evaluation.evaluate import Comparison
from playprint.bots.evaluation.motion import Motion
from playprint.reports.bots.animation import SHOT, Life, replay
from playprint.reports.bots.people import People, Play
from playprint.reports.drawing import BLUE, CATEGORIES, INK
from playprint.reports.parts import Key, Section
from playprint.reports.players import Selection

REPLAY_SECONDS = 20.0
_REPLAYED_PEOPLE = 3  # More are hard to follow.


def replay_section(
    maps: dict[str, tuple[People, Play]], tick: float, selection: Selection
) -> Section:
    """The longest life of each of a few people, and of the bot."""
    shown, longest = [], max(round(REPLAY_SECONDS / tick), 2)
    for map, (people, bot) in maps.items():
        busiest = sorted(
            people, key=lambda name: (name not in selection.named, -len(people[name].clip))
        )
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
