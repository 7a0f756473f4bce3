"""A player's style, in the words and the directions of the screen."""

import cmath
import re
from typing import Any

import numpy as np

from playprint.games.space_navigator import RULES, Game
from playprint.kernels import Floats
from playprint.model import roles_of
from playprint.server.play.ghost import Ghost
from playprint.trajectories.interface import MIN_STROKES

_KINDS = {"ship": "other ships", "bonus": "bonuses", "no_fly_zone": "no-fly zones"}
# Without the role `y_down`, a model names sides as if y pointed up. On the screen it points down.
_MIRRORED = {"left": "right", "right": "left"}
_MEASURED_STROKES = 30  # the latest: half of a slow game, so that the figures follow a new habit
_DIRECTIONS = 6  # paths in the picture
_SCENES = 12  # fields that each path is averaged over
_LENGTH = 500.0  # About that of a usual stroke.


async def style_summary(ghost: Ghost, player: str) -> dict[str, Any]:
    """What sets the player apart, their typical stroke in figures, and its picture."""
    style = await ghost.served.style(player)
    known = style["strokes"] >= MIN_STROKES
    on_screen = _KINDS if roles_of(ghost.served.model).y_down else _KINDS | _MIRRORED
    habits = re.sub(r"\w+", lambda word: on_screen.get(word[0], word[0]), style["description"])
    return {
        "strokes": style["strokes"],
        "strokes_needed": MIN_STROKES,
        "habits": habits.split("; ") if known else [],
        "figures": await _figures(ghost) if known else {},
        "compass": {
            "ghost": await _outward_paths(ghost),
            "generic": await _outward_paths(ghost.generic),
        },
    }


async def _figures(ghost: Ghost) -> dict[str, str]:
    """Measured on the strokes themselves: the model's traits stop at its population's range."""
    strokes = await ghost.latest_strokes(_MEASURED_STROKES)
    if not strokes:  # The name is a simulated player's, whose strokes are not stored.
        return {}
    bow, detour, seconds = np.median([_measures(stroke) for stroke in strokes], axis=0)
    figures = {
        "Mean bow": f"{abs(bow):.0%} to the ship's {'right' if bow > 0 else 'left'}",
        "Length": f"{detour:.0%} over a straight line",
        "Pace": f"across the field in {seconds:.1f} s",
    }
    # Few strokes pass a zone or a bonus, so until then the ghost's reactions are the population's.
    if len(strokes) == _MEASURED_STROKES:
        figures["No-fly zones"] = "avoided" if await ghost.avoids_zones() else "flown through"
        figures["Bonuses"] = "sought" if await ghost.seeks_bonuses() else "taken if on the way"
    return figures


def _measures(stroke: Floats) -> tuple[float, float, float]:
    """The mean bow and the detour, as shares of the way, and the time for the field's width."""
    places = stroke[:, 1] + 1j * stroke[:, 2]
    chord = places[-1] - places[0]
    path = (places - places[0]) / chord
    steps = np.diff(path)
    bow = steps.real @ (path.imag[1:] + path.imag[:-1]) / 2
    seconds = (stroke[-1, 0] - stroke[0, 0]) * RULES.width / abs(chord)
    return bow, max(np.abs(steps).sum() - 1, 0.0), seconds


async def _outward_paths(ghost: Ghost) -> list[list[list[float]]]:
    """Paths in several directions, each from (0, 0) and of length 1.

    The model has never seen an empty field, so each is the mean over a few usual ones.
    """
    scenes = [Game(seed=seed).objects(1) for seed in range(_SCENES)]
    centre, paths = complex(RULES.width, RULES.height) / 2, []
    for direction in range(_DIRECTIONS):
        half = cmath.rect(_LENGTH / 2, cmath.tau * direction / _DIRECTIONS)
        each = [await ghost.path(centre - half, centre + half, objects) for objects in scenes]
        places = np.mean(each, axis=0)[:, 1:]
        paths.append(((places - places[0]) / _LENGTH).round(3).tolist())
    return paths
