"""Finding styles by k-means on early behaviour, as the paper finds its opponent models."""

import math
from collections.abc import Sequence

import numpy as np

from playprint.learning.kmeans import k_means
from playprint.strategy.live.cases import UNKNOWN, Cases
from playprint.strategy.live.features import signatures_at
from playprint.strategy.live.styles import Styles
from playprint.strategy.live.timing import Timing

_SHARE_OF_GAMES = 0.1  # the paper asks for a tenth as many models as games
_MAX_BY_DEFAULT = 10  # only eight or nine of the paper's were not empty
_STAGES = 8  # times up to the classification, at which the styles' means are kept
_MAX_SIDES = 8000  # bounds the time of k-means
_VARIED = 0.25  # distinct first values for each side, above which a feature starts anywhere
_FEW_STARTS = 20  # so many distinct first values are always allowed
_IGNORED = 1e9  # a scale that takes a feature out of all distances


def fit_styles(
    bases: Sequence[Cases],
    timing: Timing,
    count: int | None,
    seed: int,
    *,
    of_opponents: bool = False,
) -> Styles:
    """The styles of all sides, or only `of_opponents` of those whose strategies are known."""
    steps = np.unique(np.round(np.linspace(0, timing.classify_at / timing.step, _STAGES)))
    times = np.append(steps[:-1] * timing.step, timing.classify_at)
    sides = [
        (c.played[0], 1 - c.played[1]) if of_opponents else np.nonzero(c.player != UNKNOWN)
        for c in bases
    ]
    # An odd stride takes from both sides.
    stride = math.ceil(sum(len(game) for game, _ in sides) / _MAX_SIDES) | 1
    parts = [
        [signatures_at(c, timing, c.rows_at(game[::stride], t), side[::stride], t) for t in times]
        for c, (game, side) in zip(bases, sides, strict=True)
    ]
    found = np.concatenate(parts, axis=1)
    # A rare feature would have a tiny spread, and a style of its own for one odd game.
    scales = found[-1].std(axis=0, dtype=float) + np.c_[[0.1, 0.05 * (steps[-1] + 1)]]
    # If a feature starts anywhere, as a noisy depth does, its first rise means nothing.
    starts = np.array([len(np.unique(values)) for values in found[0, :, 0].T])
    scales[1, starts > max(_VARIED * found.shape[1], _FEW_STARTS)] = _IGNORED
    games = sum(map(len, bases))
    count = count or int(np.clip(round(_SHARE_OF_GAMES * games), 2, _MAX_BY_DEFAULT))
    points = (found[-1] / scales).reshape(found.shape[1], -1)
    _, style = k_means(points, count, seed, starts=4)
    members = [style == each for each in range(style.max() + 1)]
    centres = np.stack([found[:, own].mean(axis=1, dtype=float) for own in members], axis=1)
    shares = np.mean(members, axis=1)
    # Opponents are classified only at the last of the times.
    kept = slice(-1 if of_opponents else 0, None)
    return Styles(times[kept], scales, centres[kept].copy(), shares)
