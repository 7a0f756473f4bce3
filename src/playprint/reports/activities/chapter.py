"""The activity chapter: of a model alone, or of an evaluation."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from playprint.activities.episodes import NONE, Episode
from playprint.activities.evaluation.evaluate import ActivityEvaluation
from playprint.activities.fitted import ActivityState
from playprint.activities.model import ActivityModel
from playprint.activities.portraits import in_words
from playprint.reports.activities import pictures
from playprint.reports.activities.figures import findings, score_rows, tested
from playprint.reports.drawing import BLUE, INK, ORANGE
from playprint.reports.grids import MOST_NUMBERED, matrix
from playprint.reports.page import Chapter, Finding, Key, Picture, Section

TITLE = "What players are doing, and why"
MOST_SIGNATURES, MOST_IN_MATRIX, EXAMPLES, HIDDEN_ROWS, MOST_SEGMENTS = 12, 40, 4, 6, 24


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
    return Chapter(TITLE, text, counts, [_signatures(model)])


def evaluation_chapter(evaluation: ActivityEvaluation, *, setting: str = "") -> Chapter:
    sections = [
        _signatures(evaluation.model),
        _reasons(evaluation.model._fitted, evaluation._shown.examples),
        _confusion(evaluation),
        _segments(evaluation),
        *([_hidden(evaluation)] if len(evaluation.hidden) else []),
        *([_hidden_relations(evaluation)] if len(evaluation.hidden_relations) else []),
    ]
    return Chapter(TITLE, f"{setting} {tested(evaluation)}".strip(), findings(evaluation), sections)


def _signatures(model: ActivityModel) -> Section:
    with model._lock:
        state = model._fitted
        portraits, intake = state.need_portraits(), state.intake
    usual = np.mean([portrait.hidden_course for portrait in portraits], axis=0)
    shown, rows = [], [["activity", "relation", "of its examples", "of the others"]]
    for at, (name, portrait) in enumerate(zip(state.labels, portraits, strict=True)):
        rows += [
            [name, in_words(code, intake.seen), f"{own:.0%}", f"{others:.0%}"]
            for code, (own, others) in zip(portrait.reasons, portrait.shares, strict=True)
        ]
        if at < MOST_SIGNATURES:
            inner = np.argsort((usual - portrait.hidden_course).mean(axis=1), kind="stable")[:2]
            names = [
                *(intake.seen[f] for f in portrait.telling),
                *(intake.hidden[f] for f in inner),
            ]
            shares = np.concatenate([portrait.course, portrait.hidden_course[inner]])
            source = pictures.course(names, shares, len(inner))
            shown.append(
                Picture(source, "Fluents over time", name, portrait.description(intake.seen))
            )
    return Section(
        "What marks each activity",
        "A fluent is something that holds for a while. These are the ones that set each activity "
        "apart, from its start to its end: the darker, the more examples have the fluent then."
        + (f" Pictured: {len(shown)} of {len(portraits)}." if len(shown) < len(portraits) else ""),
        shown,
        columns=2,
        legend=[Key("observable", BLUE), Key("hidden", ORANGE)] if intake.hidden else [],
        rows=rows,
        folded=True,
    )


def _reasons(state: ActivityState, examples: Sequence[Episode]) -> Section:
    chosen, shown, tick = _one_of_each(examples), [], state.intake.tick
    verdicts = state.recogniser.judge([examples[at] for at in chosen])
    for at, odds in zip(chosen, verdicts.probabilities, strict=True):
        episode, portrait = examples[at], state.need_portraits()[int(odds.argmax())]
        rows = {int(fluent): row for row, fluent in enumerate(portrait.telling)}
        spans = [
            (rows[fluent], (start - episode.first) * tick, (end - episode.first) * tick, BLUE)
            for fluent, start, end in zip(*episode.seen, strict=True)
            if fluent in rows
        ]
        source = pictures.bars([state.intake.seen[fluent] for fluent in rows], spans, 5.0)
        reasons = [text for text, _, _ in portrait.evidence(episode, state.intake.seen)]
        title = f"{state.labels[odds.argmax()]}, {odds.max():.0%} sure (truly {episode.label})"
        shown.append(Picture(source, "An episode's fluents", title, "; ".join(reasons[:2])))
    text = "Examples that the model never saw, with the fluents that mark the activity it names."
    return Section("Why it answers as it does", text, shown, columns=2)


def _confusion(evaluation: ActivityEvaluation) -> Section:
    shown = []
    names = sorted({*evaluation.confusion["label"], *evaluation.confusion["predicted"]})
    for method in evaluation.scores["method"] if len(names) <= MOST_IN_MATRIX else ():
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
    recording, tick = evaluation._shown.recording, evaluation.model._fitted.intake.tick
    truth = recording.activities[:MOST_SEGMENTS]
    found = [each for each in evaluation._shown.segments if each.start < truth[-1].end]
    names = sorted({each.label or NONE for each in (*truth, *found)})
    spans = [
        (
            names.index(name or NONE),
            (start - recording.first) * tick,
            (min(end, truth[-1].end) - recording.first) * tick,
            colour,
        )
        for activities, colour in ((truth, INK), (found, BLUE))
        for name, start, end in activities
    ]
    return Section(
        "A long recording, cut into activities",
        "Play that the model never saw, as one recording. The model is not told where one activity "
        "ends and the next begins.",
        [Picture(pictures.bars(names, spans, 10.0, paired=True), "True and recognised activities")],
        legend=[Key("true", INK), Key("recognised", BLUE)],
    )


def _hidden(evaluation: ActivityEvaluation) -> Section:
    intake, (examples, inferred, *_) = evaluation.model._fitted.intake, evaluation._shown
    scores, shown = evaluation.hidden.sort("method", "fluent"), []
    for at in _one_of_each(examples):
        episode = examples[at]
        both = (episode.hidden, INK), (inferred[at], ORANGE)
        # Lasting fluents, such as goals, can be read in a picture; flickering ones cannot.
        time, changes = (
            sum(np.bincount(own.fluent, weights(own), len(intake.hidden)) for own, _ in both)
            for weights in (lambda own: own.end - own.start, lambda own: None)
        )
        lasting = np.argsort(-np.asarray(time) / np.maximum(changes, 1) ** 2, kind="stable")
        rows = sorted(f for f in lasting[:HIDDEN_ROWS] if np.asarray(changes)[f])
        spans = [
            (
                rows.index(fluent),
                (start - episode.first) * intake.tick,
                (end - episode.first) * intake.tick,
                colour,
            )
            for own, colour in both
            for fluent, start, end in zip(*own, strict=True)
            if fluent in rows
        ]
        source = pictures.bars([intake.hidden[f] for f in rows], spans, 5.0, paired=True)
        shown.append(Picture(source, "True and inferred hidden fluents", episode.label or ""))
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
    labels = table["label"].unique().sort().to_list()[:MOST_IN_MATRIX]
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


def _one_of_each(examples: Sequence[Episode]) -> list[int]:
    """The first example of each of a few labels."""
    firsts = {episode.label: at for at, episode in reversed(list(enumerate(examples)))}
    return [firsts[name] for name in sorted(firsts, key=str)][:EXAMPLES]
