import shutil

import numpy as np
import pytest

from playprint.server.play.base_model import base_model


@pytest.fixture(scope="session")
def base_file(tmp_path_factory):
    return base_model(tmp_path_factory.mktemp("base"))


@pytest.fixture
def data(base_file, tmp_path):
    """A data folder after the first start."""
    (folder := tmp_path / "data").mkdir()
    shutil.copy(base_file, folder)
    return folder


class Arcs:
    """A bow is a share of the way. Above 0 it is to the right, on a screen whose y points down."""

    LEFT, RIGHT = -0.25, 0.25

    @staticmethod
    def between(start, goal, bow, count=24):
        along = np.linspace(0, 1, count)
        return start + (goal - start) * (along + 1j * bow * np.sin(np.pi * along))

    @staticmethod
    def bow(path):
        places = np.array(path) @ [1, 1j]
        sides = ((places - places[0]) / (places[-1] - places[0])).imag
        return sides[np.abs(sides).argmax()]


@pytest.fixture(scope="session")
def arcs():
    return Arcs
