"""A toy strategy game, in which the right answer depends on the opponent.

Each side trains one unit a turn. Pikes beat riders, riders beat archers, and archers beat pikes.
An opponent keeps to one kind, which shows in the first phase, before any blow is struck.
"""

from functools import cache

import numpy as np
import polars as pl

KINDS = ("pikes", "riders", "archers")
COUNTER = {"riders": "pikes", "archers": "riders", "pikes": "archers"}
STRATEGIES = (*KINDS, "idle")
TURNS, TURNS_A_PHASE = 9, 3


def opening(**changes):
    """A side's state when the game begins."""
    return {"phase": 0, "n_pikes": 0, "n_riders": 0, "n_archers": 0, "safety": 20.0} | changes


def _edge(strategy, kind):
    if strategy == COUNTER[kind]:
        return 1.0
    return 0.0 if strategy == kind else -1.0


def play(choose, kind, rng, skill=0.0):
    """Play one game, asking `choose(t, own, theirs)` at each turn. Return the AI's outcome."""
    own, theirs = opening(), opening()
    for t in range(TURNS):
        own["phase"] = theirs["phase"] = t // TURNS_A_PHASE
        strategy = choose(t, dict(own), dict(theirs))
        theirs[f"n_{kind}"] += 1
        if strategy != "idle":
            own[f"n_{strategy}"] += 1
        if t >= TURNS_A_PHASE:
            blow = round(_edge(strategy, kind) - skill + rng.normal(0, 1.2), 2)
            (theirs if blow > 0 else own)["safety"] -= abs(blow)
    choose(TURNS, dict(own), dict(theirs))
    return float(own["safety"] > theirs["safety"])


def _logged(number, rng):
    kind, plan = KINDS[number % 3], rng.choice(STRATEGIES, 3).tolist()
    ours, others = [], []

    def choose(t, own, theirs):
        ours.append({"t": t, "strategy": plan[own["phase"]], **own})
        others.append({"t": t, "strategy": None, **theirs})
        return plan[own["phase"]]

    outcome = play(choose, kind, rng)
    sides = (("ai", outcome, ours), (f"likes {kind}", 1 - outcome, others))
    return [
        {"game": f"g{number:04}", "player": player, "outcome": own, **row}
        for player, own, rows in sides
        for row in rows
    ]


@cache
def matches(games=60, seed=0):
    """Games in which the AI drew a strategy at random in each phase."""
    rng = np.random.default_rng(seed)
    return pl.DataFrame([row for number in range(games) for row in _logged(number, rng)])


def series(model, games, *, kinds=KINDS, skill=0.0, seed=0, learn=False, **settings):
    """The model's outcomes, against each of the kinds in turn."""
    rng, outcomes = np.random.default_rng(seed), []
    for number in range(games):
        match = model.start(seed=seed * games + number, **settings)
        outcomes.append(play(match.observe, kinds[number % len(kinds)], rng, skill))
        match.finish(outcomes[-1], learn=learn)
    return np.array(outcomes)
