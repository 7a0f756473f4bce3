"""Building the clip index of a recording."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.bots.encoding.encoder import Encoder
from playprint.bots.encoding.recording import Recording
from playprint.bots.live.clips import ClipIndex, Points
from playprint.bots.live.inputs import InputModel


def index_clips(recording: Recording, encoder: Encoder, model: InputModel) -> ClipIndex:
    offsets, position, conditions = recording.offsets, recording.position, recording.conditions

    def changes(values: NDArray[Any]) -> NDArray[Any]:
        """From each row to the next. The last row of a clip goes on as the one before it."""
        found = np.diff(values, append=values[-1:])
        found[offsets[1:] - 1] = found[offsets[1:] - 2]
        return found

    rows, place = np.arange(len(recording)), position[:, 0] + 1j * position[:, 1]
    age = rows - np.repeat(offsets[:-1], np.diff(offsets))
    step, turn = changes(place), changes(recording.heading)
    velocity, ranges = step[rows - (age > 0)], np.ptp(conditions, axis=0).astype(np.float64)
    if model.steers:
        command = _commands_of_inputs(recording, np.exp(1j * (recording.heading + turn)), model)
    else:
        command = (step - model.inertia * velocity) / (1 - model.inertia)
    return ClipIndex(
        position=position,
        heading=recording.heading,
        pitch=recording.pitch,
        conditions=conditions,
        inputs=recording.inputs,
        place=place,
        last=np.repeat(offsets[1:] - 1, np.diff(offsets)),
        age=age,
        velocity=velocity,
        step=step,
        turn=turn,
        climb=changes(position[:, 2]),
        pitch_change=changes(recording.pitch),
        command=command,
        ranges=np.where(ranges > 0, ranges, 1.0),
        categorical=np.array([each.kind == "text" for each in encoder.conditions], dtype=np.bool_),
        events=[np.flatnonzero((age[1:] > 0) & (c[1:] != c[:-1])) + 1 for c in conditions.T],
        starts=offsets[:-1][~recording.teleported],
        teleports=offsets[:-1][recording.teleported],
    )


def _commands_of_inputs(recording: Recording, facing: Points, model: InputModel) -> Points:
    own, world = (model.effects[:, at] + 1j * model.effects[:, at + 1] for at in (0, 2))
    commands = np.zeros(len(recording), dtype=np.complex128)
    for levels in (recording.inputs + model.bounds[:-1]).T:
        commands += own[levels] * facing + world[levels]
    return commands
