"""The bot chapter: of a model alone, or of an evaluation."""

from collections.abc import Callable, Sequence

import numpy as np

from playprint.bots.bayesian.probabilities import Probabilities
from playprint.bots.evaluation.evaluate import BotEvaluation, Comparison
from playprint.bots.evaluation.motion import Motion
from playprint.bots.fitted import BotState
from playprint.bots.model import BotModel
from playprint.bots.recording import Points
from playprint.kernels import Floats, Ints
from playprint.reports.bots import pictures
from playprint.reports.bots.figures import findings, score_rows, tested
from playprint.reports.drawing import BLUE, CATEGORIES, ORANGE
from playprint.reports.page import Chapter, Finding, Key, Picture, Section

TITLE = "How bots and people move"
MOST_MAPS, REPLAYED, REPLAY_SECONDS, TRIAL_LIVES = 6, 3, 20.0, 12
GREEN = CATEGORIES[0]


def model_chapter(model: BotModel) -> Chapter:
    state, summary = model._fitted, model.summary()
    heat, replays = [], []
    for name in list(state.levels)[:MOST_MAPS]:
        territory = state.territory(name)
        people = territory.recording
        seconds = min(
            float(np.quantile(np.diff(people.offsets), 0.75)) * state.tick, REPLAY_SECONDS
        )
        tracks = model.run(lives=TRIAL_LIVES, seconds=seconds, map=name)
        bots = tracks["x"].to_numpy() + 1j * tracks["y"].to_numpy()
        sides = {"The players": (people.place, ORANGE), "The bot": (bots, BLUE)}
        heat += _heat(name, sides, 2 * territory.floor.cell)
        clips = (people.last, tracks["episode"].rle_id().to_numpy())
        replays.append(_replay(name, (people.place, bots), clips, state.tick))
    counts = [
        Finding(f"{summary['samples'] * state.tick:,.0f} s", "of play learned"),
        Finding(f"{summary['players']:,}", "players" if summary["players"] > 1 else "player"),
        Finding(f"{len(state.levels):,}", "maps" if len(state.levels) > 1 else "map"),
    ]
    text = (
        f"A model fitted by the method {model.method}, which steers by {summary['steers_by']}. "
        "Here the bot moves over the floor that people have trodden, without the game's physics."
    )
    return Chapter(TITLE, text, counts, [_graphs(model), _heat_section(heat, 2), _replays(replays)])


def evaluation_chapter(
    evaluation: BotEvaluation, *, setting: str = "", model: BotModel | None = None
) -> Chapter:
    """The learned graph is shown if the bot's `model` is given."""
    heat, replays, comparisons = [], [], evaluation._comparisons[:MOST_MAPS]
    for name, bot, reference, others in comparisons:
        sides = {
            "The other players": (others.place, ORANGE),
            "The reference": (reference.place, GREEN),
            "The bot": (bot.place, BLUE),
        }
        heat += _heat(name, sides, evaluation.cell / 2)
        places, clips = (others.place, bot.place), (others.clip, bot.clip)
        replays.append(_replay(name, places, clips, evaluation._tick))
    sections = [
        *([_graphs(model)] if model else []),
        _heat_section(heat, 3),
        _replays(replays),
        _movement(evaluation, comparisons),
        _styles(evaluation),
    ]
    return Chapter(TITLE, f"{setting} {tested(evaluation)}".strip(), findings(evaluation), sections)


def _graphs(model: BotModel) -> Section:
    state = model._fitted
    shown = [_graph(state, name) for name in list(state.levels)[:MOST_MAPS]]
    text = "The ways that players took, wider ones more often. Routes to goals follow them."
    return Section("The learned graph", text, shown, columns=2)


def _graph(state: BotState, name: str) -> Picture:
    territory, codebook = state.territory(name), state.levels[name].codebook
    if codebook:
        ways = Probabilities.of(territory, codebook, None).ways
        places, taken = ways.places, ways.weight > 0
        source, target = ways.graph.source[taken], ways.graph.target[taken]
        weights = ways.weight[taken]
    else:
        source, target, counts, _ = territory.floor.trodden
        places, weights = territory.floor.places, counts.astype(np.float64)
    picture = pictures.graph(places, source, target, weights, nodes=codebook is not None)
    nodes = "prototypes" if codebook else "cells"
    caption = f"{len(places):,} {nodes} and {len(source):,} ways between them"
    return Picture(picture, "The learned graph", name, caption)


def _heat(name: str, sides: dict[str, tuple[Points, str]], cell: float) -> list[Picture]:
    drawn = pictures.heat_maps(list(sides.values()), cell)
    return [
        Picture(source, "A heat map", who, name) for who, source in zip(sides, drawn, strict=True)
    ]


def _heat_section(shown: Sequence[Picture], columns: int) -> Section:
    text = "The darker a cell, the greater the share of time that was spent in it."
    return Section("Where they go", text, shown, columns=columns)


def _replay(name: str, places: Sequence[Points], clips: Sequence[Ints], tick: float) -> Picture:
    """The longest few lives of people, and of the bot."""
    lives, longest = [], max(round(REPLAY_SECONDS / tick), 2)
    for own, clip, colour in zip(places, clips, (ORANGE, BLUE), strict=True):
        _, firsts, lengths = np.unique(clip, return_index=True, return_counts=True)
        lengths = np.minimum(lengths, longest)
        for at in np.argsort(-lengths, kind="stable")[:REPLAYED]:
            lives.append((own[firsts[at] : firsts[at] + lengths[at]], colour))
    return Picture(pictures.replay(places[0], lives, tick), "An animated replay", name)


def _replays(shown: Sequence[Picture]) -> Section:
    legend = [Key("a player", ORANGE, "dot"), Key("the bot", BLUE, "dot")]
    text = "A few lives of each, in real time. Grey is where players have been."
    return Section("A replay", text, shown, columns=min(len(shown), 2), legend=legend)


def _movement(evaluation: BotEvaluation, comparisons: Sequence[Comparison]) -> Section:
    measures: dict[str, Callable[[Motion], Floats]] = {
        "distance a second": lambda motion: motion.speed,
        "turn, degrees a second": lambda motion: np.abs(motion.turn),
        "degrees from view to course": lambda motion: motion.strafe,
    }
    sides = {"others": ORANGE, "reference": GREEN, "bot": BLUE}
    shown = []
    for unit, measure in measures.items():
        values = [
            np.concatenate([measure(getattr(m, side)) for m in comparisons]) for side in sides
        ]
        source = pictures.spread(list(zip(values, sides.values(), strict=True)), unit)
        shown.append(Picture(source, f"A histogram of {unit}"))
    names = ("the other players", "the reference", "the bot")
    return Section(
        "How they move",
        "Players differ too, so a bot does well to be no further from them than the reference is.",
        shown,
        columns=3,
        legend=[Key(*pair) for pair in zip(names, sides.values(), strict=True)],
        rows=score_rows(evaluation),
    )


def _styles(evaluation: BotEvaluation) -> Section:
    nearest = evaluation.styles.group_by("map", "bot", maintain_order=True).head(3)
    rows = [
        [name, bot, player, f"{movement:.3f}", f"{occupancy:.3f}"]
        for name, bot, player, movement, occupancy in nearest.rows()
    ]
    rows.insert(0, ["map", "bot", "player", "in movement", "in whereabouts"])
    return Section(
        "Whom it resembles",
        "The players nearest to each bot, as Jensen-Shannon divergences from 0, the same, to 1.",
        rows=rows if any(nearest["map"]) else [row[1:] for row in rows],
    )
