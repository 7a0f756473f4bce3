import polars as pl
import pytest
import skirmish
from bot_cases import laps
from playthings import arcs, objects_of, routines

import playprint as pp
from playprint.games.betting import simulate

NAMES = ["<b>x</b>", "=1+1", "../a", "名前", "$\\frac$"]
ROCK = "<i>rock</i>"


@pytest.fixture(scope="session")
def names():
    """Names that a page, a spreadsheet, a path, a font or Matplotlib might take for more."""
    return NAMES


@pytest.fixture(scope="session")
def subjects():
    """An evaluation and a model of each job, in which those names occur."""
    strokes = arcs(dict(zip(NAMES, [0.2, 0.1, 0, -0.1, -0.2], strict=True)), each=40)
    objects = objects_of(strokes).with_columns(pl.col("kind").replace("rock", ROCK))
    hands = simulate(players=5, hands=100)
    hands = hands.with_columns(
        pl.col("player").replace(hands["player"].unique().sort(), NAMES),
        pl.col("hand").replace("weak", ROCK),
    )
    episodes = routines(each=4).with_columns(
        pl.col("label").replace({"greet": NAMES[0], "leave": NAMES[1], "feint": NAMES[2]}),
        pl.col("fluent").replace({"a": NAMES[3], "b": NAMES[4], "c": ROCK}),
    )
    tracks = pl.concat(
        laps(name, count=1, radius=200 + 20 * at).with_columns(map=pl.lit(map))
        for map, names in ((ROCK, NAMES[:3]), (NAMES[4], NAMES[3:]))
        for at, name in enumerate(names)
    )
    bot = pp.BotModel().fit(tracks)
    played = pl.concat(bot.run(map=map, lives=1, seconds=5) for map in bot.maps)
    games = skirmish.matches(60).rename({"n_pikes": f"n_{ROCK}"})
    games = games.with_columns(
        pl.col("player").replace(games["player"].unique().sort(), NAMES[:4]),
        pl.col("strategy").replace({"riders": NAMES[4], "pikes": NAMES[3]}),
        map=pl.lit(NAMES[2]),
    )
    mode = pl.when(pl.col("game") < "g0015").then(pl.lit("om")).otherwise(pl.lit("auto"))
    found = {
        "trajectories": pp.evaluate_trajectories(strokes, objects=objects),
        "decisions": pp.evaluate_decisions(hands, methods="auto"),
        "activities": pp.evaluate_activities(episodes, folds=2),
        "strategy": pp.evaluate_strategy(games, test=games.with_columns(mode=mode)),
    }
    models = {f"{job} model": each.model for job, each in found.items()}
    return found | models | {"bots": pp.evaluate_bots(played, tracks), "bots model": bot}


@pytest.fixture(
    params=[
        job + kind
        for job in ("trajectories", "decisions", "activities", "bots", "strategy")
        for kind in ("", " model")
    ]
)
def subject(request, subjects):
    return subjects[request.param]
