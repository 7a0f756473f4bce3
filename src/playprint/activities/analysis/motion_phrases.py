"""A level of a derived signal in words, such as "self moves away from other fast".

Levels are quantiles, so a level's name says nothing of its sign: the lowest level of `approach`
may be a flight, a standstill or a slow advance. Each phrase is therefore chosen by the values that
the level spans. Words of degree compare with the training data. Left and right take y to point
up, and a yaw to count from +x towards +y.
"""

from math import cos, inf, radians
from typing import NamedTuple

import numpy as np

from playprint.activities.analysis.phrase import Interest, Phrase
from playprint.activities.live.discretizer import Discretizer
from playprint.kernels import Floats

NEGLIGIBLE_STEP = 0.01  # This share of a body's fast pace cannot be seen.
NEGLIGIBLE_ANGLE = 1e-4  # in radians a tick: a third of a degree a second at 60 ticks
ROUNDING = 1e-3  # This share of what is negligible is the error of single precision.
LOPSIDED = 3.0  # A level that reaches this much further to one side of 0 is named after that side.
CLOSELY = cos(radians(25))  # Directions within this angle look the same.
ROUGHLY = cos(radians(60))  # Within this angle, they are nearer to parallel than to a right angle.


class _Degrees(NamedTuple):
    """Five adverbs from least to most, and the one for a level that has none to compare with."""

    graded: tuple[str, str, str, str, str]
    alone: str = ""


_PACE = _Degrees(("very slowly", "slowly", "at medium speed", "fast", "very fast"))
_FORCE = _Degrees(("very gently", "gently", "moderately", "sharply", "very sharply"))
_AMOUNT = _Degrees(("very little", "a little", "moderately", "a lot", "a great deal"))
_JERK = _Degrees(
    ("very smoothly", "smoothly", "a little unevenly", "jerkily", "very jerkily"), "abruptly"
)
_LITTLE, _MIDDLE = 1, 2  # places among five degrees
# Which of five degrees are used for so many levels.
_SPREAD = {2: (1, 3), 3: (1, 2, 3), 4: (0, 1, 3, 4), 5: (0, 1, 2, 3, 4)}


class _Rate(NamedTuple):
    """What is said of a signal at 0, above it and, with a sign, below it, near it and both ways."""

    degrees: _Degrees
    zero: str
    positive: str
    negative: str = ""
    around_zero: str = ""
    both_ways: str = ""


def _velocity(axis: str) -> _Rate:
    return _Rate(
        _PACE,
        f"{{a}} keeps its {axis}",
        f"{{a}} moves towards +{axis} {{how}}",
        f"{{a}} moves towards -{axis} {{how}}",
        f"{{a}} moves little along {axis}",
        f"{{a}} moves both ways along {axis}",
    )


