"""The trajectory chapter: of a model alone, or of an evaluation."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from playprint.messages import count_of, listing
from playprint.model import roles_of
from playprint.reports.drawing import BLUE, FAINT, INK, ORANGE, as_seen
from playprint.reports.grids import Bar, bars
from playprint.reports.parts import Chapter, Key, Picture, Section, Statistics
from playprint.reports.players import Selection
from playprint.reports.provenance import origin, untested
from playprint.reports.scores import learned
from playprint.reports.trajectories import pictures
from playprint.reports.trajectories.figures import findings, score_rows, tested, verdict
from playprint.reports.trajectories.obstacles import hit_sections, kind_keys, reaction_sections
from playprint.reports.trajectories.players import player_sections
from playprint.reports.trajectories.situations import situation_sections
from playprint.trajectories import interface
from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation
from playprint.trajectories.model import TrajectoryModel

TITLE, QUESTION = "Trajectories", "What path would this player take?"
EXAMPLES = 8  # two rows of pictures
SAMPLED_PLAYERS = 4  # one row
SAMPLES = 8  # More would hide the best guess.
_GUESSES = {
    "own": ("this player's habits", BLUE),
    "generic": ("the typical player's", FAINT),
    "wrong": ("another player's", ORANGE),
}


def model_chapter(model: TrajectoryModel, selection: Selection) -> Chapter:
    def sections() -> Iterator[Section]:
        yield from player_sections(model, selection)
        yield from reaction_sections(model)
        yield from _samples(model, selection)
        insights = model.insights().with_columns(method=pl.lit(model.method))
        yield from situation_sections(model, insights)

    summary = model.summary()
    counts = [learned(summary[f"{name}s"], name) for name in ("player", "stroke")]
    objects = "--objects YOUR_OBJECTS" if summary["object_kinds"] else ""
    advice = untested(model, ("method", "seed", "paper"), after=objects)
    return Chapter(TITLE, QUESTION, _learned(model), advice, counts, sections(), origin(model))


def evaluation_chapter(evaluation: TrajectoryEvaluation, selection: Selection) -> Chapter:
    def sections() -> Iterator[Section]:
        yield _predictions(evaluation)
        yield from player_sections(model, selection)
        yield from reaction_sections(model)
        yield from hit_sections(evaluation)
        yield from _samples(model, selection)
        yield _scores(evaluation)
        if len(evaluation.learning_curve):
            yield _learning_curve(evaluation.learning_curve)
        yield from situation_sections(model, evaluation.insights)

    model = evaluation.model
    opening = _learned(model), verdict(evaluation), findings(evaluation)
    return Chapter(TITLE, QUESTION, *opening, sections(), f"{origin(model)} {tested(evaluation)}")


def _learned(model: TrajectoryModel) -> str:
    summary = model.summary()
    kinds, context = summary["object_kinds"], summary["features"]
    source = (
        f"From {count_of(summary['strokes'], 'stroke')} of {count_of(summary['players'], 'player')}"
        ", the model has learned how each gets"
        if summary["players"]
        else "The model keeps no players, but has learned how the typical one gets"
    )
    return (
        f"{source} from a start to a goal: their curve and their pace"
        + (f", and what they do about {listing(kinds)}." if kinds else ".")
        + (f" It is also told {listing(context)}, in case that matters." if context else "")
        + " It can predict a path, and draw new ones as a ghost."
    )


def _predictions(evaluation: TrajectoryEvaluation) -> Section:
    y_down = roles_of(evaluation.model).y_down
    shown = [
        Picture(
            as_seen(
                pictures.prediction(stroke.situation, stroke.real, stroke.own, stroke.generic),
                y_down,
            ),
            stroke.player,
            f"{stroke.error:.1%} off",
        )
        for stroke in interface.example_predictions(evaluation, EXAMPLES)
    ]
    return Section(
        "Real against predicted paths",
        "Strokes that the model never saw, from the circle to the star. They are taken from the "
        "longer half, evenly from the best predictions to the worst. A path also counts as off "
        "where its pace is wrong.",
        shown,
        legend=[
            Key("real", INK),
            Key("predicted for this player", BLUE),
            Key("for the typical player", FAINT, "dashes"),
            *kind_keys(evaluation.model),
        ],
    )


def _samples(model: TrajectoryModel, selection: Selection) -> Iterator[Section]:
    rng, shown = np.random.default_rng(0), []
    for player in selection.choose(interface.strokes_by_player(model))[:SAMPLED_PLAYERS]:
        figure = pictures.samples(*interface.sample_paths(model, player, SAMPLES, rng))
        shown.append(Picture(as_seen(figure, roles_of(model).y_down), player))
    if shown:
        yield Section(
            "Paths for a ghost",
            "A best guess is too smooth to pass for a person. A ghost's paths differ from one "
            "another as the player's own strokes do. Here the first few players of the gallery "
            "meet the same situation.",
            shown,
            legend=[Key("best guess", BLUE), Key("a ghost's paths", ORANGE), *kind_keys(model)],
        )


def _learning_curve(curve: pl.DataFrame) -> Section:
    first, last = curve.row(0, named=True), curve.row(-1, named=True)
    return Section(
        "How quickly a new player is learned",
        "Some players were kept from the model, which then met them one stroke at a time, as "
        f"during play. Its paths began {first['acd']:.1%} off, and after up to "
        f"{count_of(last['strokes'], 'stroke')} each were {last['acd']:.1%} off.",
        [Picture(pictures.learning_curve(curve), "The error, as strokes are learned")],
        legend=[Key("learned during play", BLUE), Key("known from the start", INK, "dashes")],
    )


def _scores(evaluation: TrajectoryEvaluation) -> Section:
    def bar(name: str, colour: str, **which: str) -> Iterator[Bar]:
        for row in evaluation.scores.filter(**which).rows(named=True):
            yield Bar(name, row["acd"], colour, row["acd_low"], row["acd_high"])

    shown = [
        each
        for whose, look in _GUESSES.items()
        for each in bar(*look, method=evaluation.method, model_of=whose)
    ]
    shown += bar("a straight line", FAINT, method="straight line")
    details = (
        "auto is the default method; clusters and neighbours are published ones, and own strokes "
        "averages the player's nearest strokes. ACD is the error in the bars, shape only leaves "
        "out the pace, and Euclidean is in the game's units. Intervals are over players."
    )
    return Section(
        "Whether it helps to know the player",
        "Each test stroke was predicted in several ways. Where players differ, their own habits "
        "give the shortest bar, and another player's a long one. The thin lines show how sure "
        "each figure is.",
        [Picture(bars(shown, "how far off, of a stroke's length"), "The error, predicting by")],
        statistics=[Statistics(details, score_rows(evaluation))],
    )
