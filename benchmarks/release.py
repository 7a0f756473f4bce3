"""The source of the latest release, as a peer to run beside today's.

`python -m benchmarks.release NAME` prints a benchmark's figures as JSON, for `beside_the_release`.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.figures import Figure

RELEASE, ROOT = "187b328", Path(__file__).parents[1]


@cache
def _unpacked() -> tempfile.TemporaryDirectory:
    """Once for all benchmarks, so that the release compiles its kernels once."""
    folder = tempfile.TemporaryDirectory()
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder.name], input=archive, check=True)
    return folder


def environments() -> tuple[dict[str, str], dict[str, str]]:
    """In which Python imports the release, and in which today's code."""
    roots = (Path(_unpacked().name), ROOT)
    then, now = (os.environ | {"PYTHONPATH": str(each / "src")} for each in roots)
    return then, now


def beside_the_release(name: str, figures: Iterable[Figure]) -> Iterator[Figure]:
    """A benchmark's figures, each with what the same benchmark measures of the release."""
    command = [sys.executable, "-m", "benchmarks.release", name]
    printed = subprocess.check_output(command, env=environments()[0], cwd=ROOT)
    released = {row[0]: Figure(*row) for row in json.loads(printed.splitlines()[-1])}
    for figure in figures:
        then = released[figure.name]
        peer = f"{figure.value / then.value:.2f} of the release's {then.value:.4g} {then.unit}"
        peer += f" ({then.beside})" if then.beside else ""
        yield replace(figure, beside="; ".join(filter(None, [figure.beside, peer])))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    found = importlib.import_module(f"benchmarks.{sys.argv[1]}").figures()
    print(json.dumps([list(vars(each).values()) for each in found], default=float))
