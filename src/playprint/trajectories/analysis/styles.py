"""Each player's style, in figures and in words."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.kernels import Floats
from playprint.trajectories.analysis.reactions import LEAST_DISTANCE, reactions, swerves
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.descriptors import TRAITS
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.live.stroke import Situation

# Every phrase is a comparison with the median player: one who is half way after 38% of a stroke's
# time is late among players who are there after 30%.
_WORDS = {
    "speed": ("slower than most", "faster than most"),
    "detour": ("more direct than most", "more roundabout than most"),
    "overshoot": ("overshoots less than most", "overshoots more than most"),
    "halfway": (
        "gets half way earlier in a stroke than most",
        "gets half way later in a stroke than most",
    ),
    "unsteadiness": ("smoother than most", "jerkier than most"),
}
# The least differences that a person could see. Scores alone would make much of nothing where all
# strokes are alike.
_VISIBLE = {
    "speed": 0.1,  # as a share of the median player's
    "bow": 0.01,  # of the length
    "detour": 0.005,  # which an arc has that is about 5% as high as it is long
    "overshoot": 0.01,  # of the length
    "halfway": 0.02,  # of the time
    "unsteadiness": 0.03,  # at which a step differs from the one before by 6% more of its length
}
# In deviations of single strokes. Beyond it, about two thirds of a player's strokes are on that
# side of the median player's typical one.
NOTABLE = 0.4
NOTABLE_BERTH = 0.3  # of the wider of two; the berths of like players differ by less
VISIBLE_SWERVE = 0.01  # of the length; so much more than another's can be seen in a picture
MIN_STROKES = 5  # Fewer show no style.
MIN_AMONG_OBJECTS = 20  # strokes; with fewer, a player's reactions are much the population's
MOST_WORDS = 4  # phrases in a description
PROBED_PLAYERS = 51  # whose reactions give the median player's; each takes a few milliseconds
PROBE_GAP = 0.15  # An object is put this share of the length beside the path.
PROBE_SCENES = 8  # Each takes three predictions for each kind and player.
DIRECTIONS = 8  # of the radial paths: the axes and the diagonals

Phrase = tuple[float, str]
"""A difference, as a multiple of the least that is notable, and its words."""


class MedianPlayer(NamedTuple):
    """The normal score of each trait, and by kind the berth and the `swerves`."""

    scores: Floats
    berths: Floats
    swerves: Floats


def median_player(fitted: FittedTrajectories) -> MedianPlayer:
    """Each player counts once, however much they play. This reads every profile."""
    profiles = fitted.profiles
    players = [name for name, own in profiles.items() if own.embedding.strokes >= MIN_STROKES]
    # Without players the population stands in, whose median stroke scores zero.
    scores = [profiles[player].embedding.traits for player in players] or [np.zeros(len(TRAITS))]
    if (costs := fitted.costs) is None:
        return MedianPlayer(np.median(scores, axis=0), np.zeros(0), np.zeros(0))
    # By name, so that the order in which players were met does not matter.
    probed = sorted(players)[:: math.ceil(len(players) / PROBED_PLAYERS)] if players else [None]
    berths = [_berths(fitted, player) for player in probed]
    moves = [swerves(fitted, player, costs) for player in probed]
    return MedianPlayer(*(np.median(each, axis=0) for each in (scores, berths, moves)))


def styles(
    fitted: FittedTrajectories,
    players: Sequence[str] | None = None,
    *,
    y_down: bool = False,
    usual: MedianPlayer | None = None,
    probed: Mapping[str, Sequence[float]] | None = None,
) -> pl.DataFrame:
    """Player, strokes, a description, a typical value of each trait, and a sidestep by kind.

    By default there is a row for every player. `y_down` changes only the words for the sides.
    `usual` is the median player and `probed` has sidesteps by player, if these are already known.
    """
    kinds, rows = fitted.encoder.kinds, []
    usual = usual or median_player(fitted)
    for player in fitted.profiles if players is None else players:
        known = fitted.profiles[player].embedding
        if probed and player in probed:
            sidesteps = probed[player]
        else:
            sidesteps = [sidestep(fitted, player, kind) for kind in range(len(kinds))]
        text = _description(fitted, player, usual, y_down)
        typical = fitted.identifier.scores.invert(known.traits)
        rows.append((player, known.strokes, text, *typical, *sidesteps))
    names = ["player", "strokes", "description", *TRAITS, *(f"sidestep_{kind}" for kind in kinds)]
    return pl.DataFrame(rows, schema=names, orient="row")


def _description(fitted: FittedTrajectories, player: str, usual: MedianPlayer, y_down: bool) -> str:
    known = fitted.profiles[player].embedding
    if known.strokes < MIN_STROKES:
        return "too few strokes"
    phrases = [
        *_trait_phrases(fitted, known.traits, usual.scores, y_down),
        *_object_phrases(fitted, player, usual),
    ]
    words = [phrase for size, phrase in sorted(phrases, reverse=True)[:MOST_WORDS] if size >= 1]
    return "; ".join(words) or "much like the others"


def _trait_phrases(
    fitted: FittedTrajectories, scores: Floats, usual: Floats, y_down: bool
) -> Iterator[Phrase]:
    values = map(fitted.identifier.scores.invert, (scores, usual))
    for trait, difference, own, other in zip(TRAITS, scores - usual, *values, strict=True):
        if abs(own - other) > _VISIBLE[trait] * (other if trait == "speed" else 1):
            words = _bow(own, other, y_down) if trait == "bow" else _WORDS[trait][own > other]
            yield abs(difference) / NOTABLE, words


def _bow(own: float, usual: float, y_down: bool) -> str:
    """A straight player among those who bow left does not bow right, but less to the left."""
    towards, away = ("left", "right") if (own > usual) != y_down else ("right", "left")
    if abs(own) > abs(usual) or (own * usual < 0 and abs(own) > _VISIBLE["bow"]):
        return f"bows further {towards} than most"
    return f"bows less to the {away} than most"


def _object_phrases(
    fitted: FittedTrajectories, player: str, usual: MedianPlayer
) -> Iterator[Phrase]:
    """A phrase needs both `reactions` and the paths themselves to differ in its direction.

    A reaction is reported from a threshold on, so that of like players may differ by chance.
    """
    costs, profile = fitted.costs, fitted.method_profile(player)
    if not (costs and profile and profile.costs and profile.costs.strokes >= MIN_AMONG_OBJECTS):
        return
    berths, further = _berths(fitted, player), swerves(fitted, player, costs) - usual.swerves
    least = LEAST_DISTANCE * costs.typical_length
    for at, kind in enumerate(fitted.encoder.kinds):
        own, other = berths[at], usual.berths[at]
        if (np.sign(own - other) * further[at]).max() > VISIBLE_SWERVE:
            notable = max(least, NOTABLE_BERTH * max(abs(own), abs(other)))
            yield abs(own - other) / notable, _reaction(kind, own, other)


def _berths(fitted: FittedTrajectories, player: str | None) -> Floats:
    """By kind, how far a reaction reaches: below zero for what attracts, and zero if ignored."""
    rows = reactions(fitted, [player]).select("reaction", "distance").rows()
    return np.array([(far or 0.0) * (1 if reaction == "avoids" else -1) for reaction, far in rows])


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
    """Two berths compared. The verb is what the player does, or else what the median one does."""
    if (own or usual) > 0:
        return f"avoids {kind} {'more' if own > usual else 'less'} than most"
    return f"goes for {kind} {'more' if own < usual else 'less'} than most"
