"""The activity chapter: of a model alone, or of an evaluation."""

import numpy as np
import polars as pl

from playprint.activities.evaluation.evaluate import ActivityEvaluation
from playprint.activities.interface import (
    Comparison,
    activity_summaries,
    explained_examples,
    hidden_timelines,
    segmented_recording,
)
from playprint.activities.model import ActivityModel
from playprint.reports.activities import pictures
from playprint.reports.activities.figures import findings, score_rows, tested
from playprint.reports.drawing import BLUE, INK, ORANGE
from playprint.reports.grids import MOST_NUMBERED, matrix
from playprint.reports.page import Chapter, Finding, Key, Picture, Section

TITLE = "What players are doing, and why"
# A page can show only so much.
MAX_SIGNATURES = 12
MAX_IN_MATRIX = 40
MAX_SEGMENTS = 24
EXAMPLES = 4
HIDDEN_ROWS = 6
HIDDEN_IN_SIGNATURE = 2


def model_chapter(model: ActivityModel) -> Chapter:
    summary = model.summary()
    counts = [
        Finding(f"{len(model.labels):,}", "activities learned"),
        Finding(f"{summary['examples']:,}", "examples"),
        Finding(
            f"{summary['fluents']:,}",
            f"observable fluents, and {summary['hidden_fluents']:,} hidden",
        ),
    ]
    text = f"A model of {summary['takes']}, fitted by the method {model.method}."
    return Chapter(TITLE, text, counts, _signatures(model))


def evaluation_chapter(evaluation: ActivityEvaluation, *, setting: str = "") -> Chapter:
    sections = [
        *_signatures(evaluation.model),
        _reasons(evaluation),
        _confusion(evaluation),
        _segments(evaluation),
        *([_hidden(evaluation)] if len(evaluation.hidden) else []),
        *([_hidden_relations(evaluation)] if len(evaluation.hidden_relations) else []),
    ]
    return Chapter(TITLE, f"{setting} {tested(evaluation)}".strip(), findings(evaluation), sections)


def _signatures(model: ActivityModel) -> list[Section]:
    """One section, or none for a model that has only a classifier."""
    summaries = activity_summaries(model, HIDDEN_IN_SIGNATURE)
    rows = [["activity", "relation", "of its examples", "of the others"]]
    rows += [
        [each.label, relation, f"{own:.0%}", f"{others:.0%}"]
        for each in summaries
        for relation, own, others in each.relations
    ]
    shown = []
    for each in summaries[:MAX_SIGNATURES]:
        source = pictures.occupancy(each.fluents, each.occupancy, each.hidden)
        shown.append(Picture(source, "Fluents over time", each.label, each.description))
    section = Section(
        "What marks each activity",
        "A fluent is something that holds for a while. These are the ones that set each activity "
        "apart, from its start to its end: the darker, the more examples have the fluent then."
        + (f" Pictured: {len(shown)} of {len(summaries)}." if len(shown) < len(summaries) else ""),
        shown,
        columns=2,
        legend=[Key("observable", BLUE), Key("hidden", ORANGE)]
        if any(each.hidden for each in summaries)
        else [],
        rows=rows,
        folded=True,
    )
    return [section] if summaries else []


def _reasons(evaluation: ActivityEvaluation) -> Section:
    shown = []
    for each in explained_examples(evaluation, EXAMPLES):
        source = pictures.bars(each.fluents, [(*span, BLUE) for span in each.spans], 5.0)
        title = f"{each.predicted}, {each.probability:.0%} sure (truly {each.label})"
        shown.append(Picture(source, "An episode's fluents", title, "; ".join(each.reasons[:2])))
    text = "Examples that the model never saw, with the fluents that mark the activity it names."
    return Section("Why it answers as it does", text, shown, columns=2)


def _confusion(evaluation: ActivityEvaluation) -> Section:
    shown = []
    names = sorted({*evaluation.confusion["label"], *evaluation.confusion["predicted"]})
    for method in evaluation.scores["method"] if len(names) <= MAX_IN_MATRIX else ():
        counts = np.zeros((len(names), len(names)))
        for _, true, predicted, count in evaluation.confusion.filter(method=method).rows():
            counts[names.index(true), names.index(predicted)] = count
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        source = matrix(names, names, shares, ("the true activity", "the answer"))
        shown.append(Picture(source, "A confusion matrix", method))
    return Section(
        "What is taken for what",
        "Each row is an activity, and shows the answers that its examples got. auto is the default "
        "method, and cave a published one. The calibration error is the mean gap between how sure "
        "a method says it is and how often it is right.",
        shown,
        columns=2 if len(names) <= MOST_NUMBERED else 1,
        rows=score_rows(evaluation),
    )


def _segments(evaluation: ActivityEvaluation) -> Section:
    source = _compared(segmented_recording(evaluation, MAX_SEGMENTS), BLUE, 10.0)
    return Section(
        "A long recording, cut into activities",
        "Play that the model never saw, as one recording. The model is not told where one activity "
        "ends and the next begins.",
        [Picture(source, "True and recognised activities")],
        legend=[Key("true", INK), Key("recognised", BLUE)],
    )


def _hidden(evaluation: ActivityEvaluation) -> Section:
    scores = evaluation.hidden.sort("method", "fluent")
    shown = [
        Picture(_compared(each, ORANGE, 5.0), "True and inferred hidden fluents", each.label)
        for each in hidden_timelines(evaluation, EXAMPLES, HIDDEN_ROWS)
    ]
    return Section(
        "Hidden state, inferred against true",
        "The model sees only what can be observed, and says what went on inside. Pictured are the "
        "longest-lasting hidden fluents of some examples that it never saw. In the figures, an F1 "
        "of 1 is right at every tick.",
        shown,
        columns=2,
        legend=[Key("true", INK), Key("inferred", ORANGE)],
        rows=[
            ["method", "hidden fluent", "share of the time", "F1", "F1 of always"],
            *(
                [m, f, f"{s:.0%}", f"{f1:.2f}", f"{always:.2f}"]
                for m, f, s, f1, always in scores.rows()
            ),
        ],
        folded=True,
    )


def _hidden_relations(evaluation: ActivityEvaluation) -> Section:
    table = evaluation.hidden_relations
    labels = table["label"].unique().sort().to_list()[:MAX_IN_MATRIX]
    shares = np.full((len(labels), len(labels) + 1), np.nan)
    for true, signature, overlap in (
        table.filter(pl.col("label").is_in(labels)).drop_nulls("overlap").rows()
    ):
        if signature is None or signature in labels:
            shares[labels.index(true), -1 if signature is None else labels.index(signature)] = (
                overlap
            )
    source = matrix(labels, [*labels, "(any)"], shares, ("the true activity", "the signature"))
    return Section(
        "Hidden relations, by cave",
        "The published method infers the ten heaviest hidden relations of the signature that it "
        "picks. Shown is the share of them that really occur. The last column names the ten "
        "commonest relations whatever the activity, and a signature helps only if it beats that.",
        [Picture(source, "The overlap of inferred and true relations")],
        columns=2 if len(labels) <= MOST_NUMBERED else 1,
    )


def _compared(timelines: Comparison, colour: str, width: float) -> str:
    spans = [(*span, INK) for span in timelines.true] + [
        (*span, colour) for span in timelines.found
    ]
    return pictures.bars(timelines.rows, spans, width, paired=True)
