"""The trajectory chapter: of a model alone, or of an evaluation."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from playprint.messages import count_of, listing
from playprint.reports.drawing import BLUE, FAINT, INK, ORANGE
from playprint.reports.grids import Bar, bars
from playprint.reports.parts import Chapter, Finding, Key, Picture, Section, Statistics
from playprint.reports.players import Cast
from playprint.reports.trajectories import pictures
from playprint.reports.trajectories.figures import findings, score_rows, tested, verdict
from playprint.reports.trajectories.obstacles import hit_sections, kind_keys, reaction_sections
from playprint.reports.trajectories.players import player_sections
from playprint.reports.verdicts import method_flag, origin, untested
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


def model_chapter(model: TrajectoryModel, cast: Cast) -> Chapter:
    def sections() -> Iterator[Section]:
        yield from player_sections(model, cast)
        yield from reaction_sections(model)
        yield _samples(model, cast)
        yield _insights(model.insights().with_columns(method=pl.lit(model.method)), model.method)

    summary = model.summary()
    counts = [Finding(f"{summary[name]:,}", f"{name} learned") for name in ("players", "strokes")]
    flags = (
        f"{'--objects YOUR_OBJECTS ' * bool(summary['object_kinds'])}{method_flag(model.method)}"
    )
    advice = untested(model, after=flags.strip())
    return Chapter(TITLE, QUESTION, _learned(model), advice, counts, sections(), origin(model))


def evaluation_chapter(evaluation: TrajectoryEvaluation, cast: Cast) -> Chapter:
    def sections() -> Iterator[Section]:
        yield _predictions(evaluation)
        yield from player_sections(model, cast)
        yield from reaction_sections(model)
        yield from hit_sections(evaluation)
        yield _samples(model, cast)
        yield _scores(evaluation)
        if len(evaluation.learning_curve):
            yield _learning_curve(evaluation.learning_curve)
        if len(evaluation.insights):
            yield _insights(evaluation.insights, evaluation.method)

    model = evaluation.model
    opening = _learned(model), verdict(evaluation), findings(evaluation)
    return Chapter(TITLE, QUESTION, *opening, sections(), f"{origin(model)} {tested(evaluation)}")


def _learned(model: TrajectoryModel) -> str:
    summary = model.summary()
    kinds, context = summary["object_kinds"], summary["features"]
    return (
        f"From {count_of(summary['strokes'], 'stroke')} of "
        f"{count_of(summary['players'], 'player')}, the model has learned how each gets from a "
        "start to a goal: their curve and their pace"
        + (f", and what they do about {listing(kinds)}." if kinds else ".")
        + (f" It also heeds {listing(context)}." if context else "")
        + " It can predict a player's path, draw new ones as their ghost, and tell who is playing."
    )


def _predictions(evaluation: TrajectoryEvaluation) -> Section:
    shown = [
        Picture(
            pictures.prediction(stroke.situation, stroke.real, stroke.own, stroke.generic),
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


def _samples(model: TrajectoryModel, cast: Cast) -> Section:
    rng = np.random.default_rng(0)
    shown = [
        Picture(pictures.samples(*interface.sample_paths(model, player, SAMPLES, rng)), player)
        for player in cast.choose(interface.strokes_by_player(model))[:SAMPLED_PLAYERS]
    ]
    return Section(
        "Paths for a ghost",
        "A best guess is too smooth to pass for a person. A ghost's paths differ from one another "
        "as the player's own strokes do. Here the players all meet the same situation.",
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


def _insights(table: pl.DataFrame, method: str) -> Section:
    own = table.filter(method=method) if method in table["method"] else table
    own = own.filter(method=own["method"][0])
    by_kind = own.drop_nulls("kind").partition_by("kind", as_dict=True)
    shown = [Picture(pictures.zones(rows), str(kind)) for (kind,), rows in by_kind.items()]
    clear = own.filter(pl.col("p") < pictures.SIGNIFICANT).sort(pl.col("r").abs(), descending=True)
    leads = [
        f"{'more' if r > 0 else 'less'} {_circumstance(kind, zone)}"
        for kind, zone, r in clear.head(3).select("kind", "zone", "r").rows()
    ]
    found = f"Players differ {'; '.join(leads)}." if leads else "No situation stands out."
    zones = (
        " Each picture divides the ground around a stroke, from the circle to the star, into six "
        "zones, and says what players do when such an object lies there."
    )
    rows = [
        [
            by,
            _circumstance(kind, zone),
            "" if r is None else f"{r:+.3f}",
            "" if p is None else f"{p:.4f}",
        ]
        for by, kind, zone, r, p in table.select("method", "kind", "zone", "r", "p").rows()
    ]
    details = (
        "Each r is a correlation with how far players' predicted paths lie from the generic one "
        "or, for clusters, with how far their habits have moved from the generic ones. An effect "
        f"is called clear if p is under {pictures.SIGNIFICANT}."
    )
    return Section(
        "Which situations bring out differences",
        found + (zones if shown else ""),
        shown,
        statistics=[Statistics(details, [["method", "situation", "Pearson's r", "p"], *rows])],
    )


def _circumstance(kind: str | None, zone: int | None) -> str:
    if zone is None:
        return "on longer strokes"
    side, part = divmod(zone - 1, 3)
    return f"with {kind} {pictures.PLACES[part]} on the {pictures.SIDES[side]}"
