"""The strategy chapter: of a model alone, or of an evaluation."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import polars as pl

from playprint.reports.drawing import BLUE, CATEGORIES, FAINT, INK, ORANGE
from playprint.reports.grids import matrix
from playprint.reports.page import Chapter, Finding, Key, Picture, Section
from playprint.reports.strategy import pictures
from playprint.reports.strategy.figures import findings, score_rows, tested
from playprint.strategy import interface
from playprint.strategy.evaluation.evaluate import StrategyEvaluation
from playprint.strategy.model import StrategyModel

TITLE = "Knowing the opponent, and answering"
MAX_MAPS = 4  # keeps the page short
MAX_NAMES = 12  # as many as an axis has room for
GAMES = 6  # two rows of curves
MIN_GAMES = 3  # a score of fewer is noise
_COLOURS = {
    "auto": BLUE,
    "om": ORANGE,
    "basic": CATEGORIES[2],
    "fixed": CATEGORIES[0],
    "blind": CATEGORIES[6],
    "disabled": FAINT,
}
_ENDS = {1.0: ("won", BLUE), 0.0: ("lost", ORANGE), 0.5: ("drew", INK)}


def model_chapter(model: StrategyModel) -> Chapter:
    summary = model.summary()
    counts = [
        Finding(f"{summary[name]:,}", name)
        for name in ("games", "observations", "styles", "strategies")
    ]
    text = "The case base, and what was learned from it. These games are not held out."
    curves = _curves(interface.case_base_curves(model, GAMES), "some games of the case base")
    sections = [*curves, _styles(model), *_style_scores(model), *_material(model)]
    return Chapter(TITLE, text, counts, sections)


def evaluation_chapter(evaluation: StrategyEvaluation, *, setting: str = "") -> Chapter:
    sections = [
        *_modes(evaluation),
        *_curves(interface.tested_curves(evaluation, GAMES), "games that the model never saw"),
        _calibration(evaluation),
        _styles(evaluation.model),
        *_style_scores(evaluation.model),
    ]
    return Chapter(TITLE, f"{setting} {tested(evaluation)}".strip(), findings(evaluation), sections)


def _curves(curves: Iterable[interface.WinCurve], which: str) -> Iterator[Section]:
    shown = []
    for curve in curves:
        verb, colour = _ENDS[curve.outcome]
        source = pictures.win_probability(curve.t, curve.probability, colour)
        captions = (f"{curve.player} {verb}", f"game {curve.game}")
        shown.append(Picture(source, "A win probability over time", *captions))
    text = f"One side's chance in {which}, from what had happened by then. A draw counts half."
    if shown:
        yield Section("Who is winning", text, shown, columns=3)


def _calibration(evaluation: StrategyEvaluation) -> Section:
    stated, outcome = evaluation.calibration.select("stated", "outcome").to_numpy().T
    share, right = evaluation.by_time.select("share", "right").to_numpy().T
    accuracy = pictures.over_the_game([(share, right, BLUE)], "favours the winner", (0.4, 1.01))
    shown = [
        Picture(pictures.calibration(stated, outcome), "Stated chance against outcome"),
        Picture(accuracy, "The share right over the game"),
    ]
    text = "A stated chance can be taken at its word if the curve keeps to the diagonal."
    return Section("How far to trust it", text, shown, columns=2, rows=score_rows(evaluation))


def _styles(model: StrategyModel) -> Section:
    rows = [[name, f"{share:.0%}"] for name, share in model.styles().rows()[: 2 * MAX_NAMES]]
    text = (
        f"Sides are grouped by how they stand at time {model.summary()['classified_at']:,.7g}, and "
        "by when each thing first happened. A style is named for what sets it apart from the rest."
    )
    return Section("Styles", text, rows=[["style", "of all sides"], *rows])


def _style_scores(model: StrategyModel) -> Iterator[Section]:
    shown, axes = [], ("the opponent's style", "")
    for own in islice(interface.style_scores(model, MAX_NAMES, MIN_GAMES), MAX_MAPS):
        picture = matrix(own.styles, own.strategies, own.scores, axes, zeros=True, wide=True)
        shown.append(Picture(picture, "Scores by strategy and style", own.map))
    text = (
        "The score of the games in the case base, by the strategy that was played for longest. "
        f"A cell with fewer than {MIN_GAMES} games is blank."
    )
    if shown:
        yield Section("What works against whom", text, shown)


def _material(model: StrategyModel) -> Iterator[Section]:
    if heaviest := interface.unit_weights(model)[:MAX_NAMES]:
        names, weights = zip(*heaviest, strict=True)
        source = pictures.bars(names, np.array(weights), "log odds for one more")
        text = "The heaviest weights of the paper's fitness, learned by temporal differences."
        yield Section("What a unit is worth", text, [Picture(source, "Unit weights")])


def _modes(evaluation: StrategyEvaluation) -> Iterator[Section]:
    for name in evaluation.modes["map"].unique(maintain_order=True)[:MAX_MAPS]:
        modes = evaluation.modes.filter(map=name).sort("score", "mode", descending=True)
        colours = {mode: _COLOURS.get(mode, INK) for mode in modes["mode"]}
        score, low, high = modes.select("score", "score_low", "score_high").to_numpy().T
        curves = [
            (own["share"].to_numpy(), own["fitness"].to_numpy(), colour)
            for mode, colour in colours.items()
            if len(own := evaluation.fitness.filter(map=name, mode=mode))
        ]
        scores = pictures.scores(list(colours), score, low, high, list(colours.values()))
        fitness = pictures.over_the_game(curves, "median fitness", (-103, 103))
        shown = [Picture(scores, "Scores by mode"), Picture(fitness, "Fitness by mode")]
        cells = pl.format("{}% of {}", (100 * pl.col("score")).round().cast(int), "games")
        table = evaluation.opponents.filter(map=name).with_columns(cell=cells)
        table = table.pivot("mode", index="opponent", values="cell").select("opponent", *colours)
        yield Section(
            f"The modes compared{f' on {name}' if name else ''}",
            "disabled plays one strategy at random, and fixed the best single one. basic and om "
            "are the paper's, without and with opponent models. auto is ours.",
            shown,
            columns=2,
            legend=[Key(*pair) for pair in colours.items()],
            rows=[table.columns, *table.fill_null("-").sort("opponent").rows()],
        )
