"""A duel in the terminal, against an opponent that learns your habits while you play.

Type a move's first letter and Enter, or several letters at once. Type q to stop.
"""

import random
import sys

import polars as pl

import playprint as pp

BEATS = {"strike": "throw", "throw": "block", "block": "strike"}
MOVES, rng = {move[0]: move for move in BEATS}, random.Random(0)


def result(move, other):
    return "won" if BEATS[move] == other else "lost" if BEATS[other] == move else "tied"


# 1. Simulated players, whose random habits change, show the model what a habit can depend on.
rows = []
for player in range(30):
    habits, state = {}, {"yours": None, "mine": None, "result": None}
    cues = rng.choice([[], ["yours"], ["mine"], ["yours", "result"]])
    for _ in range(150):
        if rng.random() < 0.04:
            habits.clear()
        habit = habits.setdefault(tuple(state[cue] for cue in cues), rng.choice(list(BEATS)))
        yours, mine = rng.choice([habit] * 5 + list(BEATS)), rng.choice(list(BEATS))
        rows.append({"player": f"simulated {player}", "action": yours, **state})
        state = {"yours": yours, "mine": mine, "result": result(yours, mine)}
model = pp.DecisionModel().fit(pl.DataFrame(rows))

# 2. Each round, the opponent counters what it expects of you, and only then learns your move.
print("(s)trike beats (t)hrow, which beats (b)lock, which beats strike. (q)uit.", flush=True)
state, score = dict.fromkeys(state), {"won": 0, "lost": 0, "tied": 0}
for key in (key for line in sys.stdin for key in line.lower() if not key.isspace()):
    if key == "q":
        break
    if key not in MOVES:
        print(f"{key!r} is no move: type s, t, b or q.", flush=True)
        continue
    odds = model.predict_one(player="you", state=state)
    mine = max(BEATS, key=lambda move: odds[BEATS[move]] - odds[BEATS[BEATS[move]]])
    yours = MOVES[key]
    model.learn_one(player="you", state=state, action=yours)
    state = {"yours": yours, "mine": mine, "result": result(yours, mine)}
    score[state["result"]] += 1
    news = f"You {yours} (I gave that {odds[yours]:.0%}), I {mine}: you {state['result']}."
    print(f"{news:<56} You {score['won']}, I {score['lost']}", flush=True)
print("You won {won}, lost {lost} and tied {tied}.".format(**score))
