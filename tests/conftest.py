import math
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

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
    reason = f"no real data in {folder}; set PLAYPRINT_DATA"
    if not folder.is_dir() and os.environ.get("PLAYPRINT_NO_SKIPS") == "but-data":
        pytest.skip(reason)
    need(folder.is_dir(), reason)
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in a scratch folder, and expect an exit code."""
    from playprint.cli.app import app

    monkeypatch.chdir(tmp_path)
    # On a busy machine, lines of progress would get among the messages that tests look at.
    monkeypatch.setattr("playprint.cli.running.QUIET_SECONDS", math.inf)

    def invoke(*arguments, code=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return invoke


# While Playwright runs, its event loop would be in the way of other modules' own.
@pytest.fixture(scope="module")
def browser(need):
    from playwright.sync_api import sync_playwright

    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    need(program, "no Chromium on the PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)
