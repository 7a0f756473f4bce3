"""What a command costs before it does any work."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure


def figures() -> Iterator[Figure]:
    _, imports = _python("-X", "importtime", "-m", "playprint", "--help")
    modules = {line.split("|")[-1].strip() for line in imports.splitlines()}
    seconds, peer = _python("-m", "playprint", "--help")[0], _python("-c", "import sklearn")[0]
    beside = f"{seconds:.2f} s; importing scikit-learn takes {peer:.2f} s"
    heavy = len(modules & {"numba", "sklearn"})
    yield Figure("--help: imports of Numba or scikit-learn", heavy, at_most=0, beside=beside)

    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        for run, most in (("first", None), ("second", 0)):
            before = set(cache.rglob("*.nbc"))
            demo = ("-m", "playprint", "demo", "--out", scratch)
            seconds, _ = _python(*demo, NUMBA_CACHE_DIR=str(cache))
            compiled = len(set(cache.rglob("*.nbc")) - before)
            name = f"demo, {run} run: kernels compiled"
            yield Figure(name, compiled, at_most=most, beside=f"{seconds:.0f} s in all")


def _python(*arguments: str, **variables: str) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=True,
    )
    return time.perf_counter() - start, done.stderr
