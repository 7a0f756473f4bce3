"""How often paths come near the kinds of object that people avoid, seek or follow."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.kernels import Bools, Floats, kernel
from playprint.messages import listing
from playprint.trajectories.analysis.reactions import reactions
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.evaluation.levels import LevelReaction, reactions_by_level
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.geometry import to_world
from playprint.trajectories.training.pipeline import TrainedMethod

PEOPLE = "people"
POLLED_PLAYERS = 200  # bounds the time
NOTABLE_SHARE = (
    0.2  # If so many players heed a kind, it is measured though the population does not.
)
TRIED_DISTANCES = 200  # quantiles of the gaps; more would round to the same two digits
_SCHEMA = {
    "kind": pl.String,
    "context": pl.String,
    "value": pl.String,
    "reaction": pl.String,
    "distance": pl.Float64,
    "distance_from": pl.String,
    "paths": pl.String,
    "strokes": pl.Int64,
    "share": pl.Float64,
}


class Target(NamedTuple):
    """A kind that is measured. A path hits it within `distance` of an object's edge."""

    kind: str
    reaction: str | None  # None if no method that learns reactions was fitted
    distance: float
    distance_from: str  # "given", "touching" or "training"
    levels: list[LevelReaction]


def checked_distances(given: Mapping[str, float] | None, kinds: Sequence[str]) -> dict[str, float]:
    try:
        distances = {str(kind): float(distance) for kind, distance in (given or {}).items()}
    except (AttributeError, TypeError, ValueError, OverflowError):
        distances = {"": math.nan}
    if not all(0 <= distance < math.inf for distance in distances.values()):
        raise InputError(f"the hit distance is {given!r}, not a distance from 0 up for each kind")
    if unknown := sorted(distances.keys() - set(kinds)):
        raise InputError(
            f"a hit distance is given for {listing(unknown)}, but the kinds of object are: "
            f"{listing(kinds)}"
        )
    return distances


def targets(
    fitted: FittedTrajectories,
    auto: TrainedMethod | None,
    train: Strokes,
    given: Mapping[str, float],
) -> list[Target]:
    """The kinds that have a `given` distance, and those that `auto` finds people to heed."""
    kinds, players = fitted.encoder.kinds, fitted.busiest(POLLED_PLAYERS)
    if auto:
        profiles = {p: replace(fitted.profiles[p], method=auto.profiles[p]) for p in players}
        fitted = replace(fitted, method=auto.method, profiles=profiles)
    table, by_level = reactions(fitted, [None, *players]), reactions_by_level(fitted)
    found = []
    for index, kind in enumerate(kinds):
        levels = by_level[kind]
        population, *own = table.filter(kind=kind)["reaction"]
        reaction = _prevailing(population, levels, own)
        if kind in given:
            distance, source = given[kind], "given"
        elif reaction == "ignores":
            continue
        elif fitted.encoder.radius_of(index) > 0:
            distance, source = 0.0, "touching"
        else:
            heeded = train.take(_where_heeded(train, levels))
            distance, source = _telling_distance(heeded, index, len(kinds)), "training"
        found.append(Target(kind, reaction if auto else None, distance, source, levels))
    return found


