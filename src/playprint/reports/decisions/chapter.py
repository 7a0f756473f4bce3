"""The decision chapter: of a model alone, or of an evaluation."""

from collections.abc import Iterator

import polars as pl

from playprint.decisions.evaluation.evaluate import DecisionEvaluation
from playprint.decisions.model import DecisionModel
from playprint.messages import count_of, listing
from playprint.reports import calibration
from playprint.reports.decisions import pictures, players
from playprint.reports.decisions.figures import findings, score_rows, tested, verdict
from playprint.reports.drawing import BLUE, CATEGORIES, FAINT, INK, ORANGE
from playprint.reports.grids import Bar, bars
from playprint.reports.parts import Chapter, Key, Picture, Section, Statistics
from playprint.reports.players import Selection
from playprint.reports.provenance import origin, untested
from playprint.reports.scores import learned

TITLE, QUESTION = "Decisions", "Which option would this player choose?"
_GUESSES = {
    "own": ("this player's habits, still learning", BLUE),
    "frozen": ("this player's earlier habits", CATEGORIES[4]),
    "generic": ("the typical player's", FAINT),
    "wrong": ("another player's", ORANGE),
}


def model_chapter(model: DecisionModel, selection: Selection) -> Chapter:
    summary, advice = model.summary(), untested(model, ("method", "seed"))
    counts = [learned(summary[f"{name}s"], name) for name in ("player", "decision")]
    sections = players.sections(model, selection)
    return Chapter(TITLE, QUESTION, _learned(model), advice, counts, sections, origin(model))


def evaluation_chapter(evaluation: DecisionEvaluation, selection: Selection) -> Chapter:
    def sections() -> Iterator[Section]:
        yield _scores(evaluation)
        yield from players.sections(model, selection)
        yield _learning_curve(evaluation.learning_curve)
        if len(bands := evaluation.calibration):
            example = "An option that is given 30% should be taken three times in ten."
            yield calibration.section(bands, example, "how often it was taken")
        if len(evaluation.identification):
            yield _identification(evaluation.identification)

    model = evaluation.model
    opening = _learned(model), verdict(evaluation), findings(evaluation)
    return Chapter(TITLE, QUESTION, *opening, sections(), f"{origin(model)} {tested(evaluation)}")


def _learned(model: DecisionModel) -> str:
    summary = model.summary()
    if summary["form"] == "options":
        choice = f"options that differ in: {listing(summary['option_features'])}"
    else:
        choice = f"these actions: {listing(model.actions)}"
    state = f", and at {listing(summary['features'])}" if summary["features"] else ""
    source = (
        f"From {count_of(summary['decisions'], 'decision')} of "
        f"{count_of(summary['players'], 'player')}, the model has learned what people choose in "
        "general, and where each player departs from that."
        if summary["players"]
        else "The model keeps no players, but has learned what people choose in general."
    )
    return (
        f"{source} Players choose among {choice}. It looks at what the player has just done{state}."
    )


def _scores(evaluation: DecisionEvaluation) -> Section:
    own = evaluation.scores.filter(method=evaluation.method).rows_by_key("model_of", named=True)
    looks = [(own[whose][0], *look) for whose, look in _GUESSES.items() if whose in own]
    plain = evaluation.scores.row(0, named=True)
    shown = [
        Bar(name, row["accuracy"], colour, row["accuracy_low"], row["accuracy_high"])
        for row, name, colour in [*looks, (plain, plain["method"], FAINT)]
    ]
    details = (
        "Log loss is how surprised a model is by what was chosen; less is better. The generic "
        "model is that of the typical player. Intervals are over players."
    )
    return Section(
        "How well decisions are foreseen",
        "Each decision was predicted before the model saw it, in several ways. Where players "
        "differ, their own habits give the longest bar, and another player's a shorter one. The "
        "thin lines show how sure each figure is.",
        [Picture(bars(shown, "decisions foreseen"), "How often it is right, going by")],
        statistics=[Statistics(details, score_rows(evaluation))],
    )


def _learning_curve(curve: pl.DataFrame) -> Section:
    rows = [
        [f"{first:,} to {last:,}", f"{count:,}", *(f"{loss:.3f}" for loss in losses)]
        for first, last, count, _, *losses in curve.rows()
    ]
    details = (
        "These are log losses. The players' earlier play is still part of the generic model, and "
        "the later stages have only those who played so long."
    )
    header = ["decisions learned", "players", "as a newcomer", "generic", "full profile"]
    return Section(
        "How quickly a new player is learned",
        "Each player took the test again, as a newcomer. The line shows how much more the model "
        "expected what they then chose than it would of the typical player. Above zero, it has "
        "learned something about them.",
        [Picture(pictures.learning_curve(curve), "The gain, as decisions are learned")],
        legend=[Key("as a newcomer", BLUE), Key("known from the start", INK, "dashes")],
        statistics=[Statistics(details, [header, *rows])],
    )


def _identification(table: pl.DataFrame) -> Section:
    rows = [
        [count_of(length, "decision"), *(f"{share:.1%}" for share in shares), f"{runs:,}"]
        for length, runs, *shares in table.rows()
    ]
    rows.insert(0, ["from", "named rightly", "by guessing", "probability claimed", "runs"])
    return Section(
        "Telling who is playing",
        "The model was shown runs of decisions without a name, and picked the known player who "
        "was likeliest to have made them.",
        rows=[row[:3] for row in rows],
        statistics=[Statistics(rows=rows)],
    )
