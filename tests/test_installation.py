"""What a user's machine needs to have, and to allow."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import playthings
import pytest
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags
from packaging.utils import parse_wheel_filename

import playprint as pp

ROOT = Path(__file__).parent.parent


def test_it_runs_where_nothing_can_be_cached(tmp_path):
    """A file in the place of each folder stops even root from writing there."""
    package = tmp_path / "site" / "playprint"
    shutil.copytree(Path(pp.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    playthings.arcs(each=3).write_csv(tmp_path / "strokes.csv")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "NUMBA_", "MPL"))}
    fit = ["trajectories", "fit", "strokes.csv", "--method", "clusters", "--out", "m.playprint"]
    for command in (fit, ["report", "m.playprint", "--out", "m.html"]):
        subprocess.run(
            [sys.executable, "-m", "playprint", *command],
            cwd=tmp_path,
            env=kept | {"HOME": str(home), "PYTHONPATH": str(package.parent)},
            check=True,
        )
    assert "<svg" in (tmp_path / "m.html").read_text(encoding="utf-8")


def locked(roots):
    """The tags of the wheels of all that these need. A package with none is pure Python."""
    packages = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]
    (own,) = (each for each in packages if each["name"] == "playprint")
    names, tags = [each["name"] for each in roots(own)], {"playprint": None}
    for name in names:
        if name not in tags:
            versions = [each for each in packages if each["name"] == name]
            wheels = [
                wheel["url"].rpartition("/")[2] for v in versions for wheel in v.get("wheels", ())
            ]
            tags[name] = {tag for wheel in wheels for tag in parse_wheel_filename(wheel)[3]}
            names += [each["name"] for v in versions for each in v.get("dependencies", ())]
    return {name: own for name, own in tags.items() if own}


def for_the_demo(own):
    return own["dependencies"]


def for_the_tests(own):
    groups = [*own["optional-dependencies"].values(), *own["dev-dependencies"].values()]
    return [*own["dependencies"], *(each for group in groups for each in group)]


@pytest.mark.parametrize(
    ("file", "pattern", "roots"),
    [
        ("Makefile", r"LOCKED_PYTHONS := (.*)", for_the_demo),
        ("pyproject.toml", r'dev = \{ requires-python = "(.*)"', for_the_tests),
    ],
)
def test_the_lock_has_wheels_for_every_python_that_make_may_pick(file, pattern, roots):
    allowed = SpecifierSet(re.search(pattern, (ROOT / file).read_text(encoding="utf-8"))[1])
    minors = [minor for minor in range(8, 40) if f"3.{minor}" in allowed]
    linux = [f"manylinux_2_{glibc}_x86_64" for glibc in range(5, 37)]
    linux += ["manylinux1_x86_64", "manylinux2014_x86_64"]
    assert minors[0] == 11
    packages = locked(roots)
    for minor in minors:
        usable = {
            *cpython_tags((3, minor), [f"cp3{minor}"], linux),
            *compatible_tags((3, minor), None, linux),
        }
        assert [name for name, tags in packages.items() if not tags & usable] == [], minor
