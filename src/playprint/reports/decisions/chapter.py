"""The decision chapter: of a model alone, or of an evaluation."""

import polars as pl

from playprint.decisions.evaluation.evaluate import DecisionEvaluation
from playprint.decisions.model import DecisionModel
from playprint.messages import count_of, listing
from playprint.reports.decisions import pictures, players
from playprint.reports.decisions.figures import findings, score_rows, tested, verdict
from playprint.reports.drawing import BLUE, FAINT, INK
from playprint.reports.page import Chapter, Finding, Key, Picture, Section

TITLE = "The choices that each player makes"


def model_chapter(model: DecisionModel) -> Chapter:
    summary = model.summary()
    if summary["form"] == "options":
        choice = (
            f"Players choose among options that differ in: {listing(summary['option_features'])}."
        )
    else:
        choice = f"Players choose among these actions: {listing(model.actions)}."
    state = f", and at {listing(summary['features'])}" if summary["features"] else ""
    text = (
        "This model has learned what people choose in general, and where each player departs from "
        f"that. {choice} It looks at what the player has just done{state}. It was fitted by the "
        f"method {model.method}."
    )
    counts = [Finding(f"{summary[name]:,}", f"{name} learned") for name in ("players", "decisions")]
    return Chapter(TITLE, text, counts, players.sections(model))


def evaluation_chapter(evaluation: DecisionEvaluation, *, setting: str = "") -> Chapter:
    sections = [
        *players.sections(evaluation.model),
        _scores(evaluation),
        _learning_curve(evaluation.learning_curve),
        *([_calibration(evaluation.calibration)] if len(evaluation.calibration) else []),
        *([_identification(evaluation.identification)] if len(evaluation.identification) else []),
    ]
    text = f"{setting} {verdict(evaluation)} {tested(evaluation)}".strip()
    return Chapter(TITLE, text, findings(evaluation), sections)


def _scores(evaluation: DecisionEvaluation) -> Section:
    shown = [
        Picture(pictures.scores(evaluation.scores, "accuracy"), "How often each model is right"),
        Picture(pictures.scores(evaluation.scores, "log_loss"), "The log loss of each model"),
    ]
    return Section(
        "How well decisions are predicted",
        "Each decision was predicted before the model saw it. The generic model knows the "
        "situation, but not who is playing. Where players differ, their own profile beats it, and "
        "another player's does worse. A learning profile takes in each decision after predicting "
        "it, as during play. Log loss is how surprised a model is by what was chosen. The thin "
        f"lines are {100 * evaluation.confidence:g}% intervals over players.",
        shown,
        columns=2,
        rows=score_rows(evaluation),
        folded=True,
    )


def _learning_curve(curve: pl.DataFrame) -> Section:
    rows = [
        [f"{first:,} to {last:,}", f"{count:,}", *(f"{loss:.3f}" for loss in losses)]
        for first, last, count, _, *losses in curve.rows()
    ]
    return Section(
        "How quickly a new player is learned",
        "Each player took the test again with an empty profile. Above zero, the profile predicts "
        "them better than the generic model does. Their earlier play is still part of the generic "
        "model, and the later stages have only the players who played so long.",
        [Picture(pictures.learning_curve(curve), "The gain by the number of decisions learned")],
        legend=[Key("from an empty profile", BLUE), Key("with their full profile", INK, "dashes")],
        rows=[["decisions learned", "players", "log loss", "generic", "full profile"], *rows],
        folded=True,
    )


def _calibration(bands: pl.DataFrame) -> Section:
    gap = ((bands["predicted"] - bands["observed"]).abs() * bands["options"]).sum()
    rows = [[f"{given:.1%}", f"{taken:.1%}", f"{count:,}"] for given, taken, count in bands.rows()]
    return Section(
        "Whether the probabilities can be trusted",
        "An option that is given 30% should be taken three times in ten, which puts its dot on the "
        "line. Larger dots stand for more options. On average they lie "
        f"{100 * float(gap) / float(bands['options'].sum()):.1f} percentage points off.",
        [Picture(pictures.calibration(bands), "How often options were taken, by probability")],
        legend=[Key("options", BLUE, "dot"), Key("as promised", FAINT, "dashes")],
        rows=[["probability given", "taken", "options"], *rows],
        folded=True,
    )


def _identification(table: pl.DataFrame) -> Section:
    rows = [
        [count_of(length, "decision"), f"{runs:,}", *(f"{share:.1%}" for share in shares)]
        for length, runs, *shares in table.rows()
    ]
    return Section(
        "Telling who is playing",
        "The model was shown runs of decisions without a name, and picked the known player who "
        "was likeliest to have made them.",
        rows=[["from", "runs", "named rightly", "chance", "probability claimed"], *rows],
    )
