"""Can samples be told from real strokes, and can players be told from each other?"""

import numpy as np

from playprint.core.library import seed_of
from playprint.kernels import Floats, blocks, thread_count
from playprint.progress import announce
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.fitted import FittedTrajectories

BLOCK = 10  # strokes from which a player is named
FOLDS = 5
TREES = 200
MIN_STROKES = 50  # With fewer, the AUC is mostly noise.
MAX_STROKES = 5000  # bounds the time
_INNER_POINTS = slice(7, 49, 7)


def identification(fitted: FittedTrajectories, test: Strokes) -> dict[str, float] | None:
    """How often a block of ten consecutive test strokes is given to the right player."""
    position = {player: index for index, player in enumerate(fitted.profiles)}
    found = [
        (position[player], [test.items[row].points for row in own[block]])
        for player, own in test.by_player.items()
        for block in blocks(len(own) // BLOCK * BLOCK, BLOCK)
        if player in position
    ]
    if not found or len(position) < 2:
        return None
    best, probability = fitted.identify([points for _, points in found])
    return {
        "accuracy": float(np.mean(best == [truth for truth, _ in found])),
        "mean_probability": float(probability.mean()),
        "chance": 1 / len(position),
        "blocks": len(found),
    }


def sample_auc(fitted: FittedTrajectories, test: Strokes, seed: int) -> float | None:
    """The ROC AUC of extra trees that tell samples from real strokes. 0.5 is indistinguishable."""
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    if len(test) < MIN_STROKES:
        return None
    announce("Telling samples from real strokes")
    rng = np.random.default_rng(seed)
    test = test.take(rng.permutation(len(test))[:MAX_STROKES])
    pairs = zip(map(fitted.method_profile, test.owners), test.items, strict=True)
    samples = np.array(
        [fitted.method.sample(own, stroke.situation, seed_of(rng)) for own, stroke in pairs]
    )
    rows = np.concatenate([_measures(paths, test.lengths) for paths in (test.paths, samples)])
    sampled = np.repeat([False, True], len(test))
    # A stroke and its sample share a fold, since they share a distance.
    folds = PredefinedSplit(np.tile(np.arange(len(test)) % FOLDS, 2))
    classifier = ExtraTreesClassifier(
        TREES, min_samples_leaf=3, random_state=seed, n_jobs=thread_count()
    )
    odds = cross_val_predict(classifier, rows, sampled, cv=folds, method="predict_proba")[:, 1]
    # Threads add up the trees' votes in any order; rounding keeps ties as ties.
    return float(roc_auc_score(sampled, odds.round(9)))


def _measures(paths: Floats, lengths: Floats) -> Floats:
    travelled = np.linalg.norm(np.diff(paths[:, :, 1:], axis=1), axis=2).sum(axis=1)
    inner = paths[:, _INNER_POINTS, 1:].reshape(len(paths), -1)
    return np.column_stack([inner, travelled, paths[:, -1, 0], lengths])
