"""The activity chapter: of a model alone, or of an evaluation."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from playprint.activities.evaluation.evaluate import ActivityEvaluation
from playprint.activities.interface import (
    Comparison,
    activity_summaries,
    explained_examples,
    hidden_timelines,
    inputs_of,
    segmented_recording,
)
from playprint.activities.model import ActivityModel
from playprint.messages import count_of, listing
from playprint.reports.activities import figures, pictures
from playprint.reports.drawing import BLUE, INK, ORANGE
from playprint.reports.grids import MOST_COLUMNS, Bar, bars, matrix
from playprint.reports.parts import Chapter, Key, Picture, Section, Statistics
from playprint.reports.players import Selection
from playprint.reports.provenance import origin, untested
from playprint.reports.scores import learned

TITLE, QUESTION = "Activities", "What are they doing, and what do they intend?"
# A page can show only so much.
MAX_SIGNATURES = 12
MAX_SEGMENTS = 16
MIX_UPS = 10
EXAMPLES = 4
HIDDEN_ROWS = 6
HIDDEN_IN_SIGNATURE = 2


def model_chapter(model: ActivityModel, selection: Selection) -> Chapter:
    selection.choose({})  # The model keeps no players, so any name is a slip.
    summary, advice = model.summary(), untested(model, ("method", "seed", "window", "levels"))
    counts = [
        learned(len(model.labels), "activity", "activities"),
        learned(summary["examples"], "example"),
    ]
    return Chapter(
        TITLE, QUESTION, _learned(model), advice, counts, _signatures(model), origin(model)
    )


def evaluation_chapter(evaluation: ActivityEvaluation, selection: Selection) -> Chapter:
    def sections() -> Iterator[Section]:
        yield from _signatures(model)
        yield _reasons(evaluation)
        yield _confusion(evaluation)
        yield _segments(evaluation)
        if len(evaluation.hidden):
            yield _hidden(evaluation)

    selection.choose({})
    model, tested = evaluation.model, figures.tested(evaluation)
    opening = _learned(model), figures.verdict(evaluation), figures.findings(evaluation)
    return Chapter(TITLE, QUESTION, *opening, sections(), f"{origin(model)} {tested}")


def _learned(model: ActivityModel) -> str:
    summary = model.summary()
    hidden = (
        " It also infers hidden state, which was logged in training but cannot be seen in play."
    )
    return (
        f"From {count_of(summary['examples'], 'example')}, the model has learned to tell these "
        f"activities apart: {listing(model.labels)}.{hidden if inputs_of(model).can_infer else ''}"
    )


def _signatures(model: ActivityModel) -> Iterator[Section]:
    """A model that has only a classifier has none."""
    if not (summaries := activity_summaries(model, HIDDEN_IN_SIGNATURE)):
        return
    rows = [
        [each.label, relation, f"{own:.0%}", f"{others:.0%}"]
        for each in summaries
        for relation, own, others in each.relations
    ]
    shown = [
        Picture(
            pictures.occupancy(each.fluents, each.occupancy, each.hidden),
            each.label,
            each.description,
        )
        for each in summaries[:MAX_SIGNATURES]
    ]
    rest = [[each.label, each.description] for each in summaries[MAX_SIGNATURES:]]
    keys = [Key("can be seen", BLUE), Key("hidden", ORANGE)]
    yield Section(
        "What marks each activity",
        "The things that set each activity apart, from its start to its end. The stronger the "
        "colour, the more of its examples show that thing then. Words such as high and fast are "
        "measured against all the play that was learned."
        + (f" The first {len(shown)} are pictured, and the rest follow in words." if rest else ""),
        shown,
        legend=keys if any(each.hidden for each in summaries) else [],
        rows=[["activity", "what marks it"], *rest] if rest else [],
        statistics=[
            Statistics(rows=[["activity", "relation", "of its examples", "of the others"], *rows])
        ],
    )


def _reasons(evaluation: ActivityEvaluation) -> Section:
    shown = [
        Picture(
            pictures.timeline(each.fluents, [(*span, BLUE) for span in each.spans]),
            f"It says {each.predicted}, {each.probability:.0%} sure (truly {each.label})",
            "".join(each.reasons[:1]),
        )
        for each in explained_examples(evaluation, EXAMPLES)
    ]
    text = "Examples that the model never saw, with when they show the marks of what it names."
    return Section("Why it answers as it does", text, shown)


def _confusion(evaluation: ActivityEvaluation) -> Section:
    names = sorted({*evaluation.confusion["label"], *evaluation.confusion["predicted"]})
    shown, others = [], []
    if len(names) <= MOST_COLUMNS:
        text = "Each row is an activity, and shows the answers that its examples got."
        shown = [Picture(_matrix(evaluation, evaluation.method, names), "Answers, by activity")]
        others = [
            Picture(_matrix(evaluation, method, names), f"Answers by {method}")
            for method in evaluation.scores["method"][1:]
        ]
    elif mistakes := figures.mix_ups(evaluation)[:MIX_UPS]:
        text = "The mistakes that the model makes most often."
        counts = [Bar(f"{true} taken for {answer}", count) for true, answer, count in mistakes]
        shown = [Picture(bars(counts, "examples", shares=False), "The commonest mistakes")]
    else:
        text = "No example was taken for another activity."
    details = (
        "auto is the default method, and cave a published one. The calibration error is the mean "
        "gap between how sure a method says it is and how often it is right."
    )
    statistics = [Statistics(details, figures.score_rows(evaluation), others)]
    return Section("What is taken for what", text, shown, statistics=statistics)


def _matrix(evaluation: ActivityEvaluation, method: str, names: list[str]) -> Figure:
    counts = np.zeros((len(names), len(names)))
    for _, true, predicted, count in evaluation.confusion.filter(method=method).rows():
        counts[names.index(true), names.index(predicted)] = count
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return matrix(names, names, shares, ("the true activity", "the answer"))


def _segments(evaluation: ActivityEvaluation) -> Section:
    figure = _compared(segmented_recording(evaluation, MAX_SEGMENTS), BLUE)
    return Section(
        "A long recording, cut into activities",
        "Play that the model never saw, as one recording. The model is not told where one activity "
        "ends and the next begins.",
        [Picture(figure, "True and recognised activities")],
        legend=[Key("true", INK), Key("recognised", BLUE)],
    )


def _hidden(evaluation: ActivityEvaluation) -> Section:
    shown = [
        Picture(_compared(each, ORANGE), each.label)
        for each in hidden_timelines(evaluation, EXAMPLES, HIDDEN_ROWS)
    ]
    rows = [
        [method, fluent, f"{share:.0%}", f"{f1:.2f}", f"{always:.2f}"]
        for method, fluent, share, f1, always in evaluation.hidden.sort("method", "fluent").rows()
    ]
    header = ["method", "hidden fluent", "share of the time", "F1", "F1 of always"]
    text = "The overlap is F1 over ticks, where 1 is right at every tick."
    return Section(
        "Hidden state, inferred against true",
        "The model sees only what can be observed, and says what went on inside. Pictured are the "
        "longest-lasting hidden states of some examples that it never saw.",
        shown,
        legend=[Key("true", INK), Key("inferred", ORANGE)],
        statistics=[*_hidden_relations(evaluation), Statistics(text, [header, *rows])],
    )


def _hidden_relations(evaluation: ActivityEvaluation) -> Iterator[Statistics]:
    if (table := evaluation.hidden_relations).is_empty():
        return
    labels = table["label"].unique().sort().to_list()[: MOST_COLUMNS - 1]
    columns = [*labels, None]
    shares = np.full((len(labels), len(columns)), np.nan)
    known = table.filter(pl.col("label").is_in(labels)).drop_nulls("overlap")
    for true, signature, overlap in known.rows():
        if signature in columns:
            shares[labels.index(true), columns.index(signature)] = overlap
    figure = matrix(labels, [*labels, "(any)"], shares, ("the true activity", "the signature"))
    text = (
        "The published method infers the ten heaviest hidden relations of the signature that it "
        "picks. The last column names the ten commonest relations whatever the activity, and a "
        f"signature helps only if it beats that. {figures.relation_overlap(evaluation)}"
    )
    cut = f"The first {len(labels)} activities." * (len(labels) < table["label"].n_unique())
    yield Statistics(text, pictures=[Picture(figure, "Hidden relations that occur, by cave", cut)])


def _compared(timelines: Comparison, colour: str) -> Figure:
    sides = ((timelines.true, INK), (timelines.found, colour))
    spans = [(*span, tint) for own, tint in sides for span in own]
    return pictures.timeline(timelines.rows, spans, paired=True)
