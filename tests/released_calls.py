"""Every call that a stored model answers, made through the public names alone.

A kind has `answers`, which never change, and `draws`, which are random: each is a few numbers
from one seed, whose distribution over seeds never changes. Both take a function that loads the
model anew, because learning changes it.
"""

from functools import cache
from pathlib import Path

import card_table
import numpy as np
import playthings
import polars as pl
import skirmish

ENDS = {"start": (300, 500), "goal": (700, 400)}
SCENE = {**ENDS, "objects": [("rock", 500, 470), ("coin", 420, 600)], "context": {"wind": 1.0}}
WIND = {"context": {"wind": 0.5}}


def trajectory_answers(load):
    model = load()
    strokes = playthings.arcs({**playthings.BOWS, "new": 0.1}, each=2, seed=1, wind=0.05)
    queries, objects = playthings.queries_of(strokes), playthings.objects_of(strokes)

    def path(player):
        return model.predict_one(player=player, **SCENE)[::7]

    yield "players", model.players
    yield "predict", model.predict(queries, objects=objects).gather_every(7)
    yield "identify", model.identify(strokes)
    yield "styles", model.styles()
    yield "insights", model.insights()
    yield "predict_one", [path(player) for player in ("left", "right", "nobody", None)]
    rng = np.random.default_rng(2)
    for player in ("left", "newcomer"):
        for count in range(12):
            points = playthings.arc(-0.3, *playthings.way(rng), rng)
            model.learn_one(player=player, points=points[:, count % 2 :], **WIND)
        yield f"learn_one as {player}", path(player)
    yield "update", model.update(strokes, objects=objects).identify(strokes)
    yield "styles after learning", model.styles()
    model.forget("right")
    yield "forget", [path("right"), model.players]


def trajectory_draws(load):
    model, query = load(), playthings.queries_of(playthings.arcs(each=1, seed=1, wind=0.05))

    def features(points):
        return [points[-1, 0], *points[12, 1:], *points[25, 1:]]

    def one(player):
        return lambda seed: features(
            model.predict_one(player=player, **SCENE, sample=True, seed=seed)
        )

    def from_table(seed):
        rock = query[0].select("stroke", kind=pl.lit("rock"), x=500, y=500)
        points = model.predict(query[0], objects=rock, sample=True, seed=seed)
        return features(points["t", "x", "y"].to_numpy())

    yield "sample of a player", one("left")
    yield "sample of the population", one(None)
    yield "sample from a table", from_table


def _question(model, seed):
    rng = np.random.default_rng(seed)
    state, options = (
        card_table.deal if model.summary()["form"] == "choices" else card_table.offer
    )(rng)
    return {"state": state, "options": options}


def decision_answers(load):
    model = load()
    table = (card_table.hands if model.summary()["form"] == "choices" else card_table.drafts)(4, 1)
    yield "players and actions", [model.players, model.actions]
    yield "predict", model.predict(table)
    yield "identify", model.identify(table)
    yield "styles and types", [model.styles(), model.types()]
    for player in (model.players[0], "newcomer"):
        found = []
        for seed in range(12):
            question = {"player": player, "episode": "s0g0", **_question(model, seed)}
            found.append(model.predict_one(**question))
            model.learn_one(**question, action=next(iter(question["options"])))
        yield f"predict_one and learn_one as {player}", found
    yield "update", model.update(table).predict(table)


def decision_draws(load):
    model = load()
    questions = [_question(model, seed) for seed in range(6)]

    def act(seed):
        ghost = model.spawn(player=model.players[0], seed=seed)
        return [list(each["options"]).index(ghost.act(**each)) for each in questions]

    yield "act", act


def activity_answers(load):
    model = load()
    series = model.summary()["takes"] == "series"
    episodes = (playthings.pursuits if series else playthings.routines)(each=1, seed=1)
    yield "labels", model.labels
    for verb in ("predict", "infer", "segment", "explain"):
        yield verb, getattr(model, verb)(episodes)
    yield "signatures", model.signatures()
    if series:
        samples = [(at / 10, row) for at, row in enumerate(episodes.head(60).rows(named=True))]
    else:
        yield "segment of a recording", model.segment(playthings.end_to_end(episodes))
        samples = list(enumerate([["a"]] * 10 + [["b", "wind"]] * 10 + [{"c": True}] * 10))
    # The last sample comes after a gap.
    samples.append((samples[-1][0] * 3, samples[0][1]))
    watch = model.watch()
    yield "observe", [vars(watch.observe(t, sample)) for t, sample in samples][::5]


