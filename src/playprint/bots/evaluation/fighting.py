"""Aim, reaction and firing, from the steps of a side that had opponents."""

from typing import Any

import numpy as np

from playprint.bots.evaluation.metrics import discriminator_auc
from playprint.bots.evaluation.motion import Motion
from playprint.kernels import Bools, Floats, Ints

MEASURES = ("aim_error", "reaction", "fire_in_view", "fire_otherwise", "burst", "auc")
_APART_SECONDS = 0.5  # an opponent is new after this long with nobody in view
_REACTION_SECONDS = 2.0  # a later first shot is no reaction
_BURST_GAP_SECONDS = 0.25  # shots that are nearer together are one burst


def fight_scores(motion: Motion, people: Motion | None, tick: float, seed: int) -> dict[str, Any]:
    """`people` are those whom the AUC tells the side from, by movement, aim and firing."""
    in_view = motion.in_view
    return {
        "seconds_in_view": float(in_view.sum() * tick),
        "aim_error": _summary(np.median, aim_errors(motion)),
        "reaction": _summary(np.median, reactions(motion, tick)),
        "fire_in_view": _summary(np.mean, motion.firing[in_view]),
        "fire_otherwise": _summary(np.mean, motion.firing[~in_view]),
        "burst": _summary(np.median, bursts(motion, tick)),
        "auc": people and discriminator_auc(motion, people, tick, seed, fights=True),
    }


def aim_errors(motion: Motion) -> Floats:
    """The degrees off, at each tick of firing with an opponent in view. With no trigger, at all."""
    errors: Floats = np.abs(motion.error[motion.in_view & (motion.firing != 0)])
    return errors


def reactions(motion: Motion, tick: float) -> Floats:
    """The seconds from a new opponent's coming into view to the first shot, if not firing yet."""
    shots = np.flatnonzero(motion.firing == 1)
    firsts, _ = _runs(motion, motion.in_view, round(_APART_SECONDS / tick))
    firsts = firsts[(motion.firing[firsts] == 0) & (firsts < shots.max(initial=0))]
    next_shots = shots[np.searchsorted(shots, firsts)]
    seconds: Floats = (next_shots - firsts)[motion.clip[next_shots] == motion.clip[firsts]] * tick
    return seconds[seconds <= _REACTION_SECONDS]


def bursts(motion: Motion, tick: float) -> Floats:
    """The seconds that each burst of fire lasts."""
    firsts, lasts = _runs(motion, motion.firing == 1, round(_BURST_GAP_SECONDS / tick))
    return (lasts - firsts + 1) * tick


def _runs(motion: Motion, holds: Bools, gap: int) -> tuple[Ints, Ints]:
    """The first and the last step of each stretch in which something holds, over short gaps."""
    steps = np.flatnonzero(holds)
    breaks = (np.diff(steps) > max(gap, 1)) | (np.diff(motion.clip[steps]) != 0)
    return steps[np.r_[True, breaks][: len(steps)]], steps[np.r_[breaks, True][: len(steps)]]


def _summary(statistic: Any, values: Floats) -> float | None:
    return float(statistic(values)) if len(values) and np.isfinite(values).all() else None
