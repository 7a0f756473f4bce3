"""Whether a bot in one player's style is nearest to that player's held-out lives."""

from collections.abc import Iterator

import polars as pl

import playprint as pp
from benchmarks.deathmatches import (
    CELL,
    MATCHES,
    METHODS,
    SEEDS,
    Deathmatch,
    on_two_cores,
    play_for,
)
from benchmarks.figures import Figure

# Two minutes of play, which is about the length of a match.
LIVES, SECONDS = 6, 20


def figures() -> Iterator[Figure]:
    bots = on_two_cores(_bots, METHODS, MATCHES, SEEDS)
    people = pl.concat(map(_people, MATCHES))
    for measure in ("movement", "occupancy"):
        ceiling, chance = (100 * people[column].mean() for column in (measure, "chance"))
        for method in METHODS:
            own = bots.filter(method=method)
            yield Figure(
                f"{method}: nearest to the imitated player, by {measure}",
                100 * own[measure].mean(),
                "%",
                at_least=60 if (method, measure) == ("auto", "movement") else None,
                beside=f"{len(own)} bots; chance {chance:.0f}%; "
                f"the {len(people)} players' own earlier lives {ceiling:.0f}%",
            )
    fighters = on_two_cores(_fighters, MATCHES, SEEDS[:1])
    for measure in ("movement", "fighting"):
        beside = (
            f"{len(fighters)} bots; the players' own earlier lives {people[measure].mean():.0%}"
        )
        name = f"auto, in a deathmatch: nearest to the imitated player, by {measure}"
        yield Figure(name, 100 * fighters[measure].mean(), "%", beside=beside)


def _fighters(name: str, seed: int) -> pl.DataFrame:
    match, played = Deathmatch(name, sight=True), []
    earlier, later = match.earlier_and_later()
    model = pp.BotModel(seed=seed).fit(earlier)
    for player in model.players:
        with match.world(opponents=2) as world:
            played.append(play_for(model, world, LIVES * SECONDS, player=player, seed=seed))
    return _nearest(pl.concat(played), earlier, later)


def _bots(method: str, name: str, seed: int) -> pl.DataFrame:
    match = Deathmatch(name)
    earlier, later = match.earlier_and_later()
    model = pp.BotModel(method=method, seed=seed).fit(earlier)
    with match.world() as world:
        tracks = pl.concat(
            model.run(world, lives=LIVES, seconds=SECONDS, player=player, seed=seed)
            for player in model.players
        )
    return _nearest(tracks, earlier, later).with_columns(method=pl.lit(method))


def _people(name: str) -> pl.DataFrame:
    earlier, later = Deathmatch(name, sight=True).earlier_and_later()
    return _nearest(earlier, earlier, later)


def _nearest(tracks: pl.DataFrame, earlier: pl.DataFrame, later: pl.DataFrame) -> pl.DataFrame:
    """For each player of the tracks, whether the nearest later lives are the right ones."""
    styles = pp.evaluate_bots(tracks, earlier, test=later, cell=CELL).styles
    right = pl.col("bot").str.strip_prefix("bot-") == pl.col("player")
    return styles.group_by("bot").agg(
        *(right.get(pl.col(each).arg_min()).alias(each) for each in styles.columns[3:]),
        chance=1 / pl.len(),
    )
