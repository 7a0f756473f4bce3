"""The three paths that a participant chooses among, and the distance between paths."""

import numpy as np

from playprint.games.space_navigator import RULES
from playprint.games.space_navigator.flight import Places, clamped
from playprint.kernels import Floats
from playprint.server.play.study.materials import Materials, Scene
from playprint.trajectories.interface import PATH_POINTS

KINDS = ("straight", "nearest", "same_cluster")
LETTERS = ("A", "B", "C")
_PROGRESS = np.linspace(0.0, 1.0, PATH_POINTS)


def candidates(
    materials: Materials, scene: Scene, stroke: Places, random: np.random.Generator
) -> dict[str, Places]:
    """Each kind of path, from the ship to its planet. Their order is that of `LETTERS`."""
    start, goal = scene.ends
    # What is measured is what is shown, and nothing can be shown beyond the field's edge.
    laid = clamped(RULES, start + (goal - start) * materials.responses.ravel())
    laid = laid.reshape(materials.responses.shape)
    nearest = distance(laid, resampled(stroke)).argmin()
    fellows = np.flatnonzero(materials.state_clusters == scene.state_cluster)
    # Were one path offered twice, no choice between the two could be right or wrong.
    fellow = random.choice(fellows[fellows != nearest])
    paths = (start + (goal - start) * _PROGRESS, laid[nearest], laid[fellow])
    return {KINDS[index]: paths[index] for index in random.permutation(len(KINDS))}


def resampled(stroke: Places) -> Places:
    """Algorithm 4: 50 points, spaced by index, which keeps the pace of the hand."""
    return np.interp(_PROGRESS * (len(stroke) - 1), np.arange(len(stroke)), stroke)


def distance(first: Places, second: Places) -> Floats:
    """Euclidean trajectory distance: the mean gap between matching points, in the field's units."""
    gaps: Floats = np.abs(first - second).mean(axis=-1)
    return gaps


def as_places(rows: object) -> Places:
    """Rows that end in (x, y), as complex numbers."""
    table = np.array(rows, np.float64)
    return table[:, -2] + 1j * table[:, -1]
