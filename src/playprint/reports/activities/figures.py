"""An activity evaluation's figures in words, for the report and the terminal alike."""

import polars as pl

from playprint.activities.evaluation.evaluate import ActivityEvaluation
from playprint.messages import count_of
from playprint.reports.page import Finding


def tested(evaluation: ActivityEvaluation) -> str:
    counts = evaluation.counts
    return (
        f"Tested on {count_of(counts['tested'], 'example')} with "
        f"{count_of(counts['labels'], 'label')}: {evaluation.tested_on}."
    )


def score_rows(evaluation: ActivityEvaluation) -> list[list[str]]:
    rows = [["method", "accuracy (95%)", "log loss", "calibration error"]]
    for method, accuracy, low, high, loss, calibration in evaluation.scores.rows():
        rows.append(
            [
                method,
                f"{accuracy:.1%} ({low:.1%} to {high:.1%})",
                f"{loss:.3f}",
                f"{calibration:.3f}",
            ]
        )
    return rows


def findings(evaluation: ActivityEvaluation) -> list[Finding]:
    own = evaluation.confusion.filter(method=evaluation.method)
    commonest = (
        own.group_by("label").agg(pl.sum("count"))["count"].to_numpy().max() / own["count"].sum()
    )
    found = [
        Finding(
            f"{evaluation.scores['accuracy'][0]:.0%}",
            f"of examples are labelled rightly; always the commonest label gets {commonest:.0%}",
        ),
        Finding(
            f"{evaluation.segmentation:.0%}", "of the time is labelled rightly in long recordings"
        ),
    ]
    if len(hidden := evaluation.hidden.filter(method=evaluation.method)):
        f1, always = hidden.select("f1", "always_f1").mean().row(0)
        meaning = (
            f"is the mean F1 of the hidden fluents; saying that all always hold gets {always:.2f}"
        )
        found.append(Finding(f"{f1:.2f}", meaning))
    if len(overlaps := evaluation.hidden_relations):
        own_share, blind = (
            overlaps.filter(which)["overlap"].to_numpy()
            for which in (pl.col("signature") == pl.col("label"), pl.col("signature").is_null())
        )
        meaning = (
            "of the hidden relations in an activity's cave signature really occur; "
            f"of the commonest ones, whatever the activity, {blind.mean():.0%} do"
        )
        found.append(Finding(f"{own_share.mean():.0%}", meaning))
    return found
