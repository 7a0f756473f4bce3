"""Packs and saved profiles of every version must open, whole, in every later release.

Run this file to write those of the current versions. It never replaces a file.
"""

from pathlib import Path

import pytest

from benchmarks.recorded_calls import first_profile, loaded, saved
from playprint.core.library import ffi, lib
from playprint.core.packs import open_pack

HERE = Path(__file__).parent
PACKS = sorted(HERE.glob("pack_*/*.pack"))


def opened(path):
    return open_pack(path.read_bytes())


def test_there_is_a_pack_of_each_job_in_this_version():
    packs = (HERE / f"pack_{lib.PP_PACK_VERSION}").glob("*.pack")
    assert {lib.pp_model_kind(opened(path)) for path in packs} == set(range(5))


@pytest.mark.parametrize("path", PACKS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_pack_opens_and_its_saved_profile_loads_whole(path):
    model = opened(path)
    assert ffi.string(lib.pp_model_notice(model))
    if (file := path.with_suffix(".profile")).exists():
        assert saved(loaded(model, file.read_bytes())) == saved(first_profile(model))


if __name__ == "__main__":
    import playprint as pp

    for file in HERE.glob("format_2/*-auto*.playprint"):
        if not (path := HERE / f"pack_{lib.PP_PACK_VERSION}" / f"{file.stem}.pack").exists():
            model = pp.load(file)
            has_profiles = model.kind in ("trajectories", "decisions", "strategy")
            model.pack(
                path, players=getattr(model, "players", [])[:1] if model.kind != "strategy" else []
            )
            if has_profiles:
                path.with_suffix(".profile").write_bytes(saved(first_profile(opened(path))))
