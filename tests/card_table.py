"""Simulated players of two toy games, one for each form of table, whose habits are known."""

from functools import cache

import numpy as np
import polars as pl

ACTIONS = ("fold", "call", "raise")
# What each player adds to the log odds of raising: always, and with a weak hand.
HABITS = {"bold": (1.5, 0.0), "bluffer": (0.0, 3.0), "plain": (0.0, 0.0), "timid": (-1.5, 0.0)}
HANDS = ("weak", "fair", "strong")


def odds(habit, hand, pot, legal=ACTIONS):
    strength = HANDS.index(hand) - 1
    scores = {
        "fold": -1.5 * strength + (pot > 300) - 0.5,
        "call": 0.3,
        "raise": 1.2 * strength - 0.5 + habit[0] + habit[1] * (hand == "weak"),
    }
    weights = np.exp([scores[action] for action in legal])
    return dict(zip(legal, weights / weights.sum(), strict=True))


def deal(rng):
    """A state, and the legal actions: one who is short of chips cannot raise."""
    state = {"hand": str(rng.choice(HANDS)), "pot": int(rng.integers(10, 500))}
    return state, ACTIONS[: 2 if rng.random() < 0.15 else 3]


def choose(found, rng):
    return str(rng.choice(list(found), p=list(found.values())))


@cache
def hands(each=300, seed=0):
    """Choices: games of 50 hands each."""
    rng, rows = np.random.default_rng(seed), []
    for player, habit in HABITS.items():
        for t in range(each):
            state, legal = deal(rng)
            action = choose(odds(habit, **state, legal=legal), rng)
            keys = {"player": player, "episode": f"s{seed}g{t // 50}", "t": t}
            rows.append({**keys, "action": action, "legal": "|".join(legal), **state})
    return pl.DataFrame(rows)


# How much each player likes damage, and a low cost.
TASTES = {"brute": (2.0, 0.0), "miser": (0.0, 2.0), "even": (1.0, 1.0)}


def offer(rng):
    names = rng.choice(30, rng.integers(2, 6), replace=False)
    cards = {
        f"card{name}": {"damage": int(rng.integers(1, 9)), "cost": int(rng.integers(1, 6))}
        for name in names
    }
    return {"mana": int(rng.integers(3, 10))}, cards


@cache
def drafts(each=200, seed=0):
    """Options: a pick among two to five cards."""
    rng, rows = np.random.default_rng(seed), []
    for player, (damage, cost) in TASTES.items():
        for t in range(each):
            state, cards = offer(rng)
            scores = [damage * c["damage"] / 2 - cost * c["cost"] / 1.3 for c in cards.values()]
            picked = list(cards)[np.argmax(scores + rng.gumbel(size=len(cards)))]
            keys = {"player": player, "episode": f"s{seed}g{t // 50}", "t": t}
            rows += [
                {**keys, "action": name, "chosen": name == picked, **state, **card}
                for name, card in cards.items()
            ]
    return pl.DataFrame(rows)