_RATES = {
    "speed": _Rate(_PACE, "{a} stands still", "{a} moves {how}"),
    "x velocity": _velocity("x"),
    "y velocity": _velocity("y"),
    "x speed": _Rate(_PACE, "{a} does not move along x", "{a} moves along x {how}"),
    "y speed": _Rate(_PACE, "{a} does not move along y", "{a} moves along y {how}"),
    "acceleration": _Rate(
        _FORCE,
        "{a} does not change speed",
        "{a} speeds up {how}",
        "{a} slows down {how}",
        "{a} changes speed little",
        "{a} speeds up and slows down by turns",
    ),
    "jolt": _Rate(_JERK, "{a} makes no sudden moves", "{a} moves {how}"),
    "turn": _Rate(
        _FORCE,
        "{a} does not veer",
        "{a} veers left {how}",
        "{a} veers right {how}",
        "{a} veers little",
        "{a} veers both ways",
    ),
    "turning": _Rate(_FORCE, "{a} does not change course", "{a} changes course {how}"),
    "spin": _Rate(
        _PACE,
        "{a} keeps facing one way",
        "{a} rotates left {how}",
        "{a} rotates right {how}",
        "{a} rotates little",
        "{a} rotates both ways",
    ),
    "spinning": _Rate(_PACE, "{a} does not rotate", "{a} rotates {how}"),
    "forward speed": _Rate(
        _PACE,
        "{a} moves neither forward nor back",
        "{a} moves forward {how}",
        "{a} moves backward {how}",
        "{a} moves little forward or back",
        "{a} moves back and forth",
    ),
    "sideways speed": _Rate(
        _AMOUNT,
        "{a} does not sidestep",
        "{a} sidesteps left {how}",
        "{a} sidesteps right {how}",
        "{a} sidesteps little",
        "{a} sidesteps both ways",
    ),
    "parting": _Rate(
        _PACE,
        "{a} and {b} keep their distance",
        "{a} and {b} draw apart {how}",
        "{a} and {b} draw closer {how}",
        "{a}'s distance to {b} changes little",
        "{a} and {b} draw closer and apart by turns",
    ),
    "relative speed": _Rate(
        _PACE, "{a} is still relative to {b}", "{a} moves {how} relative to {b}"
    ),
    "approach": _Rate(
        _PACE,
        "{a} moves neither to nor from {b}",
        "{a} moves towards {b} {how}",
        "{a} moves away from {b} {how}",
        "{a} moves little to or from {b}",
        "{a} moves to and from {b}",
    ),
    "circling": _Rate(_AMOUNT, "{a} does not move around {b}", "{a} moves around {b} {how}"),
}
_ANGULAR = ("turn", "turning", "spin", "spinning")
# Each is the size of a signed measure, so the two tell of one thing.
_SIGNED = {"turning": "turn", "spinning": "spin", "x speed": "x velocity", "y speed": "y velocity"}
_MUTUAL = ("parting", "relative speed")  # Either body's motion adds to these.


class _Cosine(NamedTuple):
    """What is said of two directions, by the angle between them."""

    same: str
    similar: str
    acute: str
    across: str
    obtuse: str
    opposite: str
    not_same: str
    not_opposite: str


_COSINES = {
    "facing": _Cosine(
        "{a} faces {b}",
        "{a} roughly faces {b}",
        "{a} has {b} somewhere ahead",
        "{a} is side-on to {b}",
        "{a} faces away from {b}",
        "{a} has its back to {b}",
        "{a} does not face {b} exactly",
        "{a} does not face straight away from {b}",
    ),
    # This is also 0 while either body stands still.
    "in step": _Cosine(
        "{a} and {b} move the same way",
        "{a} and {b} move in similar directions",
        "{a} and {b} do not move opposite ways",
        "{a} and {b} do not move in step",
        "{a} and {b} do not move the same way",
        "{a} and {b} move opposite ways",
        "{a} and {b} are not exactly in step",
        "{a} and {b} do not move exactly opposite ways",
    ),
    "aligned": _Cosine(
        "{a} and {b} face the same way",
        "{a} and {b} face in similar directions",
        "{a} and {b} face within a right angle",
        "{a} and {b} face across each other",
        "{a} and {b} face different ways",
        "{a} and {b} face opposite ways",
        "{a} and {b} do not face exactly alike",
        "{a} and {b} do not face exactly opposite ways",
    ),
}
_DISTANCES = ("very close to", "close to", "at mid range from", "far from", "very far from")


def motion_phrase(discretizer: Discretizer, signal: int, level: int) -> Phrase:
    """A clause that is true whenever this level holds. `signal` counts the derived ones only."""
    measures = discretizer.motion.measures
    breaks = discretizer.breaks[len(discretizer.channels.items) :]
    measure, bodies = measures[signal]
    how, sign, both_ways = "", 0, ""
    if measure == "distance":
        degree = _SPREAD[breaks.shape[1] + 1][level]
        text, interest = f"{{a}} is {_DISTANCES[degree]} {{b}}", _interest_of(degree)
    elif measure in _COSINES:
        text, interest = _of_cosine(_COSINES[measure], breaks[signal], level)
    else:
        movers = bodies if measure in _MUTUAL else bodies[:1]
        pace = max(breaks[measures.index(("speed", (body,))), -1] for body in movers)
        # Of a body that nearly always rests, any motion is worth telling.
        negligible = NEGLIGIBLE_ANGLE if pace and measure in _ANGULAR else NEGLIGIBLE_STEP * pace
        rate = _RATES[measure]
        text, how, interest = _of_rate(rate, breaks[signal], level, negligible)
        if rate.negative and interest == Interest.TELLING:
            sign, both_ways = 1 if text == rate.positive else -1, rate.both_ways
        if measure == "speed" and interest == Interest.VAGUE and how != _PACE.graded[_MIDDLE]:
            interest = Interest.TELLING  # Unlike the lack of a swerve, a halt is an event.
    first, last = (_body(discretizer.motion.names[at]) for at in (bodies[0], bodies[-1]))
    text = text if how else text.replace(" {how}", "")
    alone = text.startswith("{a} ") and not text.startswith("{a} and ")
    return Phrase(
        text.format(a=first, b=last, how=how),
        interest,
        first if alone else "",
        measure=f"{_SIGNED.get(measure, measure)}({first}, {last})",
        sign=sign,
        both_ways=both_ways.format(a=first, b=last),
    )


