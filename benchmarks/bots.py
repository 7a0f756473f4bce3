"""How bots play: how like people, how surely to a goal, and how like one player."""

from collections.abc import Iterator

from benchmarks import bot_goals, bot_likeness, bot_styles
from benchmarks.figures import Figure


def figures() -> Iterator[Figure]:
    for part in (bot_likeness, bot_goals, bot_styles):
        yield from part.figures()
