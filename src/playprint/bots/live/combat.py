"""What has been learned of how people fight."""

import math
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from playprint.bots.live.body import MotionScales
from playprint.bots.live.clips import Points
from playprint.core.library import ffi, lib, pointer
from playprint.kernels import Bools, Floats, Indices, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

ON_TARGET = math.radians(10)  # about the median error of people's shots
# Training goes by the core's constants, whose reasons are in its combat.h.
FIELD_OF_VIEW = math.radians(lib.PP_FIGHT_VIEW_DEGREES)
MEMORY_SECONDS: float = lib.PP_FIGHT_MEMORY_MS / 1000
PICK_SECONDS: float = lib.PP_FIGHT_PICK_MS / 1000
CHASE_SECONDS: float = lib.PP_FIGHT_CHASE_MS / 1000
COURSE_SECONDS: float = lib.PP_FIGHT_COURSE_MS / 1000
DIRECTIONS: int = lib.PP_FIGHT_DIRECTIONS


@storable
class CombatModel:
    """The aim is a second-order tracker. Each tick's turn is `smoothing` times the one before,
    and for the rest `gain` times the aim error plus `lead` times the opponent's angular speed.

    Attributes:
        trigger: The input that fires, or -1 if there is none. `rest` is its level when not pressed.
        delay: The seconds by which people's turning lags their aim error.
        pitch_sign: 1 if pitch rises with the view, -1 if it falls, and 0 if it is not aimed.
        preference: The weights of `target_features` in the choice among several opponents.
        turn_round: How often a second people turn to an opponent who is out of their view.
        chase: The share of the opponents who went out of sight that were followed.
    """

    trigger: int = stored("trigger")
    rest: int = stored("rest")
    delay: float = stored("delay")
    smoothing: float = stored("smoothing")
    gain: float = stored("gain")
    lead: float = stored("lead")
    pitch_sign: float = stored("pitch_sign")
    preference: Floats = stored("preference", Shape(3))
    turn_round: float = stored("turn_round")
    chase: float = stored("chase")

    def check(self) -> None:
        expect(0 <= self.smoothing < 1 and 0 < self.gain <= 1, "a tracker that settles")
        expect(min(self.delay, self.turn_round, self.chase) >= 0, "times and rates of 0 or more")


@dataclass(frozen=True, eq=False)
class FightIndex:
    """The recorded fights of all maps, one row a tick, as seen from the player to the opponent.

    Attributes:
        last: The last row of each row's fight.
        features: What rows are matched by; see `Situation`.
        angle: The aim error, in radians. `bearing_rate` is the opponent's angular speed, and
            `pitch_error` the degrees by which the pitch is short of them.
        command: The velocity command, with the opponent along the real axis.
        course: In which of `DIRECTIONS` from the opponent's the player went in the next moment.
            `pace` is how far, as a share of a run, up to 1.
        quality: How well the player aimed and fired in the next moment, as a standard score.
        player: Whose row it is, as a place in the model's players.
    """

    last: Ints
    features: Singles
    conditions: Singles
    angle: Floats
    bearing_rate: Floats
    pitch_error: Floats
    turn: Floats
    pitch_change: Singles
    climb: Floats
    command: Points
    course: Ints
    pace: Floats
    inputs: Indices
    quality: Floats
    player: Indices


class Situation(NamedTuple):
    """Moments of fights, as arrays. `velocity` has the opponent along the real axis."""

    angle: Floats
    distance: Floats
    pitch_error: Floats
    bearing_rate: Floats
    turning: Floats
    velocity: Points
    is_unseen: Bools
    was_firing: Bools
    age: Ints

    def features(self, scales: MotionScales) -> Singles:
        """What the moments are matched by."""
        *aim, velocity, is_unseen, was_firing, age = self
        rows = np.column_stack([*aim, velocity.real, velocity.imag, is_unseen, was_firing, age])
        found = np.empty((len(rows), lib.PP_FIGHT_FEATURES), dtype=np.float32)
        situations = ffi.from_buffer("pp_fight_situation[]", np.ascontiguousarray(rows))
        lib.pp_fight_features([astuple(scales)], situations, len(rows), pointer(found))
        return found


def target_features(angle: Floats, distance: Floats, is_present: Bools) -> Floats:
    """What an opponent is picked by: the turn, the range, and being the present one."""
    found = np.empty((len(angle), lib.PP_FIGHT_PREFERENCES))
    columns = map(pointer, (angle, distance, is_present))
    lib.pp_opponent_features(*columns, len(angle), pointer(found))
    return found
