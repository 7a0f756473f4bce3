"""The trajectory chapter: of a model alone, or of an evaluation."""

import numpy as np
import polars as pl

from playprint.messages import listing
from playprint.reports.drawing import BLUE, FAINT, INK, ORANGE
from playprint.reports.page import Chapter, Finding, Key, Picture, Section
from playprint.reports.trajectories import pictures
from playprint.reports.trajectories.figures import findings, score_rows, tested
from playprint.reports.trajectories.obstacles import hit_sections, kind_keys, reaction_sections
from playprint.trajectories import interface
from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation
from playprint.trajectories.model import TrajectoryModel

TITLE = "The paths that each player takes"
EXAMPLES = 8  # two rows of pictures
PICTURED_PLAYERS = 16  # four rows
SAMPLED_PLAYERS = 4  # one row
SAMPLES = 8  # More would hide the best guess.
MAX_LISTED = 200  # players in the tables of styles and reactions


def model_chapter(model: TrajectoryModel) -> Chapter:
    summary = model.summary()
    text = (
        f"A model fitted by the method {model.method}. Kinds of object: "
        f"{listing(summary['object_kinds'])}. Context: {listing(summary['features'])}."
    )
    counts = [Finding(f"{summary[name]:,}", f"{name} learned") for name in ("players", "strokes")]
    sections = [
        _styles(model),
        *reaction_sections(model, MAX_LISTED),
        _samples(model),
        _insights(model.insights(), model.method),
    ]
    return Chapter(TITLE, text, counts, sections)


def evaluation_chapter(evaluation: TrajectoryEvaluation, *, setting: str = "") -> Chapter:
    model = evaluation.model
    sections = [
        _predictions(evaluation),
        _styles(model),
        *reaction_sections(model, MAX_LISTED),
        *hit_sections(evaluation),
        _samples(model),
        *([_learning_curve(evaluation)] if len(evaluation.learning_curve) else []),
        _scores(evaluation),
        *(
            _insights(rows, str(method))
            for (method,), rows in evaluation.insights.partition_by("method", as_dict=True).items()
        ),
    ]
    return Chapter(TITLE, f"{setting} {tested(evaluation)}".strip(), findings(evaluation), sections)


def _predictions(evaluation: TrajectoryEvaluation) -> Section:
    shown = []
    for stroke in interface.example_predictions(evaluation, EXAMPLES):
        source = pictures.prediction(stroke.situation, stroke.real, stroke.own, stroke.generic)
        caption = f"{stroke.error:.1%} off"
        shown.append(Picture(source, "A real and a predicted path", stroke.player, caption))
    return Section(
        "Real against predicted paths",
        "Strokes that the model never saw, from the circle to the star. They are taken from the "
        "longer half, evenly from the best predictions to the worst. A path also counts as off "
        "where its pace is wrong.",
        shown,
        columns=4,
        legend=[
            Key("real", INK),
            Key("predicted for this player", BLUE),
            Key("generic", FAINT, "dashes"),
            *kind_keys(evaluation.model),
        ],
    )


def _styles(model: TrajectoryModel) -> Section:
    table = interface.styles_of(model, interface.busiest_players(model, MAX_LISTED)).sort(
        "strokes", descending=True, maintain_order=True
    )
    generic, everyone = interface.outward_paths(model, None), len(model.players)
    shown = [
        Picture(
            pictures.outward_paths(interface.outward_paths(model, player), generic),
            "Eight paths",
            player,
            words,
        )
        for player, words in sorted(
            table.head(PICTURED_PLAYERS).select("player", "description").rows()
        )
    ]
    rest = f" Pictured: the {PICTURED_PLAYERS} of {everyone:,} with most strokes."
    header = ["player", "strokes", "style", "speed", "bow to the left", "detour", "half way at"]
    rows = [
        [
            *(
                row["player"],
                f"{row['strokes']:,}",
                row["description"],
                f"{row['speed']:.4g} a second",
            ),
            *(f"{row['bow']:+.1%}", f"{row['detour']:.1%}", f"{row['halfway']:.0%} of the time"),
        ]
        for row in table.iter_rows(named=True)
    ]
    return Section(
        "Each player's style",
        "How each player would draw the same eight strokes outward, with nothing in the way. Dots "
        "crowd where the hand is slow. Pictures and words take y to point up, so a screen whose y "
        "points down is seen in a mirror." + (rest if everyone > PICTURED_PLAYERS else ""),
        shown,
        columns=4,
        legend=[Key("this player", BLUE), Key("generic", FAINT, "dashes")],
        rows=[header, *rows],
        folded=True,
    )


