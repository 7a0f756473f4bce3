"""The source of the latest release, as a peer to run beside today's."""

import os
import subprocess
from pathlib import Path

RELEASE, ROOT = "187b328", Path(__file__).parents[1]


def environments(folder: Path) -> tuple[dict[str, str], dict[str, str]]:
    """In which Python imports the release, unpacked into `folder`, and in which today's code."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    then, now = (os.environ | {"PYTHONPATH": str(each / "src")} for each in (folder, ROOT))
    return then, now
