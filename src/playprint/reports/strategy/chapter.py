"""The strategy chapter: of a model alone, or of an evaluation."""

from collections.abc import Iterable, Iterator

import polars as pl

from playprint.messages import count_of
from playprint.reports import calibration
from playprint.reports.drawing import BLUE, CATEGORIES, FAINT, INK, ORANGE
from playprint.reports.grids import Bar, bars
from playprint.reports.parts import Chapter, Key, Picture, Section, Statistics, Verdict
from playprint.reports.players import Selection
from playprint.reports.provenance import origin, untested
from playprint.reports.scores import learned
from playprint.reports.strategy import figures, pictures, players
from playprint.strategy import interface
from playprint.strategy.evaluation.evaluate import StrategyEvaluation
from playprint.strategy.model import StrategyModel

TITLE, QUESTION = "Strategy", "What kind of opponent is this, and how should the AI answer?"
MAX_UNITS = 12  # rows of a picture
GAMES = 6  # two rows of curves
_COLOURS = {
    "auto": BLUE,
    "om": ORANGE,
    "basic": CATEGORIES[2],
    "fixed": CATEGORIES[0],
    "blind": CATEGORIES[6],
    "disabled": FAINT,
}
_ENDS = {1.0: ("won", BLUE), 0.0: ("lost", ORANGE), 0.5: ("drew", INK)}


def model_chapter(model: StrategyModel, selection: Selection) -> Chapter:
    def sections() -> Iterator[Section]:
        yield from _curves(interface.case_base_curves(model, GAMES), "some games that it learned")
        yield from players.sections(model, selection)
        yield from _material(model)

    summary = model.summary()
    counts = [learned(summary[f"{name}s"], name) for name in ("game", "style")]
    counts += [learned(summary["strategies"], "strategy", "strategies")] * bool(
        summary["strategies"]
    )
    advice = untested(model, ["seed"])
    if not interface.knows_outcomes(model):
        advice = Verdict(
            "untested", "Its games have no outcome, so there is nothing to test it by."
        )
    return Chapter(TITLE, QUESTION, _learned(model), advice, counts, sections(), origin(model))


def evaluation_chapter(evaluation: StrategyEvaluation, selection: Selection) -> Chapter:
    def sections() -> Iterator[Section]:
        yield from _curves(interface.tested_curves(evaluation, GAMES), "games that it never saw")
        yield _foresight(evaluation)
        example = "A side that is given 70% should win seven games in ten."
        yield calibration.section(evaluation.calibration, example, "how often the side won")
        yield from _modes(evaluation)
        yield from players.sections(model, selection)

    model, tested = evaluation.model, figures.tested(evaluation)
    opening = _learned(model), figures.verdict(evaluation), figures.findings(evaluation)
    return Chapter(TITLE, QUESTION, *opening, sections(), f"{origin(model)} {tested}")


def _learned(model: StrategyModel) -> str:
    summary = model.summary()
    text = (
        f"From {count_of(summary['games'], 'game')}, the model has found "
        f"{count_of(summary['styles'], 'style')} of play."
    )
    if interface.knows_outcomes(model):
        answers = f", and which of {summary['strategies']:,} strategies to answer with"
        text += f" It has learned who is likely to win{answers * (summary['strategies'] > 1)}."
    return text


def _curves(curves: Iterable[interface.WinCurve], which: str) -> Iterator[Section]:
    shown = []
    for curve in curves:
        verb, colour = _ENDS[curve.outcome]
        figure = pictures.win_probability(curve.t, curve.probability, colour)
        shown.append(Picture(figure, f"{curve.player} {verb}", f"game {curve.game}"))
    text = f"One side's chance in {which}, from what had happened by then. A draw counts half."
    if shown:
        yield Section("Who is winning", text, shown)


def _foresight(evaluation: StrategyEvaluation) -> Section:
    share, right = evaluation.by_time.select("share", "right").to_numpy().T
    figure = pictures.over_the_game([(share, right, BLUE)], "backs the winner", (0.4, 1.01))
    details = "Log loss is how surprised a model is by the outcome; less is better."
    return Section(
        "How early it sees the winner",
        "How often the side that the model favours goes on to win.",
        [Picture(figure, "The share right, through a game")],
        statistics=[Statistics(details, figures.score_rows(evaluation))],
    )


def _material(model: StrategyModel) -> Iterator[Section]:
    if weights := interface.unit_weights(model):
        heaviest = weights[:MAX_UNITS]
        cut = f" These {MAX_UNITS} of {len(weights)} count most." * (len(weights) > MAX_UNITS)
        shown = [Bar(name.removeprefix("n_"), w / abs(heaviest[0][1])) for name, w in heaviest]
        details = "These are the weights of the paper's fitness, learned by temporal differences."
        rows = [["unit", "log odds for one more"], *([n, f"{w:+.3f}"] for n, w in weights)]
        yield Section(
            "What a unit is worth",
            f"How much one more of each unit goes with winning.{cut}",
            [Picture(bars(shown, "of the unit that counts most"), "The worth of a unit")],
            statistics=[Statistics(details, rows)],
        )


def _modes(evaluation: StrategyEvaluation) -> Iterator[Section]:
    for name in evaluation.modes["map"].unique(maintain_order=True):
        modes = evaluation.modes.filter(map=name).sort("score", "mode", descending=True)
        colours = {mode: _COLOURS.get(mode, INK) for mode in modes["mode"]}
        scores = [
            Bar(figures.mode_in_words(mode), score, colours[mode], low, high)
            for _, mode, _, score, low, high in modes.rows()
        ]
        curves = [
            (own["share"].to_numpy(), own["fitness"].to_numpy(), colour)
            for mode, colour in colours.items()
            if len(own := evaluation.fitness.filter(map=name, mode=mode))
        ]
        fitness = pictures.over_the_game(curves, "median fitness", (-103, 103))
        cells = pl.format("{}% of {}", (100 * pl.col("score")).round().cast(int), "games")
        table = evaluation.opponents.filter(map=name).with_columns(cell=cells)
        table = table.pivot("mode", index="opponent", values="cell").select("opponent", *colours)
        yield Section(
            f"Ways to choose a strategy{f', on {name}' if name else ''}",
            "How often the AI won, by how it chose its strategy. A draw counts half. The thin "
            "lines show how sure each figure is; where they overlap, luck may explain the gap.",
            [Picture(bars(scores, "games won"), "The modes compared")],
            statistics=[
                Statistics(rows=figures.mode_rows(modes)),
                Statistics(
                    "The paper's fitness through a game, and the score against each opponent.",
                    [table.columns, *table.fill_null("-").sort("opponent").rows()],
                    [Picture(fitness, "Fitness by mode")],
                    [Key(*pair) for pair in colours.items()],
                ),
            ],
        )
