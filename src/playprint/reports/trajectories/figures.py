"""A trajectory evaluation's figures in words, for the report and the terminal alike."""

from typing import Any

from playprint.messages import count_of, listing
from playprint.reports.parts import Finding, Verdict
from playprint.reports.verdicts import grade, personal_gain, with_interval
from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation

WHOSE = {"own": "the player's own", "generic": "generic", "wrong": "another player's"}


def tested(evaluation: TrajectoryEvaluation) -> str:
    counts = evaluation.counts
    short = f" Left out as short: {count_of(counts['short'], 'stroke')}." if counts["short"] else ""
    return (
        f"Tested on {count_of(counts['tested'], 'stroke')} of "
        f"{count_of(counts['players'], 'player')}: {evaluation.tested_on}.{short}"
    )


def score_rows(evaluation: TrajectoryEvaluation) -> list[list[str]]:
    level, players = f"{evaluation.confidence:.0%}", evaluation.counts["players"]
    header = ["method", "model", f"ACD ({level})", "shape only", "Euclidean"]
    rows = [[*header, f"gain on generic ({level})", "players who gain"]]
    for score in evaluation.scores.iter_rows(named=True):
        gaining = score["players_gaining"]
        rows.append(
            [
                score["method"],
                WHOSE[score["model_of"]],
                with_interval(score, "acd", ".4f"),
                f"{score['shape_acd']:.4f}",
                f"{score['euclidean']:.4g}",
                with_interval(score, "gain", "+.4f"),
                "" if gaining is None else f"{gaining} of {players}",
            ]
        )
    return rows


def hit_rows(evaluation: TrajectoryEvaluation) -> list[list[str]]:
    """A row for each kind and value of the context, with a column for each source of paths."""
    hits = evaluation.hits
    sources = hits["paths"].unique(maintain_order=True)
    rows = [["kind", "when", "reaction", "within", "strokes", *sources]]
    for part in hits.partition_by("kind", "context", "value"):
        first = part.row(0, named=True)
        when = f"{first['context']} is {first['value']}" if first["context"] else "overall"
        within = f"{first['distance']:g}" if first["distance"] else "touching"
        labels = [first["kind"], when, first["reaction"] or "", within, f"{first['strokes']:,}"]
        rows.append([*labels, *(f"{share:.1%}" for share in part["share"])])
    return rows


def hit_notes(evaluation: TrajectoryEvaluation) -> list[str]:
    """Where the distances come from, unless the user gave them."""
    notes = ["Distances are from an object's edge."]
    chosen = evaluation.hits.filter(distance_from="training")["kind"].unique(maintain_order=True)
    if len(chosen):
        notes.append(
            f"The distance for {listing(chosen)} is that at which people's training strokes "
            "differ most from straight lines; set your own with --hit-distance KIND=DISTANCE."
        )
    return notes


def verdict(evaluation: TrajectoryEvaluation) -> Verdict:
    own, line = _score(evaluation, "own"), _straight_error(evaluation)
    text = (
        f"On strokes that it had not seen, its paths lie {own['acd']:.1%} of their length from the "
        f"real ones, where a straight line is {line:.1%} off. "
        f"{personal_gain(own, evaluation.counts['players'])}"
    )
    return Verdict(grade(own["acd"], line, evaluation.counts["tested"]), text)


def findings(evaluation: TrajectoryEvaluation) -> list[Finding]:
    own, generic = (_score(evaluation, whose)["acd"] for whose in ("own", "generic"))
    meaning = (
        "of a stroke's length is how far off a predicted path is; "
        f"a straight line is {_straight_error(evaluation):.1%} off"
    )
    found = [Finding(f"{own:.1%}", meaning)]
    if generic > 0:
        meaning = f"{'less' if own <= generic else 'more'} error from knowing who is playing"
        found.append(Finding(f"{abs(1 - own / generic):.0%}", meaning))
    found += _hit_findings(evaluation)
    if known := evaluation.identification:
        meaning = f"of the time, ten strokes tell who plays; guessing gets {known['chance']:.0%}"
        found.append(Finding(f"{known['accuracy']:.0%}", meaning))
    if evaluation.sample_auc is not None:
        meaning = (
            "of the time, a computer judge tells a ghost's path from a person's; "
            "50% would be guessing"
        )
        found.append(Finding(f"{evaluation.sample_auc:.0%}", meaning))
    return found


def _score(evaluation: TrajectoryEvaluation, model_of: str) -> dict[str, Any]:
    return evaluation.scores.filter(method=evaluation.method, model_of=model_of).row(0, named=True)


def _straight_error(evaluation: TrajectoryEvaluation) -> float:
    return float(evaluation.scores.filter(method="straight line")["acd"].item())


def _hit_findings(evaluation: TrajectoryEvaluation) -> list[Finding]:
    """Of the kinds that are avoided, the case in which straight lines differ most from people."""
    parts = evaluation.hits.filter(reaction="avoids").partition_by(
        "kind", "context", "value", as_dict=True
    )
    shares = {case: dict(part.select("paths", "share").rows()) for case, part in parts.items()}
    if not shares:
        return []
    case = max(shares, key=lambda case: shares[case]["straight line"] - shares[case]["people"])
    (kind, context, value), share = case, shares[case]
    distance = parts[case]["distance"][0]
    hit = f"come within {distance:g} of {kind}" if distance else f"touch {kind}"
    when = f" when {context} is {value}" if context else ""
    meaning = (
        f"of predicted paths {hit}{when}; so do {share['people']:.1%} of people's, and "
        f"{share['straight line']:.1%} of straight lines"
    )
    return [Finding(f"{share[evaluation.method]:.1%}", meaning)]
