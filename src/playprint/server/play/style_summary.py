"""A player's style, in the words and the directions of the screen."""

import cmath
import re
from typing import Any

import numpy as np

from playprint.games.space_navigator import RULES, Game
from playprint.server.play.ghost import Ghost
from playprint.trajectories.interface import MIN_STROKES

# The model names sides as if y pointed up. On a screen it points down, so they change places.
_ON_SCREEN = {
    "left": "right",
    "right": "left",
    "ship": "other ships",
    "bonus": "bonuses",
    "no_fly_zone": "no-fly zones",
}
_DIRECTIONS = 6  # paths in the picture
_SCENES = 12  # fields that each path is averaged over
_LENGTH = 500.0  # About that of a usual stroke.


async def style_summary(ghost: Ghost, player: str) -> dict[str, Any]:
    """What sets the player apart, their typical stroke in figures, and its picture."""
    style = await ghost.served.style(player)
    known = style["strokes"] >= MIN_STROKES
    habits = re.sub(r"\w+", lambda word: _ON_SCREEN.get(word[0], word[0]), style["description"])
    return {
        "strokes": style["strokes"],
        "strokes_needed": MIN_STROKES,
        "habits": habits.split("; ") if known else [],
        "figures": _figures(style["traits"]) if known else {},
        "compass": {
            "ghost": await _outward_paths(ghost),
            "generic": await _outward_paths(ghost.generic),
        },
    }


def _figures(traits: dict[str, float]) -> dict[str, str]:
    side = "right" if traits["bow"] > 0 else "left"
    return {
        "Mean bow": f"{abs(traits['bow']):.0%} to the ship's {side}",
        "Length": f"{traits['detour']:.0%} over a straight line",
        "Pace": f"across the field in {RULES.width / max(traits['speed'], 1.0):.1f} s",
    }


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
