import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from playprint.server import limits

ROOT = Path(__file__).parents[2]
CLIENTS = ROOT / "clients"


def test_users_get_the_javascript_that_the_game_runs():
    source = ROOT / "src/playprint/server/play/static/playprint.js"
    copy = CLIENTS / "javascript/playprint.js"
    assert copy.read_bytes() == source.read_bytes(), f"copy {source} to {copy}"


def test_the_godot_4_add_on_parses_and_passes_the_linter(tmp_path):
    command = [sys.executable, "-m", "gdtoolkit.linter", CLIENTS / "godot4"]
    # gdtoolkit keeps its grammar under the home folder.
    subprocess.run(command, env=os.environ | {"HOME": str(tmp_path)}, check=True)


@pytest.mark.parametrize("script", ["client.gd", "stroke.gd", "time_units.gd"])
def test_both_godot_add_ons_offer_the_same(script):
    def members(version):
        text = (CLIENTS / version / "addons/playprint" / script).read_text(encoding="utf-8")
        return re.findall(r"^(?:static func|func|signal|var|const) .*", text, re.MULTILINE)

    assert members("godot3") == members("godot4")


def test_every_client_knows_the_largest_message():
    sources = [path for path in CLIENTS.rglob("*") if path.suffix in (".js", ".cs", ".gd")]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    stated = re.findall(r"(?:MESSAGE_BYTES|MessageBytes) = ([\d_]+)", text)
    assert list(map(int, stated)) == [limits.BODY_BYTES] * 4
