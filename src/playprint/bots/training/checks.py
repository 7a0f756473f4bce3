"""Warnings about tracks that would silently make a poor bot."""

import re

import numpy as np

from playprint.bots.encoding.encoder import Encoder
from playprint.bots.encoding.recording import Recording
from playprint.bots.live.inputs import InputModel
from playprint.errors import warn
from playprint.messages import count_of
from playprint.tables import Table, time_steps

_MAX_ROWS = 4000  # whose inputs are compared with those at the nearest place
_UNLIKE = 0.15  # of chance; inputs that differ less often at one place are decided by it
_HEADING = re.compile(r"^(?!action_)(.*_)?(heading|facing|angle|rot|rotation)(_|$)")


def on_named_maps(table: Table) -> Table:
    """Where some rows name their map, there is no telling where the others are."""
    maps = table.frame.get_column("map", default=None)
    if maps is None or maps.null_count() in (0, len(table)):
        return table
    warn(f"{table.source}: left out {count_of(maps.null_count(), 'row')} whose map is empty")
    return table.filter(maps.is_not_null())


def warn_of_coarse_times(table: Table) -> None:
    if (repeats := int((steps := time_steps(table) == 0).sum())) > len(steps) / 2:
        warn(
            f"{table.source}: {count_of(repeats, 'row')} repeat the time of the row before, and "
            "only the last at each time is learned from; log t more finely"
        )


def warn_of_shift(table: Table, shift: int, tick: float) -> None:
    """A shift of 1 is no fault: Doom's tracks, like many, hold an input with the state after it."""
    if shift in (0, 1):
        return
    # Tracks cannot tell inputs that are logged early from a game that is slow to act on them.
    remedy = "" if shift > 0 else "unless the game itself delays them so long, "
    warn(
        f"{table.source}: the inputs are logged {count_of(abs(shift), 'tick')} "
        f"({abs(shift) * tick:.3g} s) {'after' if shift > 0 else 'before'} the motion that they "
        f"cause, and were moved into step; {remedy}log each with the state that it acts on"
    )


def warn_of_fault(table: Table, fault: str, recording: Recording) -> None:
    """A game that went by the inputs alone would let the bot run into the first wall."""
    if fault and not _go_by_place(recording):
        warn(
            f"{table.source}: the inputs cannot steer, as {fault}; move the bot by its vx and vy, "
            "or log each input that steers with the state that it acts on, and yaw if there is one"
        )


def warn_of_vehicle(table: Table, model: InputModel) -> None:
    """For `bayesian`, whose primitives are drawn for their course, with no look ahead."""
    if model.vehicle:
        warn(
            f"{table.source}: these are tracks of a vehicle, which the method bayesian seldom "
            "keeps on the road; use the method auto"
        )


def _go_by_place(recording: Recording) -> bool:
    """Whether the place alone decides the inputs, as on a grid or in a plane of states.

    It is then enough to press them as people did there. Not so for a body that has a heading.
    """
    from scipy.spatial import KDTree

    if recording.heading.any():
        return False
    chosen = np.unique(recording.inputs, axis=0, return_inverse=True)[1].ravel()
    half, position = len(recording) // 2, recording.position
    nearest = KDTree(position[:half]).query(position[half:][:_MAX_ROWS])[1]
    by_chance = 1 - ((np.bincount(chosen) / len(chosen)) ** 2).sum()
    return bool(np.mean(chosen[nearest] != chosen[half:][:_MAX_ROWS]) < _UNLIKE * by_chance)


def warn_of_headings(table: Table, encoder: Encoder) -> None:
    """As a mere condition, a heading is no help, and inputs that act along it cannot steer."""
    for name in () if encoder.has_yaw else table.features:
        if _HEADING.search(name) and table.frame.schema[name].is_float():
            warn(f"{table.source}: if {name} is where a player faces, give --column yaw={name}")
            return
