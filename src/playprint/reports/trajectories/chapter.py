"""The trajectory chapter: of a model alone, or of an evaluation."""

import numpy as np
import polars as pl

from playprint.messages import listing
from playprint.reports.drawing import BLUE, FAINT, INK, ORANGE
from playprint.reports.page import Chapter, Finding, Key, Picture, Section
from playprint.reports.trajectories import pictures
from playprint.reports.trajectories.figures import findings, score_rows, tested
from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation
from playprint.trajectories.fitted import TrajectoryState
from playprint.trajectories.geometry import acd, straight_length, to_path
from playprint.trajectories.model import TrajectoryModel
from playprint.trajectories.strokes import Strokes
from playprint.trajectories.styles import compass, styles

TITLE = "The paths that each player takes"
EXAMPLES, PORTRAITS, SAMPLED_PLAYERS, SAMPLES = 8, 16, 4, 8
MAX_LISTED = 200


def model_chapter(model: TrajectoryModel) -> Chapter:
    summary, state = model.summary(), model._fitted
    text = (
        f"A model fitted by the method {model.method}. Kinds of object: "
        f"{listing(summary['object_kinds'])}. Context: {listing(summary['features'])}."
    )
    counts = [Finding(f"{summary[name]:,}", f"{name} learned") for name in ("players", "strokes")]
    sections = [_styles(state), _samples(state), _insights(model.insights(), model.method)]
    return Chapter(TITLE, text, counts, sections)


def evaluation_chapter(evaluation: TrajectoryEvaluation, *, setting: str = "") -> Chapter:
    state = evaluation.model._fitted
    sections = [
        _predictions(state, evaluation._test),
        _styles(state),
        _samples(state),
        *([_learning_curve(evaluation)] if len(evaluation.learning_curve) else []),
        _scores(evaluation),
        *(
            _insights(rows, str(method))
            for (method,), rows in evaluation.insights.partition_by("method", as_dict=True).items()
        ),
    ]
    return Chapter(TITLE, f"{setting} {tested(evaluation)}".strip(), findings(evaluation), sections)


def _predictions(state: TrajectoryState, test: Strokes) -> Section:
    """Strokes spread evenly over the range of errors, so that the picks flatter nothing."""
    rng = np.random.default_rng(0)
    long = rng.permutation(np.flatnonzero(test.lengths >= np.median(test.lengths)))[:400]
    guesses = {row: state.answer(test.owners[row], test.items[row].situation) for row in long}
    misses = {row: float(acd(to_path(guesses[row]), test.paths[row])) for row in long}
    ranked = sorted(misses, key=misses.__getitem__)
    places = dict.fromkeys(int((at + 0.5) / EXAMPLES * len(ranked)) for at in range(EXAMPLES))
    shown = []
    for row in (ranked[place] for place in places):
        situation, real = test.items[row]
        source = pictures.prediction(situation, real, guesses[row], state.answer(None, situation))
        caption = f"{misses[row]:.1%} off"
        shown.append(Picture(source, "A real and a predicted path", test.owners[row], caption))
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
            *_kinds(state),
        ],
    )


def _styles(state: TrajectoryState) -> Section:
    table = styles(state, state.identifier.busiest(MAX_LISTED)).sort(
        "strokes", descending=True, maintain_order=True
    )
    generic, everyone = compass(state, None), len(state.identifier.players)
    shown = [
        Picture(pictures.compass(compass(state, player), generic), "Eight paths", player, words)
        for player, words in sorted(table.head(PORTRAITS).select("player", "description").rows())
    ]
    rest = f" Pictured: the {PORTRAITS} of {everyone:,} with most strokes."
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
        "points down is seen in a mirror." + (rest if everyone > PORTRAITS else ""),
        shown,
        columns=4,
        legend=[Key("this player", BLUE), Key("generic", FAINT, "dashes")],
        rows=[header, *rows],
        folded=True,
    )


def _samples(state: TrajectoryState) -> Section:
    scenes = sorted(state.scenes, key=lambda scene: straight_length(scene.ends))
    situation, rng = scenes[len(scenes) * 3 // 4].situation, np.random.default_rng(0)
    shown = []
    for player in list(state.identifier.players)[:SAMPLED_PLAYERS]:
        drawn = [state.answer(player, situation, rng) for _ in range(SAMPLES)]
        source = pictures.samples(situation, drawn, state.answer(player, situation))
        shown.append(Picture(source, "Sampled paths around a best guess", player))
    return Section(
        "Paths for a ghost",
        "A best guess is too smooth to pass for a person. Samples differ from one another as the "
        "player's own strokes do. Here several players meet the same situation.",
        shown,
        columns=4,
        legend=[Key("best guess", BLUE), Key("samples", ORANGE), *_kinds(state)],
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


def _kinds(state: TrajectoryState) -> list[Key]:
    return [
        Key(kind, pictures.kind_colour(at), "dot") for at, kind in enumerate(state.intake.kinds)
    ]
