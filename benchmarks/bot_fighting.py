"""Deathmatches in ViZDoom against two of its own bots: frags, aim, firing and human-likeness."""

from collections.abc import Iterator

import polars as pl

import playprint as pp
from benchmarks.deathmatches import CELL, MATCHES, SEEDS, Deathmatch, on_two_cores, play_for
from benchmarks.figures import Figure

SECONDS, OPPONENTS = 90, 2
DEFAULT, POSITIONS, BLIND = "default", "from positions alone", "blind to opponents"
SKILLS = {"skill 0": 0.0, "skill 1": 1.0}
FRAGS = {DEFAULT: {"at_least": 1}, "skill 0": {"at_most": 0.6}, "skill 1": {"at_least": 2}}
TARGETS = {"aim_error": {"at_least": 5, "at_most": 15}, "stray_fire": {"at_most": 0.55}}
MEASURES = {
    "aim_error": "median aim error when firing, in degrees",
    "reaction": "median seconds to the first shot",
    "stray_fire": "firing with nobody in view, over that with somebody",
    "moving_auc": "AUC against the held-out player, by movement",
    "auc": "AUC against the held-out player, by movement, aim and firing in fights",
}


def figures() -> Iterator[Figure]:
    for name in (DEFAULT, *SKILLS, POSITIONS, BLIND):
        seeds = SEEDS if name in FRAGS else SEEDS[:1]
        yield from _figures(name, on_two_cores(_scores, [name], MATCHES, seeds))


def _figures(name: str, scores: pl.DataFrame) -> Iterator[Figure]:
    scores = scores.with_columns(stray_fire=pl.col("fire_otherwise") / pl.col("fire_in_view"))
    own, people = (scores.filter(who=who) for who in ("bot", "reference"))
    by_seed = own.group_by("seed").agg(pl.sum("frags", "deaths")).sort("seed").rows()
    beside = "by seed " + ", ".join(f"{frags} to {deaths}" for _, frags, deaths in by_seed)
    ratio = own["frags"].sum() / own["deaths"].sum()
    yield Figure(f"{name}: frags a death", ratio, beside=beside, **FRAGS.get(name, {}))
    for measure, words in (pair for pair in MEASURES.items() if own[pair[0]].count()):
        target = TARGETS.get(measure, {}) if name == DEFAULT else {}
        beside = f"the training players {people[measure].mean():.2f}"
        yield Figure(f"{name}: {words}", own[measure].mean(), beside=beside, **target)


def _scores(bot: str, name: str, seed: int) -> pl.DataFrame:
    match = Deathmatch(name, sight=True)
    training, held_out = match.fights
    left_out = {POSITIONS: ["sees"], BLIND: ["sees", "game"]}.get(bot, [])
    model = pp.BotModel(seed=seed).fit(training.drop(left_out))
    with match.world(OPPONENTS) as world:
        tracks = play_for(model, world, SECONDS, skill=SKILLS.get(bot), seed=seed)
    # The held-out player is whom both the bot and the training players are told from.
    found = pp.evaluate_bots(tracks, held_out, test=training, cell=CELL, seed=seed)
    return found.fights.with_columns(
        moving_auc=found.scores["auc"],
        seed=seed,
        frags=world.frags,
        deaths=world.deaths,
    )
