"""The unit of a call's times: as stated, or else the model's, unless that cannot be right."""

import math

from playprint.errors import warn
from playprint.server.store.layouts import Unit
from playprint.tables import Clock

# Factors on the usual time. People differ by less than the first, and units by more than the last.
_ODD, _WRONG = 15, 100
_GUESSES = ("s", "ms", "us", "ns")


def unit_of(clock: Clock) -> Unit:
    """Calls to a model of timestamps count in seconds."""
    return clock.tick_rate or ("s" if clock.unit == "timestamp" else clock.unit)


def per_second(unit: Unit) -> float:
    return Clock.of_unit(unit).per_second


def in_words(unit: Unit) -> str:
    return unit if isinstance(unit, str) else f"{unit:g} ticks a second"


def likely_unit(
    unit: Unit, times: tuple[float, float], usual: tuple[float, float], *, stated: bool, what: str
) -> Unit | None:
    """`unit`, if the `times` in it are anything like the `usual` seconds. Else warn.

    The times are a duration and the step between two rows. Both must be off, as a stroke may be
    long or sparse. A unit that was not `stated` is replaced by one that fits. None if none does.
    """
    if min(*times, *usual) <= 0:
        return unit
    rate = per_second(unit)
    whole, step = (math.log(times[at] / rate / usual[at]) for at in (0, 1))
    if whole * step <= 0 or min(abs(whole), abs(step)) < math.log(_ODD):
        return unit
    found = (
        f"{what} {times[0] / rate:.3g} s if t is in {in_words(unit)}, against {usual[0]:.3g} s "
        "in training"
    )
    if abs(whole) < math.log(_WRONG):
        warn(f"{found}; check time_unit")
        return unit
    for guess in () if stated else _GUESSES:
        if abs(math.log(times[0] / per_second(guess) / usual[0])) < math.log(_ODD):
            warn(f"{found}, so t was taken to be in {guess}; send time_unit to be sure")
            return guess
    warn(f"{found}; check time_unit")
    return None
