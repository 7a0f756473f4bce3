import shutil

import pytest
from live_server import Server

from playprint.server.play.study.procedure import Study


@pytest.fixture(scope="session")
def first_start(base_file, tmp_path_factory):
    """A data folder with the study's materials, and no answers."""
    shutil.copy(base_file, folder := tmp_path_factory.mktemp("study"))
    Study(folder, seed=0)
    return folder


@pytest.fixture(scope="module")
def server(first_start, tmp_path_factory):
    data = shutil.copytree(first_start, tmp_path_factory.mktemp("served") / "data")
    with Server("play", "--study", "--no-browser", "--seed", 0, "--data", data) as running:
        running.data = data
        yield running
