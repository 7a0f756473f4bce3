"""The strategy chapter: of a model alone, or of an evaluation."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from playprint.reports.drawing import BLUE, CATEGORIES, FAINT, INK, ORANGE
from playprint.reports.grids import matrix
from playprint.reports.page import Chapter, Finding, Key, Picture, Section
from playprint.reports.strategy import pictures
from playprint.reports.strategy.figures import findings, score_rows, tested
from playprint.strategy.cases import Cases
from playprint.strategy.evaluation.evaluate import StrategyEvaluation
from playprint.strategy.fitted import StrategyState
from playprint.strategy.model import StrategyModel

TITLE = "Knowing the opponent, and answering"
MOST_MAPS, MOST_NAMES, GAMES, FEWEST_GAMES = 4, 12, 6, 3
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
    state, summary = model._fitted, model.summary()
    counts = [
        Finding(f"{summary[name]:,}", name)
        for name in ("games", "observations", "styles", "strategies")
    ]
    text = "The case base, and what was learned from it. These games are not held out."
    sections = [*_own_curves(model), _styles(model), *_answers(state), *_material(state)]
    return Chapter(TITLE, text, counts, sections)


def evaluation_chapter(evaluation: StrategyEvaluation, *, setting: str = "") -> Chapter:
    sections = [
        *_modes(evaluation),
        _tested_curves(evaluation),
        _trust(evaluation),
        _styles(evaluation.model),
        *_answers(evaluation.model._fitted),
    ]
    return Chapter(TITLE, f"{setting} {tested(evaluation)}".strip(), findings(evaluation), sections)


def _curve(game: str, player: str, t: np.ndarray, chance: np.ndarray, outcome: float) -> Picture:
    verb, colour = _ENDS[outcome]
    source = pictures.chances([(t, chance, colour)])
    return Picture(source, "A win probability over time", f"{player} {verb}", f"game {game}")


def _curves(shown: list[Picture], which: str) -> Section:
    text = f"One side's chance in {which}, from what had happened by then. A draw counts half."
    return Section("Who is winning", text, shown, columns=3)


def _spread(count: int) -> list[int]:
    return sorted(set(np.linspace(0, count - 1, GAMES).astype(int).tolist())) if count else []


def _own_curves(model: StrategyModel) -> Iterator[Section]:
    state, shown = model._fitted, []
    games = [(cases, g) for cases in state.bases.values() for g in np.flatnonzero(cases.decided)]
    for cases, game in (games[at] for at in _spread(len(games))):
        assert state.chances
        rows, player = cases.rows_of(int(game)), cases.players[cases.player[game, 0]]
        t = cases.t[rows] * model._clock.per_second
        chance = state.chances.of(cases, rows, state.timing.step)
        shown.append(_curve(cases.games[game], player, t, chance, cases.outcome[game, 0]))
    if shown:
        yield _curves(shown, "some games of the case base")


def _tested_curves(evaluation: StrategyEvaluation) -> Section:
    rows, shown = evaluation._rows, []
    ours = rows.sort("chooses", descending=True, maintain_order=True)
    games = ours.unique("game", keep="first", maintain_order=True)
    # Wins, losses and draws take turns, however rare some of them are.
    turns = games.sort(pl.int_range(pl.len()).over("outcome"), -pl.col("outcome")).head(GAMES)
    for name, player in turns.select("game", "player").rows():
        side = rows.filter(game=name, player=player)
        seconds, chance = side.select("seconds", "win_probability").to_numpy().T
        t = seconds * evaluation.model._clock.per_second
        shown.append(_curve(name, player, t, chance, side["outcome"][0]))
    return _curves(shown, "games that the model never saw")


def _trust(evaluation: StrategyEvaluation) -> Section:
    stated, outcome = evaluation.calibration.select("stated", "outcome").to_numpy().T
    share, right = evaluation.by_time.select("share", "right").to_numpy().T
    course = pictures.over_the_game([(share, right, BLUE)], "favours the winner", (0.4, 1.01))
    shown = [
        Picture(pictures.calibration(stated, outcome), "Stated chance against outcome"),
        Picture(course, "The share right over the game"),
    ]
    text = "A stated chance can be taken at its word if the curve keeps to the diagonal."
    return Section("How far to trust it", text, shown, columns=2, rows=score_rows(evaluation))


def _styles(model: StrategyModel) -> Section:
    rows = [[name, f"{share:.0%}"] for name, share in model.styles().rows()[: 2 * MOST_NAMES]]
    text = (
        f"Sides are grouped by how they stand at time {model.summary()['classified_at']:,.7g}, and "
        "by when each thing first happened. A style is named for what sets it apart from the rest."
    )
    return Section("Styles", text, rows=[["style", "of all sides"], *rows])


def _answers(state: StrategyState) -> Iterator[Section]:
    shown: list[Picture] = []
    for name, level in state.levels.items():
        if level.playbook and len(shown) < MOST_MAPS:
            cases, (game, side) = level.cases, level.cases.played
            faced = state.styles.final(cases, state.timing, game, 1 - side)
            games = np.bincount(faced)
            met = np.flatnonzero(games >= min(FEWEST_GAMES, games.max()))[:MOST_NAMES]
            styles = [state.styles.names[at] for at in met]
            used, scores = _scores(cases, faced, met)
            names = [state.columns.in_words(cases.strategies[at]) for at in used]
            picture = matrix(
                styles, names, scores, ("the opponent's style", ""), zeros=True, wide=True
            )
            shown.append(Picture(picture, "Scores by strategy and style", name))
    text = (
        "The score of the games in the case base, by the strategy that was played for longest. "
        f"A cell with fewer than {FEWEST_GAMES} games is blank."
    )
    if shown:
        yield Section("What works against whom", text, shown)


def _scores(cases: Cases, style: np.ndarray, styles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The most played strategies, and their mean outcome against each style."""
    game, side = cases.played
    spans = zip(cases.firsts[game], cases.lasts[game] + 1, side, strict=True)
    main = np.array([np.bincount(cases.strategy[a:b, own]).argmax() for a, b, own in spans])
    counts = np.bincount(main)
    used = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_NAMES, np.count_nonzero(counts))])
    scores = np.full((len(styles), len(used)), np.nan)
    for row, column in np.ndindex(scores.shape):
        if (own := (style == styles[row]) & (main == used[column])).sum() >= FEWEST_GAMES:
            scores[row, column] = cases.outcome[game[own], side[own]].mean()
    return used, scores


def _material(state: StrategyState) -> Iterator[Section]:
    weights = state.fitness.units
    count = min(MOST_NAMES, np.count_nonzero(weights))
    if len(heaviest := np.argsort(-np.abs(weights), kind="stable")[:count]):
        names = [state.columns.names[at] for at in heaviest]
        source = pictures.bars(names, weights[heaviest], "log odds for one more")
        text = "The heaviest weights of the paper's fitness, learned by temporal differences."
        yield Section("What a unit is worth", text, [Picture(source, "Unit weights")])


def _modes(evaluation: StrategyEvaluation) -> Iterator[Section]:
    for name in evaluation.modes["map"].unique(maintain_order=True)[:MOST_MAPS]:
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
