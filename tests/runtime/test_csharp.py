"""The C# binding under Mono and .NET. The checks themselves are in csharp/."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import card_table
import polars as pl
import pytest
from recordings import JOBS
from runtime.csharp_builds import (
    PACKAGE,
    TOOLCHAINS,
    Toolchain,
    binding_sources,
    build_binding,
    copy_library,
    toolchain,
)

import playprint as pp

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(__file__).parent / "csharp"
SOURCES = sorted(PROGRAMS.glob("*.cs"))
CHECKS = [
    name
    for source in SOURCES
    for name in re.findall(r"public static void (\w+)\(\)", source.read_text(encoding="utf-8"))
]
GUIDE = (ROOT / "docs" / "shipping-csharp.md").read_text(encoding="utf-8")
EXAMPLE, *SNIPPETS = re.findall(r"^```csharp\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)
ENVIRONMENT = {
    "MALLOC_PERTURB_": "165",  # glibc overwrites what is freed, so a later use of it shows.
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_NOLOGO": "1",
}


class Build(NamedTuple):
    tools: Toolchain
    folder: Path
    binding: list[str]


def output(*command, cwd=None):
    environment = os.environ | ENVIRONMENT
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def build(name, native_runtime, factory, need):
    tools, folder = toolchain(name, need), factory.mktemp(name)
    return Build(tools, folder, build_binding(tools, native_runtime, folder))


@pytest.fixture(scope="module")
def mono(native_runtime, tmp_path_factory, need):
    return build("mono", native_runtime, tmp_path_factory, need)


@pytest.fixture(scope="module")
def dotnet(native_runtime, tmp_path_factory, need):
    return build("dotnet", native_runtime, tmp_path_factory, need)


@pytest.fixture(scope="module")
def unicode_pack(tmp_path_factory):
    hands = card_table.hands(20).drop("legal")
    hands = hands.with_columns(
        pl.col("player").replace("bold", "Zoë"),
        pl.col("action").replace("raise", "🔥"),
        pl.col("hand").replace("weak", "弱"),
    )
    path = tmp_path_factory.mktemp("unicode") / "cards.pack"
    pp.DecisionModel().fit(hands.rename({"hand": "手札"})).pack(path, players=["Zoë"])
    return path


@pytest.fixture(scope="module", params=TOOLCHAINS)
def outcomes(request, packs, unicode_pack):
    tools, folder, binding = request.getfixturevalue(request.param)
    command = tools.program(folder / "Checks.exe", SOURCES, *binding)
    named = [*(f"{job}={packs[job]}" for job in JOBS), f"unicode={unicode_pack}"]
    return dict(line.split(" ", 1) for line in output(*command, *named).splitlines())


@pytest.mark.parametrize("check", CHECKS)
def test_the_binding_behaves(outcomes, check):
    assert outcomes[check] == "ok"


def assert_the_example_learns(command, pack, folder):
    """It draws a bow that is 80 high. Its second run goes on from the profile of its first."""
    shutil.copyfile(pack, folder / "ghost.pack")
    first, second = (re.findall(r"-?\d+", output(*command, cwd=folder)) for _ in range(2))
    assert abs(int(first[1]) - 80) < abs(int(first[0]) - 80)
    assert second[0] == first[1]


@pytest.fixture(scope="module")
def example(mono):
    source = written(mono.folder / "Program.cs", EXAMPLE)
    return mono.tools.program(mono.folder / "Example.exe", [source], *mono.binding)


def test_the_guides_example_runs_under_mono(example, packs, tmp_path):
    assert_the_example_learns(example, packs["trajectories"], tmp_path)


def test_the_guides_project_gets_the_sources_and_the_library_and_runs(
    native_runtime, packs, need, tmp_path
):
    """MSBuild only says what it would compile and copy: a whole build takes four times as long."""
    tools = toolchain("dotnet", need)
    shutil.copytree(native_runtime / PACKAGE, tmp_path / PACKAGE)
    written(tmp_path / "Game.csproj", re.search(r"```xml\n(.*?)```", GUIDE, re.DOTALL)[1])
    written(tmp_path / "Program.cs", EXAMPLE)
    asked = ("-getItem:Compile,None", "-getProperty:AllowUnsafeBlocks")
    project = json.loads(output(tools.host, "msbuild", *asked, cwd=tmp_path))
    assert project["Properties"]["AllowUnsafeBlocks"] == "true"
    (library,) = (each for each in project["Items"]["None"] if "CopyToOutputDirectory" in each)
    shutil.copyfile(library["FullPath"], tmp_path / library["Link"])
    sources = [each["FullPath"] for each in project["Items"]["Compile"]]
    command = tools.program(tmp_path / "Game.exe", sources)
    assert_the_example_learns(command, packs["trajectories"], tmp_path)


def test_the_guides_other_examples_compile_beside_the_servers_client(mono, tmp_path):
    given = "byte[] pack, double t, double x, double y, double yaw, double[] sample"
    methods = [f"void Example{at}({given}) {{\n{code}}}" for at, code in enumerate(SNIPPETS)]
    uses = "using System; using Playprint; using Playprint.Runtime;"
    source = written(tmp_path / "Examples.cs", f"{uses} class Examples {{ {''.join(methods)} }}")
    client = ROOT / "clients" / "csharp" / "Playprint.cs"
    flags = (*mono.binding, "-target:library", "-nowarn:219")  # Answers that are only named.
    mono.tools.compile(tmp_path / "Examples.dll", [source, client], *flags)


def test_the_unity_sample_compiles_and_ios_links_the_runtime_statically(
    mono, native_runtime, tmp_path
):
    package = native_runtime / PACKAGE
    manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
    assert (manifest["name"], manifest["version"]) == (PACKAGE, pp.__version__)
    (sample,) = (package / manifest["samples"][0]["path"]).glob("*.cs")
    sources = [*binding_sources(native_runtime), sample, PROGRAMS / "engines" / "Unity.cs"]
    out = tmp_path / "Game.dll"
    mono.tools.compile(out, sources, "-target:library", "-define:UNITY_5_3_OR_NEWER;UNITY_IOS")
    assert b"__Internal\0" in out.read_bytes()


def test_the_library_is_found_when_the_game_is_loaded_as_godot_loads_it(
    native_runtime, packs, need, tmp_path
):
    copy_library(native_runtime, tmp_path / "game")
    sources = [*binding_sources(native_runtime), PROGRAMS / "engines" / "Godot.cs"]
    command = toolchain("dotnet", need).program(tmp_path / "Host.exe", sources, "-define:GODOT")
    assert output(*command, tmp_path / "game", packs["trajectories"]).split() == ["300", "40"]


def test_a_missing_library_is_explained(mono, example, packs, tmp_path):
    for name in ("Example.exe", "Playprint.Runtime.dll"):
        shutil.copy(mono.folder / name, tmp_path)
    shutil.copyfile(packs["trajectories"], tmp_path / "ghost.pack")
    done = subprocess.run(["mono", "Example.exe"], capture_output=True, text=True, cwd=tmp_path)
    assert "`playprint runtime --target ...` adds it" in done.stderr


def test_each_import_has_as_many_arguments_as_the_header_says(native_runtime):
    def arities(pattern, paths):
        text = "".join(path.read_text(encoding="utf-8") for path in paths)
        found = re.findall(rf"{pattern} [^(;]*?(pp_\w+)\(([^)]*)\);", text)
        return {(name, arguments.count(",")) for name, arguments in found}

    imported = arities("extern", binding_sources(native_runtime))
    assert imported
    assert imported <= arities("PP_API", (ROOT / "runtime" / "include").rglob("*.h"))
