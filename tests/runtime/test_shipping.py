"""`pack` and `runtime`, and what a game does with what they write."""

import re
import shutil
import subprocess
from pathlib import Path

import playthings
import pytest
from recordings import CASES

import playprint as pp
from benchmarks.recorded_calls import first_profile, loaded, saved
from playprint.core.building import RUNTIME
from playprint.core.library import ffi, lib
from playprint.core.packs import open_pack

EXAMPLE = RUNTIME.parent / "examples" / "c"


@pytest.fixture(scope="module")
def ghost():
    return pp.TrajectoryModel().fit(playthings.arcs({"ann-x": 0.2, "bob-x": -0.2}, each=12))


def test_a_pack_names_only_the_players_asked_for_and_says_what_it_holds(run, ghost):
    ghost.save("m.playprint")
    printed = run("pack", "m.playprint", "--player", "ann-x", "--out", "g.pack").stdout
    data = Path("g.pack").read_bytes()
    assert (b"ann-x" in data, b"bob-x" in data) == (True, False)
    model = open_pack(data)
    assert ffi.string(lib.pp_model_notice(model)).decode() in printed
    assert lib.pp_model_kind(model) == lib.PP_TRAJECTORIES


def test_pack_says_what_the_game_must_pass(run, ghost, recording):
    ghost.save("m.playprint")
    assert "must pass" not in run("pack", "m.playprint", "--out", "g.pack").stdout
    recording("arcs").model.save("m.playprint")
    printed = run("pack", "m.playprint", "--out", "g.pack").stdout
    assert re.search(r"must pass:\s+features, as context +wind\s+objects, .* coin, rock", printed)
    assert "--ignore" in printed


def test_the_notice_counts_the_strokes_that_are_held_under_a_name(tmp_path):
    model = pp.TrajectoryModel().fit(playthings.arcs({"ann": 0.2}, each=12))
    assert "latest strokes, 12 in all" in (notice := model.pack(tmp_path / "p", players="ann"))
    assert "earlier" not in notice
    model.update(playthings.arcs({"ann": 0.2}, each=250))
    assert re.search("256 in all.* 6 earlier strokes", model.pack(tmp_path / "p", players="ann"))


@pytest.mark.parametrize("case", CASES)
def test_no_pack_names_anybody_else(recording, case):
    own = recording(case)
    others = set(getattr(own.model, "players", ())) - {own.player}
    assert own.names(lib.PP_PLAYERS) == ([own.player] if own.player else [])
    assert not [name for name in others if len(name) > 3 and name.encode() in own.pack.read_bytes()]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("pack", "m.playprint", "--player", "Ann", "--out", "g.pack"), "there is no player Ann"),
        (("pack", "m.playprint", "--player", "ann-x,bob-x", "--out", "g.pack"), "repeat the flag"),
        (("pack", "paper.playprint", "--out", "g.pack"), "only the method auto"),
        (("pack", "m.playprint", "--out", "paper.playprint"), "is a model, and would be lost"),
        (("runtime", "--target", "amiga", "--out", "r"), "choose one of source, wasm"),
        (("runtime", "--out", "."), "is another project's"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(run, ghost, arguments, message):
    ghost.save("m.playprint")
    pp.TrajectoryModel(method="clusters").fit(playthings.arcs(each=3)).save("paper.playprint")
    Path("CMakeLists.txt").write_text("project(game)")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(*arguments, code=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-16], "cut short"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "checksum"),
        (lambda data: data[:16] + b"\x63" + data[17:], "upgrade the runtime"),
        (lambda data: b"", "not a playprint pack"),
        (lambda data: saved(first_profile(open_pack(data))), "not a playprint pack"),
    ],
)
def test_a_spoiled_pack_is_refused_with_its_cause(packs, spoil, message):
    with pytest.raises(pp.InputError, match=message):
        open_pack(spoil(packs["trajectories"].read_bytes()))


def test_a_saved_profile_loads_with_any_pack_of_its_fit_and_no_other(ghost, packs, tmp_path):
    ghost.pack(tmp_path / "nobody.pack")
    ghost.pack(tmp_path / "ann.pack", players="ann-x")
    first, second = (open_pack((tmp_path / f"{n}.pack").read_bytes()) for n in ("nobody", "ann"))
    kept = saved(first_profile(first))
    assert saved(loaded(second, kept)) == kept
    with pytest.raises(pp.InputError, match="another fitted model"):
        loaded(open_pack(packs["trajectories"].read_bytes()), kept)


def test_the_core_has_the_packages_version_and_the_published_generator():
    """The numbers are SplitMix64's first from the seed 1234567."""
    random = ffi.new("pp_random *", [1234567])
    assert [lib.pp_random_bits(random) for _ in "ab"] == [6457827717110365317, 3203168211198807973]
    assert ffi.string(lib.pp_version()).decode() == pp.__version__


def test_a_built_library_shows_the_headers_functions_and_no_others(native_runtime, need):
    need(
        shutil.which("nm") and (native_runtime / "libplayprint.so").exists(), "no nm, or not Linux"
    )
    listed = subprocess.check_output(["nm", "-D", native_runtime / "libplayprint.so"], text=True)
    header = (native_runtime / "playprint.h").read_text(encoding="utf-8")
    declared = re.findall(r"^PP_API [^(]*\b(pp_\w+)\(", header, re.MULTILINE)
    assert set(re.findall(r" [TDB] (pp_\w+)", listed)) == set(declared)


def test_the_example_is_built_by_cmake_from_the_written_source_and_arrives(run, recording, need):
    need(shutil.which("cmake") and shutil.which("cc"), "no CMake, or no C compiler")
    run("runtime", "--target", "source", "--out", "playprint")
    for step in (
        [EXAMPLE, "-B", "build", f"-DPLAYPRINT={Path('playprint').resolve()}"],
        ["--build", "build"],
    ):
        subprocess.run(["cmake", *step], check=True, capture_output=True)
    assert "Arrived" in subprocess.check_output(["build/bot", recording("runner").pack], text=True)


def test_a_windows_library_comes_with_an_import_library_of_its_name(run):
    run("runtime", "--target", "windows-x64", "--out", "r")
    assert [each.name for each in Path("r").glob("*.lib")] == ["playprint.lib"]
    assert b"playprint.dll" in Path("r/playprint.lib").read_bytes()


def test_a_macos_library_is_found_where_the_game_keeps_it(run):
    run("runtime", "--target", "macos-arm64", "--out", "r")
    paths = re.findall(rb"[\w@/]*/libplayprint\.dylib", Path("r/libplayprint.dylib").read_bytes())
    assert paths == [b"@rpath/libplayprint.dylib"]
