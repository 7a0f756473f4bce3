"""A decision evaluation's figures in words, for the report and the terminal alike."""

from typing import Any

from playprint.decisions.evaluation.evaluate import DecisionEvaluation
from playprint.messages import count_of
from playprint.reports.page import Finding

WHOSE = {
    "generic": "generic",
    "wrong": "another player's",
    "frozen": "the player's own, as fitted",
    "own": "the player's own, learning",
}
_GUESSES = {"commonest action": "the commonest action", "chance": "a random guess"}


def tested(evaluation: DecisionEvaluation) -> str:
    counts = evaluation.counts
    return (
        f"Tested on {count_of(counts['tested'], 'decision')} of "
        f"{count_of(counts['players'], 'player')}: {evaluation.tested_on}."
    )


def score_rows(evaluation: DecisionEvaluation) -> list[list[str]]:
    level, players = f"{100 * evaluation.confidence:g}%", evaluation.counts["players"]
    measures = [f"{name} ({level})" for name in ("log loss", "right", "gain on generic")]
    rows = [["method", "model", *measures, "players who gain"]]
    for score in evaluation.scores.iter_rows(named=True):
        gaining = score["players_gaining"]
        rows.append(
            [
                score["method"],
                WHOSE[score["model_of"]],
                _with_interval(score, "log_loss", ".3f"),
                _with_interval(score, "accuracy", ".1%"),
                _with_interval(score, "gain", "+.3f"),
                "" if gaining is None else f"{gaining} of {players}",
            ]
        )
    return rows


def verdict(evaluation: DecisionEvaluation) -> str:
    """What was found, in sentences that need no statistics."""
    own, plain = _score(evaluation, "own"), evaluation.scores.row(0, named=True)
    if own["gain_low"] is None:
        personal = "One player is too few to say whether knowing who plays helps."
    elif own["gain_low"] > 0:
        personal = (
            f"Knowing the player helps: {own['players_gaining']} of {evaluation.counts['players']} "
            "are predicted better by their own profile than by what people do in general."
        )
    elif own["gain_high"] < 0:
        personal = "Players' own profiles predict worse than what people do in general."
    else:
        personal = "Knowing the player makes no clear difference here."
    return (
        f"The model foresees {own['accuracy']:.0%} of players' next decisions, where "
        f"{_GUESSES[plain['method']]} is right for {plain['accuracy']:.0%}. {personal}"
    )


def findings(evaluation: DecisionEvaluation) -> list[Finding]:
    own, generic = _score(evaluation, "own"), _score(evaluation, "generic")
    plain = evaluation.scores.row(0, named=True)
    found = [
        Finding(
            f"{own['accuracy']:.1%}",
            f"of decisions are foreseen; the generic model gets {generic['accuracy']:.1%}, "
            f"and {_GUESSES[plain['method']]} {plain['accuracy']:.1%}",
        )
    ]
    if generic["log_loss"] > 0:
        change = "less" if own["gain"] >= 0 else "more"
        meaning = f"{change} surprise (log loss) with the player's own model than the generic one"
        found.append(Finding(f"{abs(own['gain']) / generic['log_loss']:.1%}", meaning))
    if len(evaluation.identification):
        known = evaluation.identification.row(-1, named=True)
        meaning = (
            f"of runs of {known['decisions']} decisions are traced to the right player; "
            f"chance is {known['chance']:.1%}"
        )
        found.append(Finding(f"{known['accuracy']:.0%}", meaning))
    return found


def _score(evaluation: DecisionEvaluation, model_of: str) -> dict[str, Any]:
    return evaluation.scores.filter(method=evaluation.method, model_of=model_of).row(
        named=True, index=0
    )


def _with_interval(score: dict[str, Any], name: str, style: str) -> str:
    if score[name] is None:
        return ""
    low, high = score[f"{name}_low"], score[f"{name}_high"]
    return f"{score[name]:{style}}" + ("" if low is None else f" ({low:{style}} to {high:{style}})")
