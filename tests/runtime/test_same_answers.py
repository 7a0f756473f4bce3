"""Calls that were recorded in Python, made again from C, C# and WebAssembly; and then spoiled."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from recordings import CASES
from runtime.csharp_builds import replayers

from benchmarks.c_programs import build

STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wvla", "-Werror")
SANITIZED = ("-O1", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all")
FUZZ_ROUNDS = 120

each_case = pytest.mark.parametrize("case", CASES)


@pytest.fixture(scope="module")
def programs(tmp_path_factory, need):
    need(shutil.which("gcc"), "no gcc on the PATH")
    return build(["gcc"], tmp_path_factory.mktemp("c"), ["replay", "fuzz"], *STRICT, *SANITIZED)


@pytest.fixture(scope="module")
def csharp(native_runtime, tmp_path_factory, need):
    return replayers(native_runtime, tmp_path_factory.mktemp("csharp"), need)


def output(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{done.stdout[-200:]}\n{done.stderr}"
    return done.stdout


def assert_same(command, own):
    lines = output(*command, own.pack, own.write()).splitlines()
    for call, line, expected in zip(own.lines, lines, own.answers, strict=True):
        found = np.array(line.split(), dtype=float)
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5, err_msg=call[:60])


@each_case
def test_c_gives_pythons_answers_with_no_allocation_in_a_live_call(programs, recording, case):
    assert_same(programs[:1], recording(case))


@each_case
@pytest.mark.parametrize("engine", ["mono", "dotnet"])
def test_csharp_gives_pythons_answers(csharp, recording, case, engine):
    assert_same(csharp[engine], recording(case))


@each_case
def test_webassembly_gives_pythons_answers(wasm_runtime, recording, need, case):
    need(shutil.which("node"), "no Node on the PATH")
    assert_same(["node", Path(__file__).with_name("replay.mjs"), wasm_runtime], recording(case))


@each_case
def test_spoiled_packs_profiles_and_calls_give_errors_and_no_crash(programs, recording, case):
    own = recording(case)
    printed = output(programs[1], own.pack, own.write(), FUZZ_ROUNDS)
    assert printed.splitlines()[-1] == f"round {FUZZ_ROUNDS - 1}"
