"""A trajectory evaluation's figures in words, for the report and the terminal alike."""

from typing import Any

import polars as pl

from playprint.messages import count_of, listing
from playprint.reports.page import Finding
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
                _with_interval(score, "acd", ".4f"),
                f"{score['shape_acd']:.4f}",
                f"{score['euclidean']:.4g}",
                _with_interval(score, "gain", "+.4f"),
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


def findings(evaluation: TrajectoryEvaluation) -> list[Finding]:
    def acd(method: str, model_of: str) -> float:
        row = evaluation.scores.filter(pl.col("method") == method, pl.col("model_of") == model_of)
        return float(row["acd"].item())

    own, generic = acd(evaluation.method, "own"), acd(evaluation.method, "generic")
    found = [
        Finding(
            f"{own:.1%}",
            "of a stroke's length is how far the predicted path lies from the real one; "
            f"a straight line lies {acd('straight line', 'generic'):.1%} away",
        )
    ]
    if generic > 0:
        change = "less" if own <= generic else "more"
        meaning = f"{change} error with the player's own model than with the generic one"
        found.append(Finding(f"{abs(1 - own / generic):.0%}", meaning))
    found += _hit_findings(evaluation)
    if known := evaluation.identification:
        meaning = f"of players are named rightly from ten strokes; chance is {known['chance']:.0%}"
        found.append(Finding(f"{known['accuracy']:.0%}", meaning))
    if evaluation.sample_auc is not None:
        meaning = (
            "is how well a classifier tells samples from real strokes (0.5 not at all, 1 always)"
        )
        found.append(Finding(f"{evaluation.sample_auc:.2f}", meaning))
    return found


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


def _with_interval(score: dict[str, Any], name: str, style: str) -> str:
    if score[name] is None:
        return ""
    low, high = score[f"{name}_low"], score[f"{name}_high"]
    return f"{score[name]:{style}}" + ("" if low is None else f" ({low:{style}} to {high:{style}})")
