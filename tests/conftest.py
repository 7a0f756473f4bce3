import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def need():
    """Skip a test whose data, engine or browser is missing. In CI that is a failure."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("PLAYPRINT_NO_SKIPS") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def real_data(need):
    folder = Path(os.environ.get("PLAYPRINT_DATA", ROOT.parent / "shared" / "data"))
    need(folder.is_dir(), f"no real data in {folder}; set PLAYPRINT_DATA")
    return folder
