"""A decision evaluation's figures in words, for the report and the terminal alike."""

from playprint.decisions.evaluation.evaluate import DecisionEvaluation
from playprint.messages import count_of
from playprint.reports.parts import Finding, Verdict
from playprint.reports.scores import score_of, with_interval
from playprint.reports.verdicts import grade, personal_gain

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
                with_interval(score, "log_loss", ".3f"),
                with_interval(score, "accuracy", ".1%"),
                with_interval(score, "gain", "+.3f"),
                "" if gaining is None else f"{gaining} of {players}",
            ]
        )
    return rows


def verdict(evaluation: DecisionEvaluation) -> Verdict:
    own, plain = (
        score_of(evaluation.scores, evaluation.method, "own"),
        evaluation.scores.row(0, named=True),
    )
    text = (
        f"The model foresees {own['accuracy']:.0%} of players' next decisions, where "
        f"{_GUESSES[plain['method']]} is right for {plain['accuracy']:.0%}. "
        f"{personal_gain(own, evaluation.counts['players'])}"
    )
    errors = 1 - own["accuracy"], 1 - plain["accuracy"]
    return Verdict(grade(*errors, evaluation.counts["tested"]), text)


def findings(evaluation: DecisionEvaluation) -> list[Finding]:
    own, generic = (
        score_of(evaluation.scores, evaluation.method, "own"),
        score_of(evaluation.scores, evaluation.method, "generic"),
    )
    plain = evaluation.scores.row(0, named=True)
    found = [
        Finding(
            f"{own['accuracy']:.0%}",
            f"of decisions are foreseen; {_GUESSES[plain['method']]} gets {plain['accuracy']:.0%}",
        ),
        Finding(f"{generic['accuracy']:.0%}", "are foreseen without knowing who is playing"),
    ]
    if len(evaluation.identification):
        known = evaluation.identification.row(-1, named=True)
        meaning = (
            f"of the time, {known['decisions']} decisions tell who plays; "
            f"guessing gets {known['chance']:.1%}"
        )
        found.append(Finding(f"{known['accuracy']:.0%}", meaning))
    return found
