"""A strategy evaluation's figures in words, for the report and the terminal alike."""

from playprint.messages import count_of
from playprint.reports.page import Finding
from playprint.strategy.evaluation.evaluate import StrategyEvaluation

_MODELS = {"playprint": "playprint", "fitness": "the paper's fitness", "coin": "a coin"}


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


def findings(evaluation: StrategyEvaluation) -> list[Finding]:
    own = evaluation.scores.row(0, named=True)
    found = [
        Finding(
            f"{own['log_loss']:.3f}", "is the log loss of the win probability; a coin has 0.693"
        ),
        Finding(
            _share(own["right"]),
            f"of the time it favours the winner; at the end, {_share(own['right_at_end'])}",
        ),
    ]
    for name, mode, games, score, low, high in evaluation.modes.sort(
        "map", "score", descending=True
    ).rows():
        where = f" on {name}" if evaluation.modes["map"].n_unique() > 1 else ""
        meaning = (
            f"is the score of {mode}{where} ({low:.0%} to {high:.0%}; {count_of(games, 'game')})"
        )
        found.append(Finding(f"{score:.0%}", meaning))
    return found


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"
