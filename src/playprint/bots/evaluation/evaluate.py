"""Any bot's tracks beside people's, with one person held out as the reference."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl

from playprint.arguments import checked_seed
from playprint.bots.encoding.opponents import without_npcs
from playprint.bots.encoding.resampling import Resampler, usual_tick
from playprint.bots.evaluation import fighting
from playprint.bots.evaluation.aiming import find_aiming
from playprint.bots.evaluation.laps import lap_times
from playprint.bots.evaluation.metrics import (
    discriminator_auc,
    fighting_divergence,
    movement_divergence,
    occupancy_divergence,
)
from playprint.bots.evaluation.motion import STILL, TOO_FAST, Motion
from playprint.bots.evaluation.tells import find_tells
from playprint.errors import InputError, warn
from playprint.messages import listing
from playprint.model import Evaluation
from playprint.progress import counted
from playprint.tables import RoleOptions, Source, Table, read_tracks

MEASURES = ("occupancy_ratio", "standing_still", "speed_ratio", "turn_change_ratio", "auc")
_MAX_COMPARED = 12  # styles are compared in pairs, so only for those who played most
# Logs whose rates differ by this factor are taken to tell time in different units.
_OTHER_UNIT = 100


class Comparison(NamedTuple):
    """The play on one map. `reference` is the held-out person, and `others` everyone else."""

    map: str
    bot: Motion
    reference: Motion
    others: Motion


@dataclass(frozen=True, kw_only=True, eq=False)
class BotEvaluation(Evaluation):
    """What `evaluate_bots` found.

    Attributes:
        tested_on: Who the reference is, in words.
        cell: The width of the cells in which occupancy is counted.
        scores: For `who` = bot, reference and others, the mean over maps of each measure.
        by_map: The same for each map, with the seconds of play.
        styles: How far each bot is from each person, in movement and in occupancy, nearest first.
            If both sides had opponents, also in `fighting`.
        fights: For each `who`, the mean over maps of aim, reaction and firing. It has no rows
            unless both sides had opponents.
        heeds_walls: Whether all sides logged who saw whom. If not, an opponent counts as in view
            even behind a wall.
        tells: What gives the bot away, the plainest first, each with a `sentence`.
        laps: On each circuit, for `who` = bot and people, the laps and their best and median times.

    Example:
        >>> import playprint as pp
        >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
        >>> pp.evaluate_bots(walk, walk).by_map["who"].to_list()
        ['bot', 'reference', 'others']
    """

    tested_on: str
    cell: float
    scores: pl.DataFrame
    by_map: pl.DataFrame
    styles: pl.DataFrame
    fights: pl.DataFrame
    heeds_walls: bool
    tells: pl.DataFrame
    laps: pl.DataFrame
    _comparisons: list[Comparison] = field(repr=False)
    _tick: float = field(repr=False)
    _y_down: bool = field(repr=False)


def evaluate_bots(
    bot_tracks: Source,
    human_tracks: Source,
    *,
    test: Source | None = None,
    cell: float | None = None,
    seed: int = 0,
    **roles: Unpack[RoleOptions],
) -> BotEvaluation:
    """Measure how human-like a bot is, beside a person who is measured in the same way.

    Args:
        bot_tracks: The tracks of any bot. Its opponents may be `npc` rows, or the people.
        human_tracks: The tracks of the people to compare with.
        test: The tracks of the reference person; by default, the last of the humans on each map.
            For a fair comparison, the bot should not have learned from them.
        cell: The width of the cells in which occupancy is counted. By default, by running speed.
        seed: Decides the classifier that gives the AUC.
        **roles: How the columns are named and used, as for `read_tracks`.

    Returns:
        The measures of the bot, the reference and the other people.

    Raises:
        InputError: The tracks cannot be read, share no map, or tell time in different units; or
            `cell` is too narrow.

    Example:
        >>> import playprint as pp
        >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
        >>> pp.evaluate_bots(walk, walk).scores["who"].to_list()
        ['bot', 'reference', 'others']
    """
    seed = checked_seed(seed)
    if cell is not None and not (isinstance(cell, Real) and 0 < cell < math.inf):
        raise InputError(f"cell is {cell!r}, not a width above 0")
    humans = read_tracks(human_tracks, **roles)
    others = [
        read_tracks(each, roles=humans.lasting_roles)
        for each in (bot_tracks, test)
        if each is not None
    ]
    with_npcs = [humans, *others]
    humans, *others = tables = list(map(without_npcs, with_npcs))
    tick = usual_tick(humans)
    for table in others:
        _check_clock(table, humans, tick)
    has_view = all(_has_view(table) for table in tables)
    resamplers = [Resampler.of(table, tick) for table in tables]
    fought = find_aiming(resamplers, with_npcs) if has_view else None
    motions = [
        Motion.of(each, tick, fought[0][at] if fought else None, has_view=has_view)
        for at, each in enumerate(resamplers)
    ]
    cell = float(cell or motions[0].default_cell())
    people, bots, *held = (each[each.speed < TOO_FAST * cell] for each in motions)
    if len(people) < len(motions[0]) / 2:
        raise InputError(f"cell is {cell:g}, which people cross at once; give a wider one")
    comparisons = _comparisons(bots, people, held[0] if held else None, tables)
    rows = [
        row
        for comparison in counted("Comparing", comparisons)
        for row in _scores(comparison, cell, tick, seed)
    ]
    by_map = pl.DataFrame(rows, schema_overrides=dict.fromkeys(MEASURES, pl.Float64))
    names = sorted({name for each in comparisons for name in set(each.reference.player)})
    names = [f"player {name}" if name else "the player" for name in names]
    shared = any(
        set(comparison.reference.player) & set(comparison.others.player)
        for comparison in comparisons
    )
    styles = pl.concat(_styles(comparison, cell) for comparison in comparisons)
    return BotEvaluation(
        tested_on=f"{'held-out play of ' * shared}{listing(names)}",
        cell=cell,
        scores=by_map.group_by("who", maintain_order=True).agg(pl.col(MEASURES).mean()),
        by_map=by_map,
        styles=styles if fought else styles.drop("fighting"),
        fights=_fights(comparisons if fought else [], tick, seed),
        heeds_walls=bool(fought and fought[1]),
        tells=find_tells([each[1:] for each in comparisons], tick, cell),
        laps=lap_times(others[0], [humans, *others[1:]], [each.map for each in comparisons]),
        _comparisons=comparisons,
        _tick=tick,
        _y_down=humans.roles.y_down,
    )


def _check_clock(table: Table, humans: Table, tick: float) -> None:
    if not 1 / _OTHER_UNIT < (own := usual_tick(table)) / tick < _OTHER_UNIT:
        raise InputError(
            f"the rows of {table.source} are {own:g} s apart, and those of {humans.source} "
            f"{tick:g} s; give t in the same unit in both"
        )


def _has_view(table: Table) -> bool:
    return "yaw" in table.angles and table.frame["yaw"].count() > 0


def _comparisons(
    bots: Motion, people: Motion, held: Motion | None, tables: list[Table]
) -> list[Comparison]:
    """Tracks that name no map are taken to be on the only map of the others."""
    sides = [people, bots, *([held] if held is not None else [])]
    maps = [set(side.map) for side in sides]
    if len(named := set.union(*maps) - {""}) <= 1:
        for side in sides:
            side.map[:] = next(iter(named), "")
        maps = [set(side.map) for side in sides]
    if not (common := set.intersection(*maps)):
        found = (
            f"{t.source} has {listing(sorted(m - {''}))}" for t, m in zip(tables, maps, strict=True)
        )
        raise InputError(f"the tracks have normal play on no map in common: {'; '.join(found)}")
    if unmatched := maps[1] - common:
        warn(f"left out the bot's play on {listing(sorted(unmatched))}, where no person played")
    comparisons = []
    for name in sorted(common):
        here = people[people.map == name]
        reference, others = _hold_out(here) if held is None else (held[held.map == name], here)
        if not len(others):
            raise InputError(f"{tables[0].source} has too little play to hold some of it out")
        comparisons.append(Comparison(name, bots[bots.map == name], reference, others))
    return comparisons


def _hold_out(people: Motion) -> tuple[Motion, Motion]:
    """The last player, or the last third of a lone player's play; and the rest."""
    players = list(dict.fromkeys(people.player))  # Tables have their players in natural order.
    if len(players) > 1:
        held = people.player == players[-1]
    else:
        held = np.arange(len(people)) >= len(people) * 2 // 3
    return people[held], people[~held]


