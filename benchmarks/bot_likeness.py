"""Human-likeness in ViZDoom, beside behaviour cloning and a person whom no bot learned from."""

from collections.abc import Iterator

import polars as pl
import polars.selectors as cs

import playprint as pp
from benchmarks.behaviour_cloning import Clone
from benchmarks.deathmatches import CELL, MATCHES, METHODS, SEEDS, Deathmatch, on_two_cores
from benchmarks.figures import Figure
from playprint.bots.world import World

LIVES, SECONDS = 30, 20
CLONE, WITHOUT_INPUTS, BABBLED = "behaviour cloning", "auto without inputs", "bayesian, babbled"
HELD_OUT, TRAINING = "the held-out player", "the training players"
MOST_AUC = {"auto": 0.65, "bayesian": 0.80}
MEASURES = {
    "occupancy_ratio": "occupancy ratio",
    "standing_still": "standing still",
    "speed_ratio": "speed ratio",
    "turn_change_ratio": "change of turn rate",
    "auc": "AUC against training players",
    "held_out_auc": "AUC against held-out player",
}


def figures() -> Iterator[Figure]:
    scores = on_two_cores(_scores, (*METHODS, CLONE), MATCHES, SEEDS)
    people = scores.filter(pl.col("who").is_in([HELD_OUT, TRAINING]))
    still = people.filter(who=TRAINING)["standing_still"].mean()
    for who in (*METHODS, CLONE, HELD_OUT, TRAINING):
        yield from _figures(who, scores, _targets(who, still) if who in METHODS else {})
    variants = on_two_cores(_scores, (WITHOUT_INPUTS, BABBLED), MATCHES, SEEDS[:1])
    for who in (WITHOUT_INPUTS, BABBLED):
        yield from _figures(who, variants, {})


def _targets(method: str, still: float) -> dict[str, dict[str, float]]:
    return {
        "occupancy_ratio": {"at_most": 1.05},
        "standing_still": {"at_most": round(still + 2, 2)},
        "speed_ratio": {"at_least": 0.9, "at_most": 1.2},
        "turn_change_ratio": {"at_least": 0.8, "at_most": 1.35},
        "auc": {"at_most": MOST_AUC[method]},
    }


def _figures(who: str, scores: pl.DataFrame, targets: dict[str, dict]) -> Iterator[Figure]:
    own = scores.filter(who=who)
    for measure, name in MEASURES.items():
        if (mean := own[measure].mean()) is None:
            continue
        beside = "; ".join(f"by {key} {_means(own, measure, key)}" for key in ("map", "seed"))
        unit = "%" if measure == "standing_still" else ""
        yield Figure(f"{who}: {name}", mean, unit, beside=beside, **targets.get(measure, {}))


def _means(scores: pl.DataFrame, measure: str, key: str) -> str:
    means = scores.group_by(key, maintain_order=True).agg(pl.col(measure).mean())[measure]
    return " ".join("none" if mean is None else f"{mean:.2f}" for mean in means)


def _scores(who: str, name: str, seed: int) -> pl.DataFrame:
    match = Deathmatch(name)
    with match.world() as world:
        bot = _learned(who, match.training, world, seed)
        tracks = bot.run(world, lives=LIVES, seconds=SECONDS, seed=seed)
    usual = pp.evaluate_bots(tracks, match.training, test=match.held_out, cell=CELL, seed=seed)
    # Replaying the training players flatters the AUC against them, so the people change sides too.
    swapped = pp.evaluate_bots(tracks, match.held_out, test=match.training, cell=CELL, seed=seed)
    aucs = dict(swapped.scores.select("who", "auc").rows())
    return usual.by_map.with_columns(
        pl.col("who").replace({"bot": who, "reference": HELD_OUT, "others": TRAINING}),
        pl.col("standing_still") * 100,
        held_out_auc=pl.col("who").replace_strict(
            {"bot": aucs["bot"], "others": aucs["reference"]}, default=None
        ),
        seed=seed,
    )


def _learned(who: str, tracks: pl.DataFrame, world: World, seed: int) -> pp.BotModel | Clone:
    if who == CLONE:
        return Clone(tracks, seed)
    if who == WITHOUT_INPUTS:
        return pp.BotModel(seed=seed).fit(tracks.drop(cs.starts_with("action_")))
    if who == BABBLED:
        return pp.BotModel(method="bayesian", seed=seed).fit(tracks).babble(world, seed=seed)
    return pp.BotModel(method=who, seed=seed).fit(tracks)
