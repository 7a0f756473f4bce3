"""Where each player aimed and when they fired, tick by tick, measured alike for bots and people."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playprint.bots.encoding.encoder import Encoder, InputColumn
from playprint.bots.encoding.engagements import find_trigger
from playprint.bots.encoding.opponents import Sightings, find_sightings
from playprint.bots.encoding.resampling import Resampler
from playprint.bots.live.clips import Points
from playprint.bots.training.encoder import fit_encoder
from playprint.kernels import Floats, Indices
from playprint.tables import Table, coded_cells

IN_VIEW = 45.0  # degrees to either side, which is on the screen in any first-person game
_MOST_TRIGGER_LEVELS = 3  # an input with more is a stick or a mouse


class Aiming(NamedTuple):
    """`opponent` is the place of the one in view who is nearest to the aim, and `error` the degrees
    to them; both are NaN with nobody in view. `firing` is 0 or 1, or NaN if that is not known.
    """

    heading: Floats
    error: Floats
    opponent: Points
    firing: Floats


def find_aiming(
    resamplers: Sequence[Resampler], tables: Sequence[Table]
) -> tuple[list[Aiming], bool] | None:
    """For each side, the people's first; and whether walls were heeded. None if nobody fought.

    `tables` are the sides with their `npc` rows. An opponent may be on any side.
    """
    if not all("game" in each.frame for each in tables):
        return None
    encoder = fit_encoder(resamplers[0].table)
    headings = [encoder.heading(each.interpolated("yaw", angle=True)) for each in resamplers]
    sides = [
        find_sightings(resampler, heading, [own, *(each for each in tables if each is not own)])
        for resampler, heading, own in zip(resamplers, headings, tables, strict=True)
    ]
    if not all(map(len, sides)):
        return None
    has_sight = all(each.logged.all() for each in sides)
    sides = [each[each.clear] for each in sides] if has_sight else sides
    firing = _firing(resamplers, encoder, sides)
    return list(map(_aiming, resamplers, headings, sides, firing)), has_sight


def _firing(
    resamplers: Sequence[Resampler], encoder: Encoder, sides: list[Sightings]
) -> list[Floats]:
    """The trigger is one of the people's keys. Any side may show which."""
    keys = [each for each in encoder.inputs if len(each.levels) <= _MOST_TRIGGER_LEVELS]
    unknown = [np.full(len(each.rows), np.nan) for each in resamplers]
    for resampler, sightings in zip(resamplers, sides, strict=True):
        own = [key for key in keys if key.column.name in resampler.table.frame]
        pressed = np.array([_levels(resampler, key) for key in own]).T
        if own and (trigger := find_trigger(sightings, pressed, list(range(len(own))))):
            key, rest = own[trigger.column], trigger.rest
            return [
                1.0 * (_levels(each, key) != rest) if key.column.name in each.table.frame else none
                for each, none in zip(resamplers, unknown, strict=True)
            ]
    return unknown


def _levels(resampler: Resampler, key: InputColumn) -> Indices:
    cells = coded_cells(key.column, resampler.table.frame[key.column.name])
    return key.nearest_levels(resampler.held(cells))


def _aiming(resampler: Resampler, heading: Floats, seen: Sightings, firing: Floats) -> Aiming:
    seen = seen[np.abs(seen.angle) < np.radians(IN_VIEW)]
    seen = seen[seen.best(np.abs(seen.angle))]
    error, opponent = np.full(len(heading), np.nan), np.full(len(heading), complex(np.nan))
    place = resampler.interpolated("x") + 1j * resampler.interpolated("y")
    error[seen.tick], opponent[seen.tick] = np.degrees(seen.angle), place[seen.tick] + seen.offset
    return Aiming(heading, error, opponent, firing)