def _body(name: str) -> str:
    return f"body {name}" if name.isdigit() else name


def _interest_of(degree: int) -> Interest:
    return Interest.VAGUE if degree == _MIDDLE else Interest.TELLING


def _of_rate(
    rate: _Rate, breaks: Floats, level: int, negligible: float
) -> tuple[str, str, Interest]:
    """A template and its adverb, which ranks the level among those on its side of 0."""
    edges = np.r_[-inf if rate.negative else 0.0, breaks, inf]
    low, high = edges[level : level + 2]
    if max(-low, high) <= negligible:
        always = np.abs(breaks).max() <= negligible
        return rate.zero, "", Interest.EMPTY if always else Interest.VAGUE
    has_zero = level == _level_of_zero(breaks)
    if not has_zero:
        positive = bool(high > 0)
    elif inf in (-low, high):
        # An outermost level has no limit on one side, so only the other can be spoken of.
        positive = level == 0
    elif max(-low, high) < LOPSIDED * min(-low, high):
        return rate.around_zero, "", Interest.VAGUE
    else:
        positive = bool(high > -low)
    text = rate.positive if positive else rate.negative
    rounding = ROUNDING * negligible
    has_noise = min(abs(low), abs(high)) < rounding and _may_be_rounding(breaks, rounding)
    if has_zero or (has_noise and inf not in (-low, high)):
        return text, f"{rate.degrees.graded[_LITTLE]} if at all", Interest.VAGUE
    if has_noise:
        return text, f"{rate.degrees.alone} if anything".lstrip(), Interest.VAGUE
    # How far each level on this side reaches, from 0 outward.
    reaches, own = (edges[1:], level) if positive else (-edges[-2::-1], len(breaks) - level)
    side = [at for at, reach in enumerate(reaches) if reach > negligible]
    if len(side) == 1:
        return text, rate.degrees.alone, Interest.TELLING
    degree = _SPREAD[len(side)][side.index(own)]
    return text, rate.degrees.graded[degree], _interest_of(degree)


def _may_be_rounding(breaks: Floats, rounding: float) -> bool:
    """Whether the values next to 0 may be errors: a break is one, or none shows anything more."""
    tiny = np.abs(breaks) < rounding
    return bool(tiny.all() or breaks[tiny].any())


def _level_of_zero(breaks: Floats) -> int:
    """As in the core, a value that fills several levels gets the middle one."""
    return int((breaks < 0).sum() + (breaks <= 0).sum()) // 2


def _of_cosine(words: _Cosine, breaks: Floats, level: int) -> tuple[str, Interest]:
    """An angle means the same in any data, so it is not compared with the other levels."""
    low, high = np.r_[-1.0, breaks, 1.0][level : level + 2]
    if low >= ROUGHLY:
        return words.same if low >= CLOSELY else words.similar, Interest.TELLING
    if high <= -ROUGHLY:
        return words.opposite if high <= -CLOSELY else words.obtuse, Interest.TELLING
    if low >= -ROUGHLY and high <= ROUGHLY:
        return words.across, Interest.VAGUE if breaks.any() else Interest.EMPTY
    if low >= 0 or high <= 0:
        return words.acute if low >= 0 else words.obtuse, Interest.VAGUE
    return words.not_opposite if level and high >= 1 else words.not_same, Interest.EMPTY
