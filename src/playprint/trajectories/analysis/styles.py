"""Each player's style, in figures and in words."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from playprint.kernels import Floats
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.descriptors import TRAITS
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.live.stroke import Situation

# Traits are scored against the population, so every phrase is a comparison: a player who is half
# way after 38% of a stroke's time is late among players who are there after 30%.
_WORDS = {
    "speed": ("slower than most", "faster than most"),
    "bow": ("bows further right than most", "bows further left than most"),
    "detour": ("more direct than most", "more roundabout than most"),
    "overshoot": ("overshoots less than most", "overshoots more than most"),
    "halfway": (
        "gets half way earlier in a stroke than most",
        "gets half way later in a stroke than most",
    ),
    "unsteadiness": ("smoother than most", "jerkier than most"),
}
# In deviations of single strokes. Beyond it, about two thirds of a player's strokes are on that
# side of the population's median.
NOTABLE = 0.4
MIN_STROKES = 5  # Fewer show no style.
MOST_WORDS = 4  # phrases in a description
PROBE_GAP = 0.15  # An object is put this share of the length beside the path.
NOTABLE_SIDESTEP = 0.01  # So much more than the population's can be seen in a picture.
PROBE_SCENES = 8  # Each takes three predictions for each kind and player.
DIRECTIONS = 8  # of the radial paths: the axes and the diagonals


def styles(
    fitted: FittedTrajectories,
    players: Sequence[str] | None = None,
    *,
    probed: Mapping[str | None, Sequence[float]] | None = None,
) -> pl.DataFrame:
    """Player, strokes, a description, a typical value of each trait, and a sidestep by kind.

    By default there is a row for every player. `probed` has the sidesteps that are already known,
    by player, with the population's under None.
    """
    kinds, rows = fitted.encoder.kinds, []

    def sidesteps_of(player: str | None) -> Sequence[float]:
        if probed and player in probed:
            return probed[player]
        return [sidestep(fitted, player, kind) for kind in range(len(kinds))]

    usual = sidesteps_of(None)
    for player in fitted.profiles if players is None else players:
        known = fitted.profiles[player].embedding
        sidesteps = sidesteps_of(player)
        phrases = [
            (abs(score) / NOTABLE, _WORDS[trait][int(score > 0)])
            for trait, score in zip(TRAITS, known.traits, strict=True)
        ] + [
            (abs(own - other) / NOTABLE_SIDESTEP, _reaction(kind, own, other))
            for kind, own, other in zip(kinds, sidesteps, usual, strict=True)
        ]
        words = [phrase for size, phrase in sorted(phrases, reverse=True)[:MOST_WORDS] if size >= 1]
        text = "; ".join(words) or "much like the others"
        typical = fitted.identifier.scores.invert(known.traits)
        enough = known.strokes >= MIN_STROKES
        rows.append(
            (player, known.strokes, text if enough else "too few strokes", *typical, *sidesteps)
        )
    names = ["player", "strokes", "description", *TRAITS, *(f"sidestep_{kind}" for kind in kinds)]
    return pl.DataFrame(rows, schema=names, orient="row")


def sidestep(fitted: FittedTrajectories, player: str | None, kind: int) -> float:
    """How far the middle of a path moves away from an object beside it, in straight lengths."""
    shifts = []
    for scene in fitted.scenes[:PROBE_SCENES]:
        clear = scene.situation._replace(objects=scene.objects[:0])
        bow = fitted.predict(player, clear)[PATH_POINTS // 2, 2]
        left, right = (
            fitted.predict(
                player, _with_object(clear, kind, fitted.encoder.radius_of(kind), bow + gap)
            )
            for gap in (PROBE_GAP, -PROBE_GAP)
        )
        shifts.append((right - left)[PATH_POINTS // 2, 2] / 2)
    return float(np.mean(shifts))


def radial_paths(fitted: FittedTrajectories, player: str | None) -> Floats:
    """The player's paths outward from the middle of the field, as (x, y) in typical lengths."""
    ends = np.array([scene.ends for scene in fitted.scenes])
    centre = np.median(ends.reshape(-1, 2), axis=0)
    length = np.median(np.hypot(*(ends[:, 2:] - ends[:, :2]).T))
    context = np.mean([scene.context for scene in fitted.scenes], axis=0)
    lines = []
    for angle in np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False):
        half = length / 2 * np.array([np.cos(angle), np.sin(angle)])
        situation = Situation(np.r_[centre - half, centre + half], np.zeros((0, 4)), context)
        lines.append((fitted.answer(player, situation)[:, 1:] - (centre - half)) / length)
    return np.array(lines)


def _with_object(situation: Situation, kind: int, radius: float, gap: float) -> Situation:
    start, goal = situation.ends.view(np.complex128)
    place = start + (goal - start) * complex(0.5, gap)
    return situation._replace(objects=np.array([[kind, place.real, place.imag, radius]]))


def _reaction(kind: str, own: float, usual: float) -> str:
    """The larger of the two sidesteps says whether the kind is one to avoid or to go for."""
    if own + usual >= 0:
        return f"avoids {kind} {'more' if own > usual else 'less'} than most"
    return f"goes for {kind} {'more' if own < usual else 'less'} than most"