class HitCounter:
    """Gathers, fold by fold, how near each source's paths come to each kind of object."""

    def __init__(self, measured: list[Target], kinds: Sequence[str]) -> None:
        self._targets, self._kinds = measured, kinds
        self._gaps: dict[str, list[Floats]] = {}
        self._contexts: list[Floats] = []

    def add_people(self, test: Strokes) -> None:
        """Begin a fold. People's paths are measured as recorded, not at 50 points."""
        self._contexts += [stroke.situation.context for stroke in test.items]
        self._add(PEOPLE, (stroke.points for stroke in test.items), test)

    def add(self, name: str, paths: Iterable[Floats], test: Strokes) -> None:
        """`paths` are in the start-to-goal frame. None is read if no kind is measured."""
        timed = (np.column_stack([np.zeros(len(path)), path[:, -2:]]) for path in paths)
        self._add(name, map(to_world, timed, test.ends), test)

    def table(self) -> pl.DataFrame:
        """A row for each kind and source, over all strokes and then at each level."""
        gaps = {name: np.concatenate(parts) for name, parts in self._gaps.items()}
        contexts, rows = np.array(self._contexts), []
        for kind, overall, distance, source, levels in self._targets:
            parts: list[tuple[str | None, str | None, str | None, Bools]] = [
                (None, None, overall, np.ones(len(contexts), dtype=bool)),
                *(
                    (at.column, at.value, how, contexts[:, at.position] > 0)
                    for at, how, _ in levels
                ),
            ]
            for *labels, chosen in parts:
                for name, gap in gaps.items() if chosen.any() else ():
                    hit = gap[chosen, self._kinds.index(kind)] <= distance
                    rows.append((kind, *labels, distance, source, name, len(hit), hit.mean()))
        return pl.DataFrame(rows, _SCHEMA, orient="row")

    def _add(self, name: str, lines: Iterable[Floats], test: Strokes) -> None:
        if self._targets:
            self._gaps.setdefault(name, []).append(_all_gaps(lines, test, len(self._kinds)))


@kernel
def gaps_by_kind(line: Floats, objects: Floats, kinds: int) -> Floats:
    """The least distance from the segments through rows of (x, y) to each kind's edges.

    It is negative inside an object, and infinite for a kind that is not in view.
    """
    gaps = np.full(kinds, np.inf)
    for row in range(len(objects)):
        kind, least = int(objects[row, 0]), np.inf
        for at in range(len(line) - 1):
            x, y = objects[row, 1] - line[at, 0], objects[row, 2] - line[at, 1]
            dx, dy = line[at + 1, 0] - line[at, 0], line[at + 1, 1] - line[at, 1]
            squared = dx * dx + dy * dy
            share = min(max((x * dx + y * dy) / squared, 0.0), 1.0) if squared else 0.0
            least = min(least, (x - share * dx) ** 2 + (y - share * dy) ** 2)
        gaps[kind] = min(gaps[kind], math.sqrt(least) - objects[row, 3])
    return gaps


def _all_gaps(lines: Iterable[Floats], strokes: Strokes, kinds: int) -> Floats:
    gaps = [
        gaps_by_kind(np.array(line[:, -2:], order="C"), stroke.situation.objects, kinds)
        for line, stroke in zip(lines, strokes.items, strict=True)
    ]
    return np.array(gaps).reshape(-1, kinds)


def _prevailing(population: str, levels: list[LevelReaction], players: list[str]) -> str:
    """The population's reaction, or else its commonest at any level, or else many players'."""
    for votes, least in (
        ([population], 1.0),
        ([row.reaction for row in levels], 1.0),
        (players, NOTABLE_SHARE * len(players)),
    ):
        for reaction, count in Counter(v for v in votes if v != "ignores").most_common(1):
            if count >= least:
                return reaction
    return "ignores"


def _where_heeded(strokes: Strokes, levels: list[LevelReaction]) -> Bools:
    if not levels:
        return np.ones(len(strokes), dtype=bool)
    heeding = [row.level.position for row in levels if row.reaction != "ignores"]
    return np.array([stroke.situation.context[heeding].any() for stroke in strokes.items])


def _telling_distance(strokes: Strokes, kind: int, kinds: int) -> float:
    """The distance, to two digits, at which people's hits differ most from straight lines'."""
    people, straight = (
        np.sort(_all_gaps(lines, strokes, kinds)[:, kind])
        for lines in ([stroke.points for stroke in strokes.items], strokes.ends.reshape(-1, 2, 2))
    )
    gaps = np.r_[people, straight]
    if not len(gaps := gaps[np.isfinite(gaps) & (gaps > 0)]):
        return 0.0
    tried = [float(f"{gap:.2g}") for gap in np.quantile(gaps, np.linspace(0, 1, TRIED_DISTANCES))]
    apart = np.searchsorted(people, tried, "right") - np.searchsorted(straight, tried, "right")
    return tried[int(np.abs(apart).argmax())]
