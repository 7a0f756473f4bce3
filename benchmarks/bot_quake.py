"""QuakeWorld: whether opponents help to predict people, and whether its bots can be told."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import playprint as pp
from benchmarks.deathmatches import on_two_cores
from benchmarks.figures import Figure
from benchmarks.real_data import folder

SECONDS = 120  # of each held-out person
STRETCH_SECONDS = 0.25  # turning and firing are summed over this time
WITH, WITHOUT, ELSEWHERE = "its opponents", "no opponents", "opponents from another time"
STATE = ("t", "x", "y", "z", "yaw", "pitch", "health", "armor", "weapon", "ammo")
MEASURES = {
    "turning": "correlation with their turning",
    "pitch": "correlation with their change of pitch",
    "firing": "AUC for their firing",
}


def figures() -> Iterator[Figure]:
    tracks = _tracks()
    people = tracks.filter(~pl.col("bot"))
    shared = people.group_by("map").agg(pl.col("player").n_unique()).filter(pl.col("player") > 1)
    scores = on_two_cores(_predicted, shared["map"].sort())
    for measure, words in MEASURES.items():
        own = scores.pivot("given", index="map", values=measure)
        best = pl.max_horizontal(WITHOUT, ELSEWHERE)
        beside = "; ".join(f"with {each} {own[each].mean():.2f}" for each in (WITHOUT, ELSEWHERE))
        beside += f"; better than both for {len(own.filter(pl.col(WITH) > best))} of {len(own)}"
        least = round(max(own[WITHOUT].mean(), own[ELSEWHERE].mean()), 3)
        yield Figure(
            f"held-out people: {words}",
            own[WITH].mean(),
            at_least=None if measure == "pitch" else least,
            beside=beside,
        )

    found = pp.evaluate_bots(tracks.filter("bot"), people)
    for name, scores in (("movement", found.scores), ("movement, aim and firing", found.fights)):
        bots, person, _ = scores["auc"]
        beside = f"held-out play of the people {'too short' if person is None else f'{person:.2f}'}"
        yield Figure(f"the server's bots, AUC by {name}", bots, at_least=0.8, beside=beside)
    sentences = " ".join(found.tells["sentence"])
    yield Figure("what gives them away", len(found.tells), "tells", at_least=1, beside=sentences)


def _tracks() -> pl.DataFrame:
    tracks = pl.read_parquet(folder("combat") / "quakeworld.parquet")
    return tracks.with_columns(game="map").rename({"side": "team"})


def _predicted(map: str) -> pl.DataFrame:
    """The last person of a match is held out. A bot is given their states, and never moves."""
    tracks = _tracks()
    match = tracks.filter(map=map)
    player, team = match.filter(~pl.col("bot")).select("player", "team").sort("player").row(-1)
    training = tracks.with_columns(npc=pl.col("bot") | (pl.col("player") == player)).drop("bot")
    model = pp.BotModel().fit(training)
    own = match.filter("alive", pl.col("t") < pl.col("t").min() + SECONDS, player=player)
    opponents = match.filter("alive", pl.col("team") != team).group_by("t")
    opponents = opponents.agg(others=pl.struct("x", "y", "z", id="player"))
    others = own.join(opponents, on="t", how="left", maintain_order="left")["others"].to_list()
    half = len(others) // 2
    given = {WITH: others, WITHOUT: [[]] * len(others), ELSEWHERE: others[half:] + others[:half]}
    rows = []
    for name, seen in given.items():
        bot = model.spawn(map=map, seed=0)
        actions = pl.DataFrame(_actions(bot, own, seen))
        rows.append({"map": map, "given": name, **_agreement(own, actions)})
    return pl.DataFrame(rows)


def _actions(bot: pp.Bot, own: pl.DataFrame, seen: list) -> list[dict]:
    return [bot.act(*pair) for pair in zip(own.select(STATE).rows(named=True), seen, strict=True)]


def _agreement(own: pl.DataFrame, actions: pl.DataFrame) -> dict[str, float]:
    """Each action is set beside what the person did next."""
    turns = ((pl.col("yaw", "pitch").diff(-1).over("episode") + 180) % 360 - 180) * -1
    both = own.select("t", turns, fired=pl.col("action_attack").shift(-1)).hstack(actions)
    stretches = both.drop_nulls().group_by(pl.col("t") // STRETCH_SECONDS).mean()
    return {
        "turning": np.corrcoef(stretches["yaw"], stretches["yaw_rate"])[0, 1],
        "pitch": np.corrcoef(stretches["pitch"], stretches["pitch_rate"])[0, 1],
        "firing": roc_auc_score(stretches["fired"] > 0, stretches["action_attack"]),
    }
