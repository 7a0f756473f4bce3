"""A trajectory evaluation's figures in words, for the report and the terminal alike."""

from collections.abc import Iterator

import polars as pl

from playprint.messages import count_of, listing
from playprint.reports.parts import Finding, Verdict
from playprint.reports.scores import score_of, with_interval
from playprint.reports.verdicts import NEGLIGIBLE, grade, personal_gain, told_apart, worst
from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation

_MORE_HITS = 0.05  # of all paths; a player would notice so many more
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


def further(evaluation: TrajectoryEvaluation) -> Iterator[tuple[str, list[list[str]]]]:
    """More tables for the terminal, each with a line that leads into it."""
    if len(evaluation.hits):
        lead = " ".join(["Paths that come near objects.", *hit_notes(evaluation)])
        yield lead, hit_rows(evaluation)


def verdict(evaluation: TrajectoryEvaluation) -> Verdict:
    own, line = score_of(evaluation.scores, evaluation.method, "own"), _straight_error(evaluation)
    text = (
        f"On strokes that it had not seen, its paths lie {own['acd']:.1%} of their length from the "
        f"real ones, where a straight line is {line:.1%} off. "
        f"{personal_gain(own, evaluation.counts['players'])}"
    )
    found = grade(own["acd"], line, evaluation.counts["tested"])
    for (kind,), rows in evaluation.hits.filter(
        pl.col("context").is_null(), reaction="avoids"
    ).group_by("kind", maintain_order=True):
        shares = dict(rows.select("paths", "share").rows())
        ghost, people = shares[f"{evaluation.method} samples"], shares["people"]
        if ghost - people > _MORE_HITS:
            found = worst([found, "fair"])
            text += (
                f" But a ghost comes too near {kind} in {ghost:.0%} of its paths, and the players "
                f"in {people:.0%}; never_touch keeps it off."
            )
    return Verdict(found, text)


def findings(evaluation: TrajectoryEvaluation) -> list[Finding]:
    own, generic = (
        score_of(evaluation.scores, evaluation.method, whose)["acd"] for whose in ("own", "generic")
    )
    meaning = (
        "of a stroke's length is how far off a predicted path is; "
        f"a straight line is {_straight_error(evaluation):.1%} off"
    )
    found = [Finding(f"{own:.1%}", meaning)]
    if generic > NEGLIGIBLE:
        meaning = f"{'less' if own <= generic else 'more'} error from knowing who is playing"
        found.append(Finding(f"{abs(1 - own / generic):.0%}", meaning))
    found += _hit_findings(evaluation)
    if known := evaluation.identification:
        meaning = f"of the time, ten strokes tell who plays; guessing gets {known['chance']:.0%}"
        found.append(Finding(f"{known['accuracy']:.0%}", meaning))
    if evaluation.sample_auc is not None:
        found.append(told_apart(evaluation.sample_auc, "a ghost's path from a player's"))
    return found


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
