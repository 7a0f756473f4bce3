"""The rules and the words by which all jobs say how good a model is."""

from collections.abc import Iterable, Mapping
from typing import Any

from playprint.reports.parts import Finding, Grade

FEWEST_TESTED = 20  # With fewer, one answer moves a share by more than five points.
# The shares of a simple rule's error that a model must take away.
GOOD = 1 / 3
FAIR = 1 / 20
NEGLIGIBLE = 0.0005  # An error so small is shown as 0.0%.
_WORST_FIRST: tuple[Grade, ...] = ("poor", "unsure", "fair", "trivial", "good")


def grade(error: float, simple_error: float, tested: int, good: float = GOOD) -> Grade:
    """A model is judged beside a rule that needs no model, such as a straight line."""
    if tested < FEWEST_TESTED:
        return "unsure"
    if simple_error < NEGLIGIBLE:
        return "trivial"
    if error >= (1 - FAIR) * simple_error:
        return "poor"
    return "good" if error <= (1 - good) * simple_error else "fair"


def worst(grades: Iterable[Grade]) -> Grade:
    return min(grades, key=_WORST_FIRST.index)


def personal_gain(score: Mapping[str, Any], players: int) -> str:
    """Whether a player's own model is surely better than one of everyone."""
    if score["gain_low"] is None:
        return "One player is too few to say whether knowing who plays helps."
    if score["gain_low"] > 0:
        return (
            f"Knowing the player helps: {score['players_gaining']:,} of {players:,} are predicted "
            "better by their own habits than by the typical player's."
        )
    if score["gain_high"] < 0:
        return "Players' own habits predict them worse than the typical player's do."
    return "Knowing the player makes no clear difference here."


def told_apart(auc: float, what: str) -> Finding:
    """An AUC is how often the right one of a pair is picked. Under a half, it is only noise."""
    if auc <= 0.5:
        return Finding("Guessing", f"is all that a program can do to tell {what}")
    return Finding(f"{auc:.0%}", f"of the time, a program can tell {what}; guessing gets 50%")
