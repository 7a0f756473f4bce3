"""Schemathesis makes calls from our own OpenAPI description. None may be a server error."""

import subprocess
import sys

import pytest

# Left to itself it would hardly ever guess a model's name or a handle, and so never get far.
TARGETS = {
    "ghost": ("strokes|paths|portraits|/styles|/identities", None),
    "cards": ("decisions|probabilities|ghosts|choices|decision-identities", "ghosts"),
    "doings": ("episodes|labels|fluents|segments|watches|samples", "watches"),
    "runner": ("tracks|bots|actions|goals", "bots"),
    "commander": ("matches|chances|games|observations|assessments", "games"),
    "nobody": (r"health|status|players|outcomes|\}", "games"),
}


@pytest.mark.parametrize("model", TARGETS)
def test_schemathesis_finds_no_server_error(server, model, tmp_path):
    endings, maker = TARGETS[model]
    owner = "commander" if model == "nobody" else model
    handle = maker and server.http.post(f"/v1/models/{owner}/{maker}", json={}).json()["handle"]
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\n"path.model" = "{owner}"\n"path.handle" = "{handle}"\n'
    )
    options = ["--checks", "not_a_server_error,response_schema_conformance", "--phases", "fuzzing"]
    options += ["--include-path-regex", f"({endings})$", "--max-examples", "25", "--seed", "0"]
    options += ["--suppress-health-check", "all", "--generation-database", "none"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr
    assert "generated" in done.stdout