def _samples(model: TrajectoryModel) -> Section:
    shown, rng = [], np.random.default_rng(0)
    for player in model.players[:SAMPLED_PLAYERS]:
        source = pictures.samples(*interface.sample_paths(model, player, SAMPLES, rng))
        shown.append(Picture(source, "Sampled paths around a best guess", player))
    return Section(
        "Paths for a ghost",
        "A best guess is too smooth to pass for a person. Samples differ from one another as the "
        "player's own strokes do. Here several players meet the same situation.",
        shown,
        columns=4,
        legend=[Key("best guess", BLUE), Key("samples", ORANGE), *kind_keys(model)],
    )


def _learning_curve(evaluation: TrajectoryEvaluation) -> Section:
    curve = evaluation.learning_curve
    return Section(
        "How quickly a new player is learned",
        "Some players were kept out of the fit, and then learned one stroke at a time, as during "
        "play. Lower is better.",
        [Picture(pictures.learning_curve(curve), "The error by the number of strokes learned")],
        legend=[Key("learned during play", BLUE), Key("had they been in the fit", INK, "dashes")],
    )


def _scores(evaluation: TrajectoryEvaluation) -> Section:
    return Section(
        "The methods compared",
        "Shorter is better. Where players differ, their own model beats the generic one, and "
        "another player's does worse. auto is the default; clusters and neighbours are published "
        "methods, and own strokes averages the player's nearest strokes. The thin lines are "
        f"{evaluation.confidence:.0%} intervals over players. In the figures, ACD is as in "
        "the bars, shape only leaves out the pace, and Euclidean is in the game's units.",
        [Picture(pictures.errors(evaluation.scores), "The error of each method")],
        rows=score_rows(evaluation),
        folded=True,
    )


def _insights(table: pl.DataFrame, method: str) -> Section:
    by_kind = table.drop_nulls("kind").partition_by("kind", as_dict=True)
    shown = [
        Picture(pictures.zones(rows), "Six zones around the way", str(kind))
        for (kind,), rows in by_kind.items()
    ]
    clear = table.filter(pl.col("p") < pictures.SIGNIFICANT).sort(
        pl.col("r").abs(), descending=True
    )
    leads = [
        f"{'more' if r > 0 else 'less'} {_circumstance(kind, zone)} ({r:+.2f})"
        for kind, zone, r in clear.head(3).select("kind", "zone", "r").rows()
    ]
    verdict = f"Players differ {'; '.join(leads)}." if leads else "No feature stands out."
    measure = (
        "how far players' habits have moved from the generic ones"
        if method == "clusters"
        else "how far players' predicted paths lie from the generic one"
    )
    zones = (
        " The six zones lie behind the start (the circle), along the way and beyond the goal (the "
        "star). Red: objects there bring out differences. Blue: they make players act alike. "
        "Figures in brackets may be chance."
    )
    rows = [
        [feature, "" if r is None else f"{r:+.3f}", "" if p is None else f"{p:.4f}"]
        for feature, r, p in table.select("feature", "r", "p").rows()
    ]
    return Section(
        f"What tells players apart, by {method}",
        f"{verdict} Each figure is a correlation with {measure}." + (zones if shown else ""),
        shown,
        columns=3,
        rows=[["feature", "Pearson's r", "p"], *rows],
        folded=True,
    )


def _circumstance(kind: str | None, zone: int | None) -> str:
    if zone is None:
        return "on longer strokes"
    side, part = divmod(zone - 1, 3)
    place = ("behind the start", "along the way", "beyond the goal")[part]
    return f"with {kind} {place} on the {('left', 'right')[side]}"
