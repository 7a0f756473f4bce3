"""The bot chapter: of a model alone, or of an evaluation."""

from collections.abc import Callable, Sequence

import numpy as np

from playprint.bots.evaluation.evaluate import BotEvaluation, Comparison
from playprint.bots.evaluation.motion import Motion
from playprint.bots.interface import Points, compared_play, learned_graph, recorded_play
from playprint.bots.model import BotModel
from playprint.kernels import Floats, Ints
from playprint.reports.bots import pictures
from playprint.reports.bots.figures import findings, score_rows, tested
from playprint.reports.drawing import BLUE, CATEGORIES, ORANGE
from playprint.reports.page import Chapter, Finding, Key, Picture, Section

TITLE = "How bots and people move"
MAX_MAPS = 6  # keeps the page small
REPLAYED = 3  # lives of each side; more are hard to follow
REPLAY_SECONDS = 20.0
TRIAL_LIVES = 12  # enough to fill a heat map
GREEN = CATEGORIES[0]


def model_chapter(model: BotModel) -> Chapter:
    summary, maps, heat, replays = model.summary(), model.maps or [""], [], []
    for name in maps[:MAX_MAPS]:
        people = recorded_play(model, name)
        lengths = np.unique(people.clip, return_counts=True)[1]
        seconds = min(float(np.quantile(lengths, 0.75)) * people.tick, REPLAY_SECONDS)
        tracks = model.run(lives=TRIAL_LIVES, seconds=seconds, map=name)
        bots = tracks["x"].to_numpy() + 1j * tracks["y"].to_numpy()
        sides = {"The players": (people.places, ORANGE), "The bot": (bots, BLUE)}
        heat += _heat(name, sides, 2 * people.cell)
        clips = (people.clip, tracks["episode"].rle_id().to_numpy())
        replays.append(_replay(name, (people.places, bots), clips, people.tick))
    counts = [
        Finding(f"{summary['samples'] * people.tick:,.0f} s", "of play learned"),
        Finding(f"{summary['players']:,}", "players" if summary["players"] > 1 else "player"),
        Finding(f"{len(maps):,}", "maps" if len(maps) > 1 else "map"),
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
    every, tick = compared_play(evaluation)
    heat, replays, comparisons = [], [], every[:MAX_MAPS]
    for name, bot, reference, others in comparisons:
        sides = {
            "The other players": (others.place, ORANGE),
            "The reference": (reference.place, GREEN),
            "The bot": (bot.place, BLUE),
        }
        heat += _heat(name, sides, evaluation.cell / 2)
        places, clips = (others.place, bot.place), (others.clip, bot.clip)
        replays.append(_replay(name, places, clips, tick))
    sections = [
        *([_graphs(model)] if model else []),
        _heat_section(heat, 3),
        _replays(replays),
        _movement(evaluation, comparisons),
        _styles(evaluation),
    ]
    return Chapter(TITLE, f"{setting} {tested(evaluation)}".strip(), findings(evaluation), sections)


def _graphs(model: BotModel) -> Section:
    shown = [_graph(model, name) for name in (model.maps or [""])[:MAX_MAPS]]
    text = "The ways that players took, wider ones more often. Routes to goals follow them."
    return Section("The learned graph", text, shown, columns=2)


def _graph(model: BotModel, name: str) -> Picture:
    places, source, target, weights, of_prototypes = learned_graph(model, name)
    picture = pictures.graph(places, source, target, weights, nodes=of_prototypes)
    nodes = "prototypes" if of_prototypes else "cells"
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
        source = pictures.histograms(list(zip(values, sides.values(), strict=True)), unit)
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
