"""Where the real data is. It is not part of the project; docs/benchmarks.md names its sources."""

import os
import sys
from pathlib import Path


def folder(job: str) -> Path:
    root = Path(os.environ.get("PLAYPRINT_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not (root / job).is_dir():
        sys.exit(f"no real data in {root / job}; set PLAYPRINT_DATA")
    return root / job
