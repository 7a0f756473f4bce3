"""The papers' experiment with simulated players, written out as tables."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from playprint.arguments import checked_whole
from playprint.games.space_navigator.game import Game
from playprint.games.space_navigator.habits import Habits, draw_habits
from playprint.games.space_navigator.hand import SAMPLE_RATE
from playprint.games.space_navigator.player import SimulatedPlayer, Stroke
from playprint.games.space_navigator.rules import DIFFICULTIES
from playprint.progress import announce

_STEP = "Simulating Space Navigator"


@dataclass(frozen=True)
class SimulatedPlay:
    """What simulated players drew, saw and scored.

    Example:
        >>> simulate(players=1, games=1).objects.columns
        ['stroke', 'kind', 'x', 'y']
    """

    strokes: pl.DataFrame
    """player, episode, stroke, t, x, y: a row for each pointer sample, on the game clock."""
    objects: pl.DataFrame
    """stroke, kind, x, y: a row for each thing in view when a stroke began."""
    scores: pl.DataFrame
    """player, episode, difficulty, score, and counts of what happened: a row for each game."""
    habits: dict[str, Habits]
    """Each player's habits in their first game."""


def simulate(
    *, players: int = 8, games: int = 4, seed: int = 0, widest_bow: float | None = None
) -> SimulatedPlay:
    """Let simulated players play.

    Every round of four games has each difficulty once, in random order. Asking for more players
    or more games leaves the play of the earlier ones as it was, unless `widest_bow` is given.

    Args:
        players: How many players, each with habits of their own.
        games: How many games each plays.
        seed: The same seed gives the same play.
        widest_bow: Spread the players' bows evenly, from this far left to this far right.

    Returns:
        Their strokes, the objects in view, their scores and their habits.

    Raises:
        InputError: A count is below 1, or the seed below 0.

    Example:
        >>> play = simulate(players=1, games=2)
        >>> play.scores.select("player", "episode").rows()
        [('sim01', 'game01'), ('sim01', 'game02')]
    """
    checked_whole("players", players, least=1)
    checked_whole("games", games, least=1)
    checked_whole("seed", seed, least=0)
    habits: dict[str, Habits] = {}
    strokes: dict[tuple[str, str, str], Stroke] = {}
    scores: list[dict[str, str | int]] = []
    streams = np.random.default_rng(seed).spawn(players)
    for player, random in zip(_names("sim", players), streams, strict=True):
        habits[player] = draw_habits(random)
        if widest_bow is not None:
            side = (2 * len(habits) - players - 1) / max(players - 1, 1)
            habits[player] = replace(habits[player], bow=side * widest_bow)
        difficulties: list[str] = []
        for played, episode in enumerate(_names("game", games)):
            announce(_STEP, len(scores), players * games)
            difficulties = difficulties or random.permutation(list(DIFFICULTIES)).tolist()
            game = Game(difficulty=difficulties.pop(), seed=int(random.integers(2**63)))
            simulated = SimulatedPlayer(habits[player].after(played), game, random)
            simulated.play()
            for number, stroke in enumerate(simulated.strokes, start=1):
                strokes[player, episode, f"{player}-{episode}-{number:03}"] = stroke
            scores.append({"player": player, "episode": episode, **_summary(game, simulated)})
    announce(_STEP, len(scores), players * games)
    keys = pl.DataFrame(list(strokes), schema=["player", "episode", "stroke"], orient="row")
    drawn = list(strokes.values())
    return SimulatedPlay(
        _stroke_table(keys, drawn), _object_table(keys, drawn), pl.DataFrame(scores), habits
    )


def _names(prefix: str, count: int) -> list[str]:
    """Numbered names, padded so that they sort in order."""
    digits = max(2, len(str(count)))
    return [f"{prefix}{number:0{digits}}" for number in range(1, count + 1)]


def _summary(game: Game, simulated: SimulatedPlayer) -> dict[str, str | int]:
    counts = Counter(event.kind for event in simulated.events)
    return {
        "difficulty": game.difficulty,
        "score": game.score,
        "strokes": len(simulated.strokes),
        "redraws": sum(stroke.redraw for stroke in simulated.strokes),
        "landings": counts["landing"],
        "bonuses": counts["bonus"],
        "ships_collided": counts["collision"],
        "zone_entries": counts["zone_entry"],
        "zone_seconds": counts["zone_second"],
        "exits": counts["exit"],
    }


def _stroke_table(keys: pl.DataFrame, strokes: list[Stroke]) -> pl.DataFrame:
    counts = np.array([len(stroke.places) for stroke in strokes])
    owners = np.repeat(np.arange(len(strokes)), counts)
    samples = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    t = np.array([stroke.t for stroke in strokes])[owners] + samples / SAMPLE_RATE
    places = np.concatenate([stroke.places for stroke in strokes])
    return keys[owners].with_columns(
        t=pl.Series(t), x=pl.Series(places.real), y=pl.Series(places.imag)
    )


def _object_table(keys: pl.DataFrame, strokes: list[Stroke]) -> pl.DataFrame:
    owners = np.repeat(np.arange(len(strokes)), [len(stroke.objects) for stroke in strokes])
    objects = [seen for stroke in strokes for seen in stroke.objects]
    return keys.select("stroke")[owners].with_columns(
        pl.Series(name, [seen[column] for seen in objects])
        for column, name in enumerate(("kind", "x", "y"))
    )