def bot_answers(load):
    model = load()
    yield "players and maps", [model.players, model.maps]
    state = model.run(lives=1, seconds=0.1).row(0, named=True)
    yield "fields of an action", sorted(model.spawn(seed=0).act(state))


def bot_draws(load):
    model = load()
    # A state that is the same whatever the model does, as a game would send it.
    states = _walk().drop("t").rows(named=True)
    goal = {name: states[-1][name] for name in "xy"}

    def run(**keywords):
        def features(seed):
            tracks = model.run(lives=1, seconds=1.5, seed=seed, **keywords)
            x, y, yaw = tracks["x", "y", "yaw"].to_numpy().T
            turns = np.diff(np.unwrap(yaw, period=360))
            arrived = tracks["arrived"].mean() if "arrived" in tracks else 0
            return [x[-1], y[-1], np.hypot(np.diff(x), np.diff(y)).mean(), turns.std(), arrived]

        return features

    def act(seed):
        bot = model.spawn(player="p01", seed=seed)
        actions = [bot.act(state) for state in states[:10]]
        bot.go_to(goal)
        actions += [bot.act(state) for state in states[10:20]]
        return pl.DataFrame(actions).select(sorted(actions[0])).cast(pl.Float64).mean().row(0)

    yield "run as everyone", run()
    yield "run as a player", run(player="p02")
    yield "run to a goal", run(goal=goal)
    yield "act", act


@cache
def _walk():
    return pl.read_csv(Path(__file__).parent / "released" / "walk.csv")


@cache
def _sides(seed):
    game = skirmish.matches(3, seed=seed).filter(game=f"g{seed % 3:04}")
    return list(zip(*(side.rows(named=True) for side in game.partition_by("player")), strict=True))


def _play(match, seed=1):
    return [match.observe(own["t"], own, theirs) for own, theirs in _sides(seed)]


def strategy_answers(load):
    model = load()
    yield "maps and strategies", [model.maps, model.strategies()]
    yield "predict", model.predict(skirmish.matches(1, seed=1))
    yield "styles", model.styles()
    for mode in ("auto", "fixed", "blind"):
        yield mode, [_play(model.start(mode=mode, seed=0), game) for game in (1, 2, 3)]
    match, standing = model.start(seed=0), []
    for own, theirs in _sides(1):
        match.observe(own["t"], own, theirs)
        standing.append([match.win_probability, match.style])
    yield "win_probability and style", standing
    yield "reasons", match.reasons()
    match.finish(0)
    for game in range(2, 8):
        _play(match := model.start(seed=0), game)
        match.finish(game % 2)
    yield "finish", [model.summary()["games"], _play(match := model.start(seed=0)), match.reasons()]


def strategy_draws(load):
    model = load()

    def choices(**keywords):
        def features(seed):
            chosen = _play(model.start(seed=seed, **keywords))[:: skirmish.TURNS_A_PHASE]
            return [skirmish.STRATEGIES.index(each) for each in chosen]

        return features

    def held(seed):
        model.forget("ann")
        outcomes = skirmish.series(model, 4, seed=seed, opponent="ann", win_rate=0.3)
        return outcomes.tolist()

    for mode in ("om", "basic", "disabled", "explore"):
        yield mode, choices(mode=mode)
    for mode in ("auto", "om", "basic"):
        yield f"{mode} for a tie", choices(mode=mode, fitness=0)
    yield "a held win rate", held


ANSWERS = {
    "trajectories": trajectory_answers,
    "decisions": decision_answers,
    "activities": activity_answers,
    "bots": bot_answers,
    "strategy": strategy_answers,
}
DRAWS = {
    "trajectories": trajectory_draws,
    "decisions": decision_draws,
    "activities": lambda load: (),
    "bots": bot_draws,
    "strategy": strategy_draws,
}
