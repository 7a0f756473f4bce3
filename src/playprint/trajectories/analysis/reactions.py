"""Which kinds of object each player avoids, seeks or follows, and from how far."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from playprint.kernels import Floats
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.geometry import PATH_POINTS, PROGRESS, clearance, straight_length
from playprint.trajectories.live.obstacles.costs import PASSING, CostModel
from playprint.trajectories.live.stroke import Situation

NOTABLE_COST = 1.0  # A path so near is about three times rarer, or commoner, than by style alone.
PROBES = 3  # scenes in which a reaction is tried, and must show in most
SHOWN = 0.3  # the share of its distance that a path must keep from an object, or go towards it
GAPS = (0.05, 0.12)  # in typical lengths: a near object and a far one, from the path to its edge
LEAST_DISTANCE = 0.025  # in typical lengths; less is within the error of the cost curves
_SCHEMA = {"player": pl.String, "kind": pl.String, "reaction": pl.String, "distance": pl.Float64}


def reactions(
    fitted: FittedTrajectories, players: Sequence[str | None], context: Floats | None = None
) -> pl.DataFrame:
    """A row for each player and kind. The player None is the population."""
    costs = fitted.costs
    radii = np.array([fitted.encoder.radius_of(kind) for kind in range(len(fitted.encoder.kinds))])
    rows: list[tuple[str | None, str, str, float | None]] = []
    for player in players:
        if costs is None:
            rows += [(player, kind, "ignores", None) for kind in fitted.encoder.kinds]
            continue
        profile = fitted.method_profile(player)
        setting = costs.context.mean if context is None else context
        weights = costs.weights_for(profile.costs if profile else None, setting)
        probes = list(_probes(fitted, player, setting, costs.typical_length))
        for kind, (candidates, distance) in enumerate(_of_each_kind(costs, weights, radii)):
            shown = (r for r in candidates if _shows(fitted, player, probes, kind, r, distance))
            reaction = next(shown, None)
            name = fitted.encoder.kinds[kind]
            rows.append((player, name, reaction or "ignores", distance if reaction else None))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def swerves(fitted: FittedTrajectories, player: str | None, costs: CostModel) -> Floats:
    """By kind, how far a path moves away from an object on it, and then at each of the `GAPS`.

    These are in typical lengths, and in the average context.
    """
    length, rows = costs.typical_length, []
    probes = list(_probes(fitted, player, costs.context.mean, length))
    for kind in range(costs.kinds):
        offsets = [0.0, *(fitted.encoder.radius_of(kind) + gap * length for gap in GAPS)]
        rows.append([_shifts(fitted, player, probes, kind, offset).mean() for offset in offsets])
    found: Floats = np.array(rows) / length
    return found


def _of_each_kind(
    costs: CostModel, weights: Floats, radii: Floats
) -> Iterator[tuple[list[str], float]]:
    """The reactions that each kind's costs suggest, and their distance."""
    berths, reaches = (costs.berths(sign * weights, NOTABLE_COST) for sign in (1, -1))
    least = LEAST_DISTANCE * costs.typical_length
    # Going round a large object is plain to see, however closely it is passed.
    berths *= radii + berths > least
    reaches *= reaches > least
    nearest = weights.reshape(costs.kinds, 2, -1).sum(axis=2) @ np.array([1, PASSING])
    for berth, reach, cost in zip(berths, reaches, nearest, strict=True):
        if berth and (cost > 0 or not reach):
            yield ["avoids"], float(berth)
        else:
            yield ["seeks", "follows"] if reach else [], float(reach)


def _probes(
    fitted: FittedTrajectories, player: str | None, context: Floats, length: float
) -> Iterator[tuple[Situation, Floats]]:
    """Empty scenes of a typical length, each with the player's path in it, as rows of (x, y)."""
    scenes = sorted(fitted.scenes[:40], key=lambda scene: abs(straight_length(scene.ends) - length))
    for scene in scenes[:PROBES]:
        empty = Situation(scene.ends, scene.objects[:0], context)
        yield empty, fitted.answer(player, empty)[:, 1:].copy()


def _shows(
    fitted: FittedTrajectories,
    player: str | None,
    probes: list[tuple[Situation, Floats]],
    kind: int,
    reaction: str,
    distance: float,
) -> bool:
    """Whether an object really moves the player's path so.

    A cost is relative to the expected path, which reacts a little as everyone's does. So a cost
    may merely undo that, for a player or in a context where the object does not matter.
    """
    radius = fitted.encoder.radius_of(kind)
    if reaction == "avoids":
        shown = _shifts(fitted, player, probes, kind, 0.0) > radius + SHOWN * distance
    else:
        offset, trail = radius + distance, reaction == "follows"
        shown = -_shifts(fitted, player, probes, kind, offset, trail=trail) > SHOWN * offset
    return bool(2 * shown.sum() > len(probes))


def _shifts(
    fitted: FittedTrajectories,
    player: str | None,
    probes: list[tuple[Situation, Floats]],
    kind: int,
    offset: float,
    *,
    trail: bool = False,
) -> Floats:
    """In each probe, how far the path moves away from an object whose centre is so far aside."""
    radius, shifts = fitted.encoder.radius_of(kind), []
    # What is followed draws a path only as a trail of objects.
    beside = [PATH_POINTS // 2, *((5, 15, 35, 45) if trail else ())]
    for at, (empty, line) in enumerate(probes):
        chord = (empty.ends[2:] - empty.ends[:2]) / straight_length(empty.ends)
        aside = (-1) ** at * offset * np.array([-chord[1], chord[0]])
        places = line[beside] + np.sin(np.pi * PROGRESS[beside, None]) * aside
        objects = np.array([[kind, *place, radius] for place in places])
        path = fitted.answer(player, empty._replace(objects=objects))
        disc = np.array([[*places[0], 1.0]])
        shifts.append(clearance(path[:, 1:], disc) - clearance(line, disc))
    return np.array(shifts)
