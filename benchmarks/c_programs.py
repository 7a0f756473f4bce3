"""Building the programs in runtime/tests against the core."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from playprint.core.building import FLAGS, INCLUDES, RUNTIME, sources

_TESTS = RUNTIME / "tests"


def build(
    compiler: Sequence[str], folder: Path, programs: Sequence[str], *flags: str
) -> list[Path]:
    """`flags` come after the core's own, and so overrule them."""
    command = [*compiler, *FLAGS, *INCLUDES, *flags]
    objects = []
    for source in [*sources(), _TESTS / "replayer.c", _TESTS / "host.c"]:
        objects.append(folder / f"{source.parent.name}-{source.stem}.o")
        subprocess.run([*command, "-c", source, "-o", objects[-1]], check=True)
    for name in programs:
        linked = [_TESTS / f"{name}.c", *objects, "-lm", "-o", folder / name]
        subprocess.run([*command, *linked], check=True)
    return [folder / name for name in programs]
