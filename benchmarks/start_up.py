"""What a command costs before it does any work, and the demo, beside the last release."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.release import environments

HELP = ("-m", "playprint", "--help")


def figures() -> Iterator[Figure]:
    then, now = environments()
    imports = _python(now, "-X", "importtime", *HELP)[1]
    modules = {line.split("|")[-1].strip() for line in imports.splitlines()}
    heavy = len(modules & {"numba", "sklearn"})
    yield Figure("--help: imports of Numba or scikit-learn", heavy, at_most=0)
    before, after = (min(_python(each, *HELP)[0] for _ in range(5)) for each in (then, now))
    yield Figure("--help", after, "s", beside=f"the release, {before:.2f} s")

    with tempfile.TemporaryDirectory() as scratch:
        for run, most in (("first", None), ("second", 0)):
            (before, _), (after, compiled) = (
                _demo(each, Path(scratch, name)) for name, each in (("then", then), ("now", now))
            )
            beside = f"{after:.0f} s for five jobs, against {before:.0f} s for four"
            name = f"demo, {run} run"
            yield Figure(f"{name}: time over the release's", after / before, "x", 1, None, beside)
            yield Figure(f"{name}: kernels compiled", compiled, at_most=most)


def _demo(environment: dict[str, str], folder: Path) -> tuple[float, int]:
    """The seconds, and the kernels that were compiled."""
    cache = folder / "cache"
    before = set(cache.rglob("*.nbc"))
    demo = ("-m", "playprint", "demo", "--out", str(folder / "demo"))
    seconds, _ = _python(environment | {"NUMBA_CACHE_DIR": str(cache)}, *demo)
    return seconds, len(set(cache.rglob("*.nbc")) - before)


def _python(environment: dict[str, str], *arguments: str) -> tuple[float, str]:
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stderr
