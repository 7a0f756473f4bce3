"""Your own game, plugged in: a tug of war in which spears beat horses, horses bows, bows spears."""

import random

import polars as pl

import playprint as pp

UNITS, rng = ["spear", "horse", "bow"], random.Random(0)


def play(favourite, choose):
    """One game against a player who mostly builds one unit. Returns the AI's outcome."""
    ours, theirs = ({f"n_{unit}": 0 for unit in UNITS} for _ in range(2))
    for t in range(12):
        ours[f"n_{choose(t, dict(ours), dict(theirs))}"] += 1
        theirs[f"n_{rng.choice([favourite] * 6 + UNITS)}"] += 1
    a, b = list(ours.values()), list(theirs.values())
    return float(sum(a[i - 1] * b[i] - b[i - 1] * a[i] for i in range(3)) + rng.gauss(0, 15) > 0)


# 1. Log some games in which the AI draws its strategy anew at a few fixed times.
rows = []
for game in range(400):
    plan, seen = rng.choices(UNITS, k=3), []
    outcome = play(rng.choice(UNITS), lambda *now: seen.append(now) or plan[now[0] // 4])  # noqa: B023
    for t, ours, theirs in seen:
        rows.append(
            dict(game=game, player="ai", t=t, outcome=outcome, strategy=plan[t // 4], **ours)
        )
        rows.append(dict(game=game, player="someone", t=t, **theirs))
model = pp.StrategyModel().fit(pl.DataFrame(rows))

# 2. Let the model choose: to win, or to win 30% of its games against each player.
for win_rate in (None, 0.3):
    outcomes = []
    for _ in range(60):
        match = model.start(opponent="p01", win_rate=win_rate)
        outcomes.append(play("horse", match.observe))
        match.finish(outcomes[-1])
    print(f"win_rate={win_rate}: the AI won {sum(outcomes) / len(outcomes):.0%}")
