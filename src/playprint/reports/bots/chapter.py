"""The bot chapter: of a model alone, or of an evaluation."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

from playprint.bots.evaluation.evaluate import BotEvaluation, Comparison
from playprint.bots.evaluation.fighting import aim_errors, reactions
from playprint.bots.evaluation.motion import Motion
from playprint.bots.interface import Points, compared_play, learned_graph, recorded_play
from playprint.bots.model import BotModel
from playprint.kernels import Floats
from playprint.messages import count_of
from playprint.model import roles_of
from playprint.reports.bots import figures, pictures, players, replays
from playprint.reports.bots.laps import lap_sections
from playprint.reports.bots.people import Play, compared_people, recorded_people
from playprint.reports.drawing import BLUE, CATEGORIES, ORANGE
from playprint.reports.parts import Chapter, Finding, Key, Picture, Section, Statistics
from playprint.reports.players import Selection
from playprint.reports.provenance import origin, untested
from playprint.reports.scores import learned

TITLE, QUESTION = "Bots", "Does the bot move and fight as these people did?"
PICTURED_MAPS = 6  # keeps the page small
TRIAL_LIVES = 12  # enough to fill a heat map
_SIDES = {
    "others": ("the players", ORANGE),
    "reference": ("the one set aside", CATEGORIES[0]),
    "bot": ("the bot", BLUE),
}

Measures = dict[str, tuple[str, Callable[[Motion], Floats]]]
"""By title, the unit and the values."""


def model_chapter(model: BotModel, selection: Selection) -> Chapter:
    summary = model.summary()
    recorded = {name: recorded_play(model, name) for name in model.maps or [""]}
    recorded = {name: r._replace(places=_as_seen(r.places, model)) for name, r in recorded.items()}
    tick = next(iter(recorded.values())).tick

    def sections() -> Iterator[Section]:
        people = {name: recorded_people(each) for name, each in recorded.items()}
        heat, replayed = [], {}
        for name, own in list(recorded.items())[:PICTURED_MAPS]:
            lengths = np.unique(own.clip, return_counts=True)[1]
            seconds = min(float(np.quantile(lengths, 0.75)) * tick, replays.REPLAY_SECONDS)
            tracks = model.run(lives=TRIAL_LIVES, seconds=seconds, map=name)
            places = _as_seen(tracks["x"].to_numpy() + 1j * tracks["y"].to_numpy(), model)
            heat += _heat(name, {"others": own.places, "bot": places}, 2 * own.cell)
            replayed[name] = (
                people[name],
                Play(places, tracks["episode"].rle_id().to_numpy()),
            )
        trial = " Here the bot moves over trodden floor, without the game's physics."
        yield _heat_section(heat, len(recorded), trial)
        yield replays.replay_section(replayed, tick, selection)
        yield from players.player_sections(people, tick, selection)
        yield _graphs(model)

    counts = [
        Finding(f"{summary['samples'] * tick:,.0f} s", "of play learned"),
        *[learned(len(model.players), "player")] * bool(model.players),
        learned(len(recorded), "map"),
    ]
    if fighting := summary.get("fighting"):
        counts += [
            Finding(f"{fighting['seconds']:,.0f} s", "of fights learned"),
            Finding(f"{fighting['reaction_seconds']:.2f} s", "from seeing to turning"),
            Finding(f"{fighting['chases']:.0%}", "of opponents who got out of sight were chased"),
        ]
    text = (
        f"The model has learned where these people go and how they move"
        f"{', and how they aim and fire' if fighting else ''}. Its bots steer by "
        f"{summary['steers_by']}, and can head for a goal"
        + (", or play in one player's style." if model.players else ".")
    )
    first = (
        "Let the bot play in your game, or with playprint bots run, and log its tracks. This "
        "command then compares them with the players'."
    )
    advice = untested(model, before="BOT_TRACKS", advice=first)
    return Chapter(TITLE, QUESTION, text, advice, counts, sections(), origin(model))


def evaluation_chapter(
    evaluation: BotEvaluation, selection: Selection, *, model: BotModel | None = None
) -> Chapter:
    """The learned graph is shown if the bot's `model` is given."""
    every, tick = compared_play(evaluation)
    comparisons = every[:PICTURED_MAPS]

    def sections() -> Iterator[Section]:
        people = {each.map: compared_people(each) for each in every}
        heat = [
            picture
            for each in comparisons
            for picture in _heat(
                each.map, {side: getattr(each, side).place for side in _SIDES}, evaluation.cell / 2
            )
        ]
        yield _heat_section(heat, len(every))
        if len(evaluation.fights):
            yield replays.fight_section(comparisons, tick)
        else:
            bots = {each.map: Play(each.bot.place, each.bot.clip) for each in comparisons}
            yield replays.replay_section({m: (people[m], bots[m]) for m in bots}, tick, selection)
        lead, tells = figures.tells(evaluation)
        yield Section("What gives it away", " ".join(each for (each,) in tells) or lead)
        yield from lap_sections(evaluation.laps)
        yield _movement(evaluation, every)
        if len(evaluation.fights):
            yield _fights(evaluation, every, tick)
        yield from players.player_sections(people, tick, selection)
        yield _resemblance(evaluation.styles)
        if model:
            yield _graphs(model)

    text = (
        f"{_seconds(evaluation, 'bot')} of a bot's play were compared with "
        f"{_seconds(evaluation, 'others')} of players'. One player's play was set aside "
        f"({evaluation.tested_on}) and compared with the rest in the same way, to show how far "
        "from them any player may be."
    )
    opening = text, figures.verdict(evaluation), figures.findings(evaluation)
    return Chapter(TITLE, QUESTION, *opening, sections(), origin(model) if model else "")


