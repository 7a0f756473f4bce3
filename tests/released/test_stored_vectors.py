"""Vectors need nothing that an older file lacks."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from model_cases import CASES

import playprint as pp

FILES = sorted(Path(__file__).parent.glob("format_*/*.playprint"))


@pytest.mark.parametrize("path", FILES, ids=lambda p: f"{p.parent.name}-{p.stem}")
def test_a_stored_model_gives_vectors(path):
    (case,) = (each for each in CASES if each.name == path.stem)
    for vectors in case.vectors(pp.load(path)):
        points = vectors.select(pl.col(pl.Float64)).to_numpy()
        assert np.isfinite(points).all()
        assert points.std(axis=0).any()
