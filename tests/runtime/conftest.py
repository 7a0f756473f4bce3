"""The runtime as `playprint runtime` writes it, and small packs with calls recorded on them."""

import pytest
from recordings import JOBS, recorded

from playprint.core.building import host
from playprint.core.shipping import write_runtime


@pytest.fixture(scope="session")
def native_runtime(tmp_path_factory, need):
    need(host(), "the runtime has no target for this machine")
    write_runtime(host(), folder := tmp_path_factory.mktemp("native"))
    return folder


@pytest.fixture(scope="session")
def wasm_runtime(tmp_path_factory):
    write_runtime("wasm", folder := tmp_path_factory.mktemp("wasm"))
    return folder


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    """By the name of a case in `recordings`."""
    folder = tmp_path_factory.mktemp("packs")
    return lambda case: recorded(case, folder)


@pytest.fixture(scope="session")
def packs(recording):
    """By job. Each is made when it is first asked for."""

    class Packs(dict):
        def __missing__(self, job):
            return recording(JOBS[job]).pack

    return Packs()