def _as_seen(places: Points, model: BotModel) -> Points:
    return places.conj() if roles_of(model).y_down else places


def _seconds(evaluation: BotEvaluation, who: str) -> str:
    return f"{evaluation.by_map.filter(who=who)['seconds'].sum():,.0f} seconds"


def _graphs(model: BotModel) -> Section:
    shown = []
    for name in (model.maps or [""])[:PICTURED_MAPS]:
        places, source, target, weights, of_prototypes = learned_graph(model, name)
        figure = pictures.graph(
            _as_seen(places, model), source, target, weights, nodes=of_prototypes
        )
        caption = (
            f"{count_of(len(places), 'place')}, and {count_of(len(source), 'way')} between them"
        )
        shown.append(Picture(figure, name or "The map", caption))
    text = "The ways that players took, wider ones more often. Routes to goals follow them."
    return Section("The ways it knows", text, shown)


def _heat(name: str, sides: dict[str, Points], cell: float) -> list[Picture]:
    drawn = pictures.heat_maps([(places, _SIDES[side][1]) for side, places in sides.items()], cell)
    return [Picture(each, _SIDES[side][0], name) for side, each in zip(sides, drawn, strict=True)]


def _heat_section(shown: Sequence[Picture], maps: int, note: str = "") -> Section:
    cut = (
        f" The first {PICTURED_MAPS} of {maps:,} maps are pictured." if maps > PICTURED_MAPS else ""
    )
    text = f"The stronger the colour, the more of their time was spent there.{note}{cut}"
    return Section("Where they go", text, shown)


def _movement(evaluation: BotEvaluation, comparisons: Sequence[Comparison]) -> Section:
    measures: Measures = {
        "Speed": ("units a second", lambda motion: motion.speed),
        "Turning": ("degrees a second", lambda motion: np.abs(motion.turn)),
        "Strafing": ("degrees from view to course", lambda motion: motion.strafe),
    }
    text = (
        "People differ too, so a bot does well if its line is no further from the players' than "
        "that of the player set aside."
    )
    details = (
        "The reference is the player set aside. The occupancy ratio is how far the bot's "
        "whereabouts are from the reference's, where the other players' count as 1. The AUC is "
        "that of telling two seconds of play from the other players'; 0.5 is not at all."
    )
    statistics = Statistics(details, figures.score_rows(evaluation))
    return _compared("How they move", text, statistics, measures, comparisons)


def _fights(evaluation: BotEvaluation, comparisons: Sequence[Comparison], tick: float) -> Section:
    measures: Measures = {
        "Aim": ("degrees off the opponent", aim_errors),
        "Reaction": ("seconds to the first shot", lambda motion: reactions(motion, tick)),
        "Range": ("distance to the opponent", lambda m: np.abs(m.opponent - m.place)[m.in_view]),
    }
    text = "How well and how soon each shoots at an opponent in view, and from how far."
    statistics = Statistics(*figures.fights(evaluation))
    return _compared("How they fight", text, statistics, measures, comparisons)


def _compared(
    title: str,
    text: str,
    statistics: Statistics,
    measures: Measures,
    comparisons: Sequence[Comparison],
) -> Section:
    """A histogram of each measure that all sides have values of."""
    shown = []
    for name, (unit, measure) in measures.items():
        sides = [
            (np.concatenate([measure(getattr(each, side)) for each in comparisons]), colour)
            for side, (_, colour) in _SIDES.items()
        ]
        if all(len(values) for values, _ in sides):
            shown.append(Picture(pictures.histograms(sides, unit), name))
    legend = [Key(*look) for look in _SIDES.values()]
    return Section(title, text, shown, legend=legend, statistics=[statistics])


def _resemblance(styles: pl.DataFrame) -> Section:
    kinds = [name for name in ("movement", "occupancy", "fighting") if name in styles]
    by_bot = styles.group_by("map", "bot", maintain_order=True)
    nearest = by_bot.agg(
        pl.col("player").sort_by(kind, nulls_last=True).first().alias(kind) for kind in kinds
    )
    closest = by_bot.head(3).rows()
    apart = [[*row[:3], *("-" if d is None else f"{d:.3f}" for d in row[3:])] for row in closest]
    plain = ["moves most like", "roams most like", "fights most like"][: len(kinds)]
    start = 0 if any(styles["map"]) else 1
    details = "The nearest players, as Jensen-Shannon divergences from 0, the same, to 1."
    return Section(
        "Whom it resembles",
        "The player nearest to each bot, among the dozen who played most.",
        rows=[row[start:] for row in [["map", "bot", *plain], *map(list, nearest.rows())]],
        statistics=[
            Statistics(details, [row[start:] for row in [["map", "bot", "player", *kinds], *apart]])
        ],
    )
