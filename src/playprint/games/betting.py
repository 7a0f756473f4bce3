"""A small betting game, played by simulated players of a few types.

Each hand is one decision against the house: fold, call or raise. The house may fold to a raise;
otherwise the better cards win. The player sees only whether theirs are weak, fair or strong.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from playprint.kernels import Floats

ACTIONS = ("fold", "call", "raise")
HANDS = ("weak", "fair", "strong")
TYPES = ("bluffer", "cautious", "chaser")  # Players are of each in turn.
# The log odds of each action with each hand, which all players start from.
USUAL = np.array([[1.2, 0.0, -1.5], [-0.6, 1.0, -0.6], [-2.5, 0.2, 1.0]])
HABIT = 3.0  # what a type adds to the log odds of its action, in its situation
QUIRK = 0.15  # the spread of what each player adds to those of every action
POTS = (20, 50, 200)  # The cautious fold at the largest.
CAPPED = 0.15  # the share of hands in which the betting is capped, so that nobody can raise
HOUSE_FOLDS = 0.3  # the share of raises that win unseen


def simulate(*, players: int = 12, games: int = 4, hands: int = 75, seed: int = 0) -> pl.DataFrame:
    """A table of choices, whose features are hand, pot and last_hand (won, lost or folded)."""
    rng = np.random.default_rng(seed)
    quirks = rng.normal(0, QUIRK, (players, len(ACTIONS)))
    rows = [
        {"player": f"sim{player + 1:02}", "episode": f"game{game + 1}", **row}
        for player in range(players)
        for game in range(games)
        for row in _game(TYPES[player % len(TYPES)], quirks[player], hands, rng)
    ]
    return pl.DataFrame(rows, schema_overrides={"last_hand": pl.String})


def _game(
    kind: str, quirk: Floats, hands: int, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    last = None
    for t in range(hands):
        cards, house = rng.random(2)
        strength, pot = int(cards * len(HANDS)), int(rng.choice(POTS))
        legal = ACTIONS[:2] if rng.random() < CAPPED else ACTIONS
        habits = (
            kind == "cautious" and pot == max(POTS),
            kind == "chaser" and last == "lost",
            kind == "bluffer" and HANDS[strength] == "weak",
        )
        scores = USUAL[strength] + quirk + HABIT * np.array(habits) + rng.gumbel(size=len(ACTIONS))
        action = ACTIONS[int(scores[: len(legal)].argmax())]
        state = {"hand": HANDS[strength], "pot": pot, "last_hand": last}
        yield {"t": t, "action": action, "legal": "|".join(legal), **state}
        won = cards > house or (action == "raise" and rng.random() < HOUSE_FOLDS)
        last = "folded" if action == "fold" else "won" if won else "lost"
