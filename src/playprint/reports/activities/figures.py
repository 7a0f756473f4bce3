"""An activity evaluation's figures in words, for the report and the terminal alike."""

from collections.abc import Iterator

import polars as pl

from playprint.activities.evaluation.evaluate import ActivityEvaluation
from playprint.messages import count_of
from playprint.reports.parts import Finding, Verdict
from playprint.reports.verdicts import grade

# Unlike a person's next move, an activity can be known, so most of the error must go.
_GOOD = 3 / 4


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


def verdict(evaluation: ActivityEvaluation) -> Verdict:
    right, commonest = evaluation.scores["accuracy"][0], _commonest(evaluation)
    text = (
        f"It names the activity rightly in {right:.0%} of the examples that it had not seen, where "
        f"always naming the commonest gets {commonest:.0%}."
    )
    if mistakes := mix_ups(evaluation):
        true, answer, count = mistakes[0]
        text += (
            f" Its commonest mistake is to take {true} for {answer} ({count_of(count, 'time')})."
        )
    return Verdict(grade(1 - right, 1 - commonest, evaluation.counts["tested"], _GOOD), text)


def mix_ups(evaluation: ActivityEvaluation) -> list[tuple[str, str, int]]:
    """The true label, the answer and the count of each kind of mistake, the commonest first."""
    wrong = evaluation.confusion.filter(
        pl.col("label") != pl.col("predicted"), pl.col("count") > 0, method=evaluation.method
    )
    return wrong.sort(-pl.col("count").cast(int), "label", "predicted").drop("method").rows()


def findings(evaluation: ActivityEvaluation) -> list[Finding]:
    found = [
        Finding(
            f"{evaluation.scores['accuracy'][0]:.0%}",
            f"of examples are named rightly; the commonest name gets {_commonest(evaluation):.0%}",
        ),
        Finding(
            f"{evaluation.segmentation:.0%}",
            "of a long recording is named rightly, when nobody says where activities begin",
        ),
    ]
    if len(hidden := evaluation.hidden.filter(method=evaluation.method)):
        f1, always = hidden.select("f1", "always_f1").mean().row(0)
        meaning = (
            "is the overlap of the hidden state that it infers with the true one; "
            f"saying that everything always holds gets {always:.0%}"
        )
        found.append(Finding(f"{f1:.0%}", meaning))
    return found


def further(evaluation: ActivityEvaluation) -> Iterator[tuple[str, list[list[str]]]]:
    """More lines for the terminal."""
    if len(evaluation.hidden_relations):
        yield relation_overlap(evaluation), []


def relation_overlap(evaluation: ActivityEvaluation) -> str:
    own, blind = (
        evaluation.hidden_relations.filter(which)["overlap"].to_numpy().mean()
        for which in (pl.col("signature") == pl.col("label"), pl.col("signature").is_null())
    )
    return (
        f"Of the hidden relations in an activity's cave signature, {own:.0%} really occur; of the "
        f"commonest ones, whatever the activity, {blind:.0%} do."
    )


def _commonest(evaluation: ActivityEvaluation) -> float:
    own = evaluation.confusion.filter(method=evaluation.method)
    counts = own.group_by("label").agg(pl.sum("count"))["count"].to_numpy()
    return float(counts.max() / counts.sum())
