"""Building the index of the recorded fights. It is not stored, but made from the recordings."""

import math
from collections.abc import Mapping
from dataclasses import fields, replace

import numpy as np

from playprint.angles import wrap_degrees, wrap_radians
from playprint.bots.encoding.engagements import Engagements, window_means
from playprint.bots.encoding.recording import Recording
from playprint.bots.fitted import FittedBots
from playprint.bots.live.combat import (
    COURSE_SECONDS,
    DIRECTIONS,
    ON_TARGET,
    CombatModel,
    FightIndex,
    Situation,
)
from playprint.bots.training.map_index import MapIndex
from playprint.kernels import Floats


def index_fights(fitted: FittedBots, indexes: Mapping[str, MapIndex]) -> FightIndex | None:
    """A fight is told from the player to the opponent, so those of every map serve on each."""
    if not (model := fitted.combat):
        return None
    parts, length = [], 0
    for name, each in fitted.maps.items():
        if each.engagements and len(rows := each.engagements.rows):
            part = _fights(model, each.engagements, each.recording, indexes[name])
            parts.append(replace(part, last=part.last + length))
            length += len(rows)
    columns = ([getattr(part, each.name) for part in parts] for each in fields(FightIndex))
    index = FightIndex(*map(np.concatenate, columns))
    quality = (index.quality - index.quality.mean()) / (index.quality.std() or 1.0)
    return replace(index, quality=quality)


def _fights(
    model: CombatModel, found: Engagements, recording: Recording, index: MapIndex
) -> FightIndex:
    clips, scales, rows, begins = index.clips, index.scales, found.rows, found.begins
    way = found.opponent[:, 0] + 1j * found.opponent[:, 1].astype(np.float64)
    bearing, ticks = np.angle(way), scales.ticks(COURSE_SECONDS)
    to_opponent, before = np.exp(-1j * bearing), rows - (clips.age[rows] > 0)
    angle = wrap_radians(bearing - clips.heading[rows])
    found_again = found.seen & ~np.roll(found.seen, 1)
    change: Floats = np.diff(bearing, prepend=0.0)
    bearing_rate = wrap_radians(change) * ~(begins | found_again)
    elevation = np.degrees(np.arctan2(found.opponent[:, 2], np.abs(way)))
    pitch_error = wrap_degrees(model.pitch_sign * elevation - clips.pitch[rows])
    firing = np.zeros(len(clips), dtype=np.bool_)
    if model.trigger >= 0:
        firing = clips.inputs[:, model.trigger] != model.rest
    bounds, fight = np.r_[np.flatnonzero(begins), len(rows)], np.cumsum(begins)
    closeness = 1 / (1 + (angle / ON_TARGET) ** 2)
    went = (clips.place[clips.ahead(rows, ticks)] - clips.place[rows]) * to_opponent
    situation = Situation(
        angle=angle,
        distance=np.abs(way),
        pitch_error=pitch_error,
        bearing_rate=bearing_rate,
        turning=clips.turn[before],
        velocity=clips.velocity[rows] * to_opponent,
        is_unseen=~found.seen,
        was_firing=firing[before],
        age=np.arange(len(rows)) - bounds[fight - 1],
    )
    return FightIndex(
        last=bounds[fight] - 1,
        features=situation.features(scales),
        conditions=clips.conditions[rows],
        angle=angle,
        bearing_rate=bearing_rate,
        pitch_error=pitch_error,
        turn=clips.turn[rows],
        pitch_change=clips.pitch_change[rows],
        climb=clips.climb[rows],
        command=clips.command[rows] * to_opponent,
        course=np.round(np.angle(went) * DIRECTIONS / math.tau).astype(np.int64) % DIRECTIONS,
        pace=np.minimum(np.abs(went) / (ticks * scales.run_speed), 1),
        inputs=clips.inputs[rows],
        quality=window_means(closeness * (1 + firing[rows]) * found.seen, begins, 0, ticks),
        player=np.repeat(recording.player, np.diff(recording.offsets))[rows],
    )
