"""A new stroke made from a real one, as if the same player had tried again.

A best guess is too smooth to pass for a person, and an average of strokes loses their tremor and
their pauses. So a sample keeps one real stroke's fine detail, and changes its course and its pacing
by as much as the player's strokes differ from one another.
"""

import math

import numpy as np

from playprint.kernels import Floats, kernel
from playprint.storage.layout import expect, storable, stored
from playprint.trajectories.live.geometry import PATH_POINTS, PROGRESS, travelled

COURSE_WAVES = 4
_ORDERS = np.arange(1.0, COURSE_WAVES + 1)


@storable(kw_only=True)
class VariationSettings:
    """How far a sample strays from the real stroke that it is made of."""

    # The share of new course. More would be more novel, and easier to tell from a person.
    novelty: float = stored("novelty", default=0.45)
    # As a share of the difference in pace between two real strokes.
    pace_change: float = stored("pace_change", default=0.5)
    # As a share of the duration.
    duration_change: float = stored("duration_change", default=0.15)
    # Without a floor, a player who has shown one stroke, or only straight ones, would be copied.
    min_course_change: float = stored("min_course_change", default=0.003)
    # The same floor for the pace.
    min_pace_change: float = stored("min_pace_change", default=0.01)
    # A cap, for when the two real strokes are paced very differently.
    max_pace_change: float = stored("max_pace_change", default=0.05)

    def check(self) -> None:
        expect(min(vars(self).values()) > 0, "settings above zero")


def carry_over(path: Floats, expected_then: Floats, expected_now: Floats) -> Floats:
    """Move a real path to another situation, keeping how it departed from what was expected."""
    carried = _swerved(path, _course(expected_now) - _course(expected_then))
    if path[-1, 0] > 0 and expected_then[-1, 0] > 0:
        carried[:, 0] *= expected_now[-1, 0] / expected_then[-1, 0]
    else:
        carried[:, 0] = expected_now[:, 0]
    return carried


def vary(
    path: Floats,
    expected: Floats,
    other: Floats,
    durations: Floats,
    settings: VariationSettings,
    rng: np.random.Generator,
) -> Floats:
    """Vary `path` around the `expected` one. `other`, a second real path, shows how much.

    A device reports whole frames, so real strokes last only certain times. The result lasts one
    of the real `durations`, if some are near.
    """
    usual = _course(expected)
    own, theirs = _course(path) - usual, _course(other) - usual
    theirs *= math.sqrt(own @ own / (theirs @ theirs + 1e-12))
    # The old departure shrinks as the new one is mixed in, which keeps the spread as it was.
    change = (math.sqrt(1 - settings.novelty**2) - 1) * own
    change += settings.novelty * theirs * rng.choice((-1.0, 1.0))
    least = settings.min_course_change * rng.uniform(1, 1.5) * rng.choice((-1.0, 1.0))
    change[0] = max(change[0], least, key=abs)

    lead = float(np.abs(_travelled(path) - _travelled(other)).mean())
    pace = min(max(settings.pace_change * lead, settings.min_pace_change), settings.max_pace_change)
    varied = _repaced(_swerved(path, change), rng.normal(0, pace, COURSE_WAVES) / _ORDERS**2)

    if path[-1, 0] > 0:
        near = (
            durations[np.abs(durations / path[-1, 0] - 1) < settings.duration_change] / path[-1, 0]
        )
        stretch = rng.uniform(1 - settings.duration_change, 1 + settings.duration_change)
        varied[:, 0] *= near[rng.integers(len(near))] if len(near) > 1 else stretch
    return varied


@kernel
def _swerved(path: Floats, waves: Floats) -> Floats:
    """Add a sideways swing. It follows the distance travelled, so that a pause stays a pause."""
    shares, swerved = _travelled(path), path.copy()
    for index in range(1, PATH_POINTS - 1):
        for wave in range(COURSE_WAVES):
            swerved[index, 2] += waves[wave] * math.sin((wave + 1) * math.pi * shares[index])
    return swerved


@kernel
def _repaced(path: Floats, waves: Floats) -> Floats:
    """The same line, with its points slid along it."""
    repaced, position = path.copy(), 0.0
    for index in range(1, PATH_POINTS - 1):
        warped = PROGRESS[index]
        for wave in range(len(waves)):
            warped += waves[wave] * math.sin((wave + 1) * math.pi * PROGRESS[index])
        position = min(max(warped * (PATH_POINTS - 1), position), PATH_POINTS - 1)
        before = min(int(position), PATH_POINTS - 2)
        for axis in range(1, 3):
            step = path[before + 1, axis] - path[before, axis]
            repaced[index, axis] = path[before, axis] + (position - before) * step
    return repaced


@kernel
def _travelled(path: Floats) -> Floats:
    """The share of the path's length that lies behind each point."""
    distances = travelled(path)
    shares: Floats = distances / distances[-1]
    return shares


@kernel
def _course(path: Floats) -> Floats:
    """The sideways swing, as sine waves over the distance travelled."""
    shares, waves = _travelled(path), np.zeros(COURSE_WAVES)
    for index in range(1, PATH_POINTS - 1):
        width = shares[index + 1] - shares[index - 1]
        for wave in range(COURSE_WAVES):
            waves[wave] += width * path[index, 2] * math.sin((wave + 1) * math.pi * shares[index])
    return waves
