"""What has been learned of how people fight, and how `skill` departs from it."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from playprint.bots.live.clips import Points
from playprint.kernels import Bools, Floats, Indices, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

FIELD_OF_VIEW = math.radians(60)  # to either side, which covers the widest of usual screens
MEMORY_SECONDS = 0.5  # a fight goes on for this long with an opponent who is out of sight
ON_TARGET = math.radians(10)  # about the median error of people's shots
DIRECTIONS = 16  # in which a course is told, and the ground is probed
AS_RECORDED = 0.5  # the skill of the recorded people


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
        features: What rows are matched by; see `fight_matching.situation`.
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


class MapFights(NamedTuple):
    """All that a fighter on one map reads. `engaged` marks the map's rows that were in a fight."""

    model: CombatModel
    index: FightIndex
    engaged: Bools


class Skill(NamedTuple):
    """How a bot departs from the recorded people. It still makes their moves.

    Attributes:
        delay: A factor on their reaction time.
        error: A factor on their aim errors, up to 1.
        wobble: The radians by which the aim drifts besides.
        gain: A factor on the speed of their corrections.
        lead: How far their lead of a moving opponent is raised towards a perfect one, or lowered.
        quality: The bonus for their better moments, or if negative for their worse.
        stray_fire: The share of their shots at nobody that is fired.
    """

    delay: float
    error: float
    wobble: float
    gain: float
    lead: float
    quality: float
    stray_fire: float

    @classmethod
    def at(cls, skill: float) -> Self:
        ends = zip(_LEAST, _RECORDED, _MOST, strict=True)
        return cls(*(float(np.interp(skill, (0, AS_RECORDED, 1), each)) for each in ends))


# Chosen on two Doom matches, so that frags a death run from under a half to over two.
_LEAST = Skill(delay=3.0, error=1.0, wobble=0.25, gain=0.7, lead=-0.7, quality=-0.3, stray_fire=1.0)
_RECORDED = Skill(delay=1.0, error=0.7, wobble=0.0, gain=2.2, lead=0.9, quality=0.9, stray_fire=1.0)
_MOST = Skill(delay=0.5, error=0.2, wobble=0.0, gain=3.0, lead=1.0, quality=1.5, stray_fire=0.2)


def target_features(angle: Floats, distance: Floats, is_present: Bools) -> Floats:
    """What an opponent is picked by: the turn, the range, and being the present one."""
    return np.column_stack([np.abs(angle), np.log(distance), is_present])
