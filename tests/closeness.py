"""Measures of whether vectors of one kind lie together."""

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

import playprint as pp


def points_of(vectors):
    return vectors.select(pl.col(pl.Float64)).to_numpy()


def lengths(vectors):
    """By player."""
    return dict(zip(vectors["player"], np.linalg.norm(points_of(vectors), axis=1), strict=True))


def agreement(vectors, kinds):
    """The adjusted Rand index of Ward's clusters with the true kinds: 1 if they are the same."""
    kinds = list(kinds)
    return adjusted_rand_score(kinds, pp.clustering.ward(points_of(vectors), len(set(kinds))))


def nearest_players(players, vectors):
    distances = np.linalg.norm(points_of(vectors)[:, None] - points_of(players), axis=2)
    return players["player"].gather(distances.argmin(axis=1)).to_list()
