"""A strategy evaluation's figures in words, for the report and the terminal alike."""

from collections.abc import Iterator
from typing import Any

from playprint.messages import count_of
from playprint.reports.parts import Finding, Verdict
from playprint.reports.verdicts import grade
from playprint.strategy.evaluation.evaluate import StrategyEvaluation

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
_MOST_MAPS = 2  # that get a sentence in the verdict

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


def mode_rows(evaluation: StrategyEvaluation) -> list[list[str]]:
    modes = evaluation.modes.sort("map", "score", descending=[False, True], maintain_order=True)
    rows = [
        [name, mode, mode_in_words(mode), f"{games:,}", f"{score:.0%} ({low:.0%} to {high:.0%})"]
        for name, mode, games, score, low, high in modes.rows()
    ]
    rows.insert(0, ["map", "mode", "plays", "games", "score (95%)"])
    return rows if any(modes["map"]) else [row[1:] for row in rows]


def further(evaluation: StrategyEvaluation) -> Iterator[tuple[str, list[list[str]]]]:
    """More tables for the terminal, each with a line that leads into it."""
    if len(evaluation.modes):
        yield "The games that the AI won, where a draw counts half:", mode_rows(evaluation)


def verdict(evaluation: StrategyEvaluation) -> Verdict:
    if (right := evaluation.scores["right"][0]) is None:
        return Verdict("unsure", "All the tested games were drawn.")
    text = (
        f"Over the course of games that it had not seen, it backs the eventual winner {right:.0%} "
        "of the time, where a coin gets 50%."
    )
    found = grade(1 - right, 0.5, evaluation.counts["tested"])
    for where, own, other in _contests(evaluation):
        sure = own["score_low"] > other["score_high"] or own["score_high"] < other["score_low"]
        text += (
            f" Adapting to its opponent{where}, the AI wins {own['score']:.0%} of its games, and "
            f"with {mode_in_words(other['mode'])} {other['score']:.0%}"
            f"{'' if sure else '; so few games cannot show which is better'}."
        )
        if found == "good" and not own["score_low"] > other["score_high"]:
            found = "fair"
    if evaluation.modes["mode"].n_unique() > 1:
        text += " A draw counts as half a win."
    return Verdict(found, text)


def findings(evaluation: StrategyEvaluation) -> list[Finding]:
    own = evaluation.scores.row(0, named=True)
    found = [
        Finding(f"{own[name]:.0%}", meaning)
        for name, meaning in (
            ("right", "of the time, it backs the eventual winner; a coin gets 50%"),
            ("right_at_end", "of the time, it does so as a game ends"),
        )
        if own[name] is not None
    ]
    for where, *sides in _contests(evaluation):
        found += [
            Finding(
                f"{each['score']:.0%}", f"of games{where} are won by {mode_in_words(each['mode'])}"
            )
            for each in sides
        ]
    return found


def _contests(evaluation: StrategyEvaluation) -> Iterator[tuple[str, Row, Row]]:
    """On each map where both were played: `auto`, and the best of the other modes."""
    maps = evaluation.modes.sort("score", descending=True, maintain_order=True).partition_by("map")
    for modes in maps[:_MOST_MAPS]:
        by_mode = {row["mode"]: row for row in modes.rows(named=True)}
        if (own := by_mode.pop("auto", None)) and by_mode:
            yield f" on {own['map']}" if len(maps) > 1 else "", own, next(iter(by_mode.values()))


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"
