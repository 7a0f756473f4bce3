"""The rules and the words by which all jobs say how good a model is."""

import shlex
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from playprint.model import Model, names_of, roles_of
from playprint.reports.parts import Grade, Verdict
from playprint.tables import Roles

FEWEST_TESTED = 20  # With fewer, one answer moves a share by more than five points.
# The shares of a simple rule's error that a model must take away.
GOOD = 1 / 3
FAIR = 1 / 20


def grade(error: float, simple_error: float, tested: int, good: float = GOOD) -> Grade:
    """A model is judged beside a rule that needs no model, such as a straight line."""
    if tested < FEWEST_TESTED:
        return "unsure"
    if error >= (1 - FAIR) * simple_error:
        return "poor"
    return "good" if error <= (1 - good) * simple_error else "fair"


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


def with_interval(score: Mapping[str, Any], name: str, style: str) -> str:
    if score[name] is None:
        return ""
    low, high = score[f"{name}_low"], score[f"{name}_high"]
    return f"{score[name]:{style}}" + ("" if low is None else f" ({low:{style}} to {high:{style}})")


def origin(model: Model[Any]) -> str:
    """Which model a chapter is about, and what it learned from."""
    (file, data), method = names_of(model), model.get_params()["method"]
    return (
        f"Model: {file or f'an unsaved {type(model).__name__}'}, by the method {method}. "
        f"Data: {data or 'not recorded in this file'}."
    )


def untested(model: Model[Any], *, before: str = "", after: str = "", advice: str = "") -> Verdict:
    """How to find out. `before` and `after` are the job's own arguments, around the data."""
    data = PurePath(names_of(model)[1])
    named = data.name if data.suffix and " " not in data.suffix else "YOUR_DATA"
    words = ["playprint", model.kind, "evaluate", before, shlex.quote(named), after]
    command = " ".join(filter(None, [*words, *_flags(roles_of(model)), "--report evaluation.html"]))
    text = (
        f"It has to be tested on play that it has not seen. {advice}This does so, and writes a "
        f"report that answers the question (in Python, evaluate_{model.kind}):"
    )
    return Verdict("untested", text, [command])


def method_flag(method: str) -> str:
    return "" if method == "auto" else f"--method {method}"


def _flags(roles: Roles) -> list[str]:
    """The options with which the training table was read."""
    flags, usual = [], Roles().to_dict()
    for name, value in roles.to_dict().items():
        if value == usual[name] or name == "whole_vectors":
            continue
        flag = name.replace("_", "-")
        if name == "columns":
            flags += [
                f"--column {shlex.quote(f'{ours}={theirs}')}" for ours, theirs in value.items()
            ]
        elif isinstance(value, bool):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            text = ",".join(value) if isinstance(value, list) else str(value)
            flags.append(f"--{flag} {shlex.quote(text)}")
    return flags