def _scores(comparison: Comparison, cell: float, tick: float, seed: int) -> list[dict[str, Any]]:
    others, rows = comparison.others, []
    usual = occupancy_divergence(others, comparison.reference, cell)
    for who, motion in (
        ("bot", comparison.bot),
        ("reference", comparison.reference),
        ("others", others),
    ):
        apart = occupancy_divergence(motion, comparison.reference, cell)
        rows.append(
            {
                "map": comparison.map,
                "who": who,
                "seconds": len(motion) * tick,
                "occupancy_ratio": None if who == "reference" else _ratio(apart, usual),
                "standing_still": float(np.mean(motion.speed < STILL * cell)),
                "speed_ratio": _ratio(motion.speed, others.speed),
                "turn_change_ratio": _ratio(motion.turn_changes, others.turn_changes),
                "auc": None if who == "others" else discriminator_auc(motion, others, tick, seed),
            }
        )
    return rows


def _fights(comparisons: list[Comparison], tick: float, seed: int) -> pl.DataFrame:
    rows = [
        {"who": who} | fighting.fight_scores(own, None if own is others else others, tick, seed)
        for _, bot, reference, others in comparisons
        for who, own in (("bot", bot), ("reference", reference), ("others", others))
    ]
    numbers = dict.fromkeys(("seconds_in_view", *fighting.MEASURES), pl.Float64)
    by_who = pl.DataFrame(rows, {"who": pl.String, **numbers}).group_by("who", maintain_order=True)
    return by_who.agg(pl.col("seconds_in_view").sum(), pl.col(fighting.MEASURES).mean())


def _ratio(values: Any, usual: Any) -> float | None:
    if not np.size(values) or not np.size(usual) or not np.mean(usual) > 1e-9:
        return None
    return float(np.mean(values) / np.mean(usual))


def _styles(comparison: Comparison, cell: float) -> pl.DataFrame:
    def by_player(motion: Motion) -> dict[str, Motion]:
        most = (
            pl.Series(motion.player, dtype=pl.String)
            .value_counts()
            .sort("count", "", descending=True)
        )
        return {name: motion[motion.player == name] for name in most[""][:_MAX_COMPARED]}

    # Where a person is on both sides, their held-out play is what counts.
    people = by_player(comparison.others) | by_player(comparison.reference)
    rows = [
        (
            comparison.map,
            bot,
            name,
            movement_divergence(own, theirs, comparison.others),
            occupancy_divergence(own, theirs, cell),
            fighting_divergence(own, theirs, comparison.others),
        )
        for bot, own in by_player(comparison.bot).items()
        for name, theirs in people.items()
    ]
    names = dict.fromkeys(("map", "bot", "player"), pl.String)
    numbers = dict.fromkeys(("movement", "occupancy", "fighting"), pl.Float64)
    return pl.DataFrame(rows, {**names, **numbers}, orient="row").sort("bot", "movement", "player")
