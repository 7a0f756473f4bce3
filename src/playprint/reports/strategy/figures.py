"""A strategy evaluation's figures in words, for the report and the terminal alike."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from playprint.messages import count_of
from playprint.reports.parts import Finding, Grade, Verdict
from playprint.reports.verdicts import grade, worst
from playprint.strategy.evaluation.evaluate import StrategyEvaluation
from playprint.strategy.interface import commonest_outcome

_MODELS = {"playprint": "playprint", "fitness": "the paper's fitness", "coin": "a coin"}
_MODES = {
    "auto": "adapting to the opponent",
    "explore": "adapting, with experiments",
    "om": "the published method with styles",
    "basic": "the published method without styles",
    "blind": "the best plan that ignores the opponent",
    "fixed": "the best single strategy",
    "disabled": "a strategy at random",
}

Row = dict[str, Any]


def mode_in_words(mode: str) -> str:
    """A mode that is not one of ours keeps the user's name."""
    return _MODES.get(mode, mode or "as logged")


def tested(evaluation: StrategyEvaluation) -> str:
    counts = evaluation.counts
    return (
        f"Learned from {count_of(counts['learned'], 'game')}, and tested on {counts['tested']:,}: "
        f"{evaluation.tested_on}."
    )


def score_rows(evaluation: StrategyEvaluation) -> list[list[str]]:
    rows = [
        ["win probability by", "log loss (95%)", "right", "right at the end", "calibration error"]
    ]
    for name, loss, low, high, right, last, error in evaluation.scores.rows():
        interval = "" if low is None else f" ({low:.3f} to {high:.3f})"
        rows.append(
            [_MODELS[name], f"{loss:.3f}{interval}", _share(right), _share(last), f"{error:.3f}"]
        )
    return rows


def mode_rows(modes: pl.DataFrame) -> list[list[str]]:
    modes = modes.sort("map", "score", descending=[False, True], maintain_order=True)
    rows = [
        [name, mode, mode_in_words(mode), f"{games:,}", f"{score:.0%} ({low:.0%} to {high:.0%})"]
        for name, mode, games, score, low, high in modes.rows()
    ]
    rows.insert(0, ["map", "mode", "plays", "games", "score (95%)"])
    return rows if any(modes["map"]) else [row[1:] for row in rows]


def further(evaluation: StrategyEvaluation) -> Iterator[tuple[str, list[list[str]]]]:
    """More tables for the terminal, each with a line that leads into it."""
    if len(evaluation.modes):
        yield "The games that the AI won, where a draw counts half:", mode_rows(evaluation.modes)


def verdict(evaluation: StrategyEvaluation) -> Verdict:
    if (right := evaluation.scores["right"][0]) is None:
        return Verdict("unsure", "All the tested games were drawn.")
    blind = commonest_outcome(evaluation)
    text = (
        f"Over the course of games that it had not seen, it backs the eventual winner {right:.0%} "
        f"of the time, where {_blind_guess(blind)}."
    )
    found = grade(1 - right, 1 - blind, evaluation.counts["tested"])
    if contests := _contests(evaluation):
        own, other = contests[0]
        where = f" on {own['map']}, its worst of {len(contests)} maps" if len(contests) > 1 else ""
        unsure = "; so few games cannot show which is better" * (_graded(own, other) == "fair")
        text += (
            f" Adapting to its opponent{where}, the AI wins {own['score']:.0%} of its games, and "
            f"with {mode_in_words(other['mode'])} {other['score']:.0%}{unsure}. A draw counts as "
            "half a win."
        )
        found = worst([found, _graded(own, other)])
    return Verdict(found, text)


def findings(evaluation: StrategyEvaluation) -> list[Finding]:
    own, found = evaluation.scores.row(0, named=True), []
    if own["right"] is not None:
        guess = _blind_guess(commonest_outcome(evaluation))
        found.append(Finding(f"{own['right']:.0%}", f"of the time, it backs the winner; {guess}"))
    if own["right_at_end"] is not None:
        found.append(
            Finding(f"{own['right_at_end']:.0%}", "of the time, it does so as a game ends")
        )
    contests = _contests(evaluation)
    for each in contests[0] if contests else ():
        where = f" on {each['map']}" if len(contests) > 1 else ""
        meaning = f"of games{where} are won by {mode_in_words(each['mode'])}"
        found.append(Finding(f"{each['score']:.0%}", meaning))
    return found


def _blind_guess(right: float) -> str:
    """Only in logs of one side can one outcome be commoner than the other."""
    return "a coin gets 50%" if round(right, 2) == 0.5 else f"the commoner outcome gets {right:.0%}"


def _contests(evaluation: StrategyEvaluation) -> list[tuple[Row, Row]]:
    """`auto` and the best of the other modes, on each map where both were played. Worst first."""
    found = []
    for modes in evaluation.modes.sort("score", "mode", descending=True).partition_by("map"):
        by_mode = {row["mode"]: row for row in modes.rows(named=True)}
        if (own := by_mode.pop("auto", None)) and by_mode:
            found.append((own, next(iter(by_mode.values()))))
    order = ("poor", "fair", "good")
    return sorted(found, key=lambda p: (order.index(_graded(*p)), p[0]["score"] - p[1]["score"]))


def _graded(own: Row, other: Row) -> Grade:
    if own["score_high"] < other["score_low"]:
        return "poor"
    return "good" if own["score_low"] > other["score_high"] else "fair"


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"
