"""How far apart two bodies of play are: in where they go, and in how they move."""

import numpy as np

from playprint.bots.evaluation.motion import Motion
from playprint.bots.live.style import PAST_EDGE
from playprint.kernels import Floats, Ints, thread_count

WINDOW_SECONDS = 2.0
_FOLDS = 5
_MIN_WINDOWS = 10  # two for each fold
_MAX_WINDOWS = 3000  # bounds the time of the fit
_BINS = 12  # few enough for a minute of play to fill them


def divergence(first: Ints, second: Ints) -> float:
    """The Jensen-Shannon divergence, in bits, between two samples of categories."""
    from scipy.spatial.distance import jensenshannon

    codes = np.unique(np.r_[first, second], return_inverse=True)[1]
    counts = (
        np.bincount(part, minlength=codes.max() + 1) for part in np.split(codes, [len(first)])
    )
    return float(np.nan_to_num(jensenshannon(*counts, base=2)) ** 2)


def occupancy_divergence(first: Motion, second: Motion, cell: float) -> float:
    def cells(motion: Motion) -> Ints:
        across, up = (
            np.floor(axis / cell).astype(np.int64)
            for axis in (motion.place.real, motion.place.imag)
        )
        return across * 2**32 + up

    return divergence(cells(first), cells(second))


def movement_divergence(first: Motion, second: Motion, everyone: Motion) -> float:
    """The mean divergence in speed, turn rate and strafe angle, in bins set by `everyone`."""

    def measures(motion: Motion) -> tuple[Floats, ...]:
        return motion.speed, np.abs(motion.turn), motion.strafe

    return _mean_divergence(*map(measures, (first, second, everyone)))


def fighting_divergence(first: Motion, second: Motion, everyone: Motion) -> float | None:
    """The same for aim error, firing, turn rate and strafe angle, with an opponent in view."""

    def measures(motion: Motion) -> tuple[Floats, ...]:
        own = motion[motion.in_view]
        return np.abs(own.error), np.nan_to_num(own.firing), np.abs(own.turn), own.strafe

    sides = (first, second, everyone)
    return _mean_divergence(*map(measures, sides)) if all(s.in_view.any() for s in sides) else None


def _mean_divergence(*sides: tuple[Floats, ...]) -> float:
    found = []
    for one, other, whole in zip(*sides, strict=True):
        edges = np.quantile(whole, np.arange(1, _BINS) / _BINS) + PAST_EDGE * whole.std()
        found.append(divergence(np.searchsorted(edges, one), np.searchsorted(edges, other)))
    return float(np.mean(found))


def discriminator_auc(
    first: Motion, second: Motion, tick: float, seed: int, *, fights: bool = False
) -> float | None:
    """How well extra trees tell stretches of one from the other. 0.5 is not at all.

    The folds are runs of consecutive stretches, so that a tree is not tested on the neighbours of
    what it learned. Too little play gives None.
    """
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.metrics import roc_auc_score

    sides = [
        each.windows(max(round(WINDOW_SECONDS / tick), 2), fights=fights)
        for each in (first, second)
    ]
    if min(map(len, sides)) < _MIN_WINDOWS:
        return None
    sides = [side[:: -(-len(side) // _MAX_WINDOWS)] for side in sides]
    rows, labels = np.concatenate(sides), np.repeat([0, 1], list(map(len, sides)))
    folds = np.concatenate([np.arange(len(side)) * _FOLDS // len(side) for side in sides])
    odds = np.empty(len(rows))
    for held in (folds == fold for fold in range(_FOLDS)):
        trees = ExtraTreesClassifier(
            100, min_samples_leaf=2, random_state=seed % 2**32, n_jobs=thread_count()
        )
        trees.fit(rows[~held], labels[~held]).set_params(n_jobs=1)
        odds[held] = trees.predict_proba(rows[held])[:, 1]
    return float(roc_auc_score(labels, odds))
