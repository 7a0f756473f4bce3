"""The bot chapter: of a model alone, or of an evaluation."""

from collections.abc import Callable, Sequence

import numpy as np

from playprint.bots.evaluation.evaluate import BotEvaluation, Comparison
from playprint.bots.evaluation.fighting import aim_errors, reactions
from playprint.bots.evaluation.motion import Motion
from playprint.bots.interface import Points, compared_play, learned_graph, recorded_play
from playprint.bots.model import BotModel
from playprint.kernels import Floats, Ints
from playprint.reports.bots import pictures
from playprint.reports.bots.figures import fights, findings, score_rows, tells, tested
from playprint.reports.bots.laps import lap_sections
from playprint.reports.drawing import BLUE, CATEGORIES, INK, ORANGE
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
    if fighting := summary.get("fighting"):
        counts += [
            Finding(f"{fighting['seconds']:,.0f} s", "of fights learned"),
            Finding(f"{fighting['reaction_seconds']:.2f} s", "from seeing to turning"),
            Finding(f"{fighting['chases']:.0%}", "of opponents who got out of sight were chased"),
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
        _tells(evaluation),
        *([_graphs(model)] if model else []),
        _heat_section(heat, 3),
        _fight_replays(comparisons, tick) if len(evaluation.fights) else _replays(replays),
        *lap_sections(evaluation.laps),
        _movement(evaluation, comparisons),
        *([_fights(evaluation, comparisons)] if len(evaluation.fights) else []),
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
            lives.append(pictures.Life(own[firsts[at] : firsts[at] + lengths[at]], colour))
    return Picture(pictures.replay(places[0], lives, tick), "An animated replay", name)


def _replays(shown: Sequence[Picture]) -> Section:
    legend = [Key("a player", ORANGE, "dot"), Key("the bot", BLUE, "dot")]
    text = "A few lives of each, in real time. Grey is where players have been."
    return Section("A replay", text, shown, columns=min(len(shown), 2), legend=legend)


def _fight_replays(comparisons: Sequence[Comparison], tick: float) -> Section:
    shown = []
    for name, bot, _, others in comparisons:
        for title, side, colour in (("A player", others, ORANGE), ("The bot", bot, BLUE)):
            own = _busiest_fight(side, max(round(REPLAY_SECONDS / tick), 2))
            life = pictures.Life(own.place, colour, (own.heading, own.firing == 1, own.opponent))
            source = pictures.replay(others.place, [life], tick)
            shown.append(Picture(source, "An animated replay of a fight", title, name))
    legend = [
        Key("a player", ORANGE, "dot"),
        Key("the bot", BLUE, "dot"),
        Key("the opponent in view", INK, "dot"),
        Key("firing", pictures.SHOT, "dashes"),
    ]
    text = "The life of each with the most fighting, in real time. Grey is where players have been."
    return Section("A replay", text, shown, columns=2, legend=legend)


def _busiest_fight(side: Motion, longest: int) -> Motion:
    early = np.arange(len(side)) - np.searchsorted(side.clip, side.clip) < longest
    clips, which = np.unique(side.clip, return_inverse=True)
    return side[early & (side.clip == clips[np.bincount(which, early & side.in_view).argmax()])]


def _tells(evaluation: BotEvaluation) -> Section:
    lead, rows = tells(evaluation)
    return Section("What gives it away", " ".join(each for (each,) in rows) or lead)


def _movement(evaluation: BotEvaluation, comparisons: Sequence[Comparison]) -> Section:
    measures: dict[str, Callable[[Motion], Floats]] = {
        "distance a second": lambda motion: motion.speed,
        "turn, degrees a second": lambda motion: np.abs(motion.turn),
        "degrees from view to course": lambda motion: motion.strafe,
    }
    text = (
        "Players differ too, so a bot does well to be no further from them than the reference is."
    )
    return _compared("How they move", text, score_rows(evaluation), measures, comparisons)


def _fights(evaluation: BotEvaluation, comparisons: Sequence[Comparison]) -> Section:
    tick = compared_play(evaluation)[1]
    measures: dict[str, Callable[[Motion], Floats]] = {
        "aim error, degrees": aim_errors,
        "seconds to the first shot": lambda motion: reactions(motion, tick),
        "distance to the opponent": lambda m: np.abs(m.opponent - m.place)[m.in_view],
    }
    return _compared("How they fight", *fights(evaluation), measures, comparisons)


def _compared(
    title: str,
    text: str,
    rows: list[list[str]],
    measures: dict[str, Callable[[Motion], Floats]],
    comparisons: Sequence[Comparison],
) -> Section:
    """A histogram of each measure that all sides have values of, over a table."""
    sides = {"others": ORANGE, "reference": GREEN, "bot": BLUE}
    shown = []
    for unit, measure in measures.items():
        values = [
            np.concatenate([measure(getattr(m, side)) for m in comparisons]) for side in sides
        ]
        if all(map(len, values)):
            source = pictures.histograms(list(zip(values, sides.values(), strict=True)), unit)
            shown.append(Picture(source, f"A histogram of {unit}"))
    names = ("the other players", "the reference", "the bot")
    legend = [Key(*pair) for pair in zip(names, sides.values(), strict=True)]
    return Section(title, text, shown, columns=3, legend=legend, rows=rows)


def _styles(evaluation: BotEvaluation) -> Section:
    nearest = evaluation.styles.group_by("map", "bot", maintain_order=True).head(3)
    rows = [
        [name, bot, player, *("-" if each is None else f"{each:.3f}" for each in apart)]
        for name, bot, player, *apart in nearest.rows()
    ]
    header = ["map", "bot", "player", "in movement", "in whereabouts", "in fighting"]
    rows.insert(0, header[: nearest.width])
    return Section(
        "Whom it resembles",
        "The players nearest to each bot, as Jensen-Shannon divergences from 0, the same, to 1.",
        rows=rows if any(nearest["map"]) else [row[1:] for row in rows],
    )
