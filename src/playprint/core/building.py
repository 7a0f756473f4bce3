"""Compiling the C core. The package's build uses this too, so it imports nothing of playprint."""

import hashlib
import importlib.util
import os
import platform
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_HERE = Path(__file__).resolve().parent
BUILT = _HERE / "_built"
# A wheel has the sources beside this file, and a checkout at its root.
IS_CHECKOUT = (_HERE.parents[2] / "runtime" / "include" / "playprint.h").is_file()
RUNTIME = _HERE.parents[2] / "runtime" if IS_CHECKOUT else _HERE / "runtime"

# Fused multiplications would round differently on each processor.
FLAGS = ("-std=c11", "-O3", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math")
INCLUDES = (f"-I{RUNTIME / 'include'}", f"-I{RUNTIME / 'src'}")
AVX2 = "_avx2"
_FOR_PYTHON = ("-shared", "-fPIC", "-g0", "-fno-semantic-interposition")
_STANDARD_HEADERS = ("stdbool.h", "stddef.h", "stdint.h")  # whose types cffi knows


class Target(NamedTuple):
    """Zig's name for a platform, its name for our library, and its tag on a wheel."""

    triple: str
    library: str
    wheel: str


_SO, _DYLIB, _DLL = "libplayprint.so", "libplayprint.dylib", "playprint.dll"
TARGETS = {
    "linux-x64": Target("x86_64-linux-gnu.2.17", _SO, "manylinux_2_17_x86_64"),
    "linux-arm64": Target("aarch64-linux-gnu.2.17", _SO, "manylinux_2_17_aarch64"),
    "linux-musl-x64": Target("x86_64-linux-musl", _SO, "musllinux_1_2_x86_64"),
    "linux-musl-arm64": Target("aarch64-linux-musl", _SO, "musllinux_1_2_aarch64"),
    "macos-x64": Target("x86_64-macos.11.0", _DYLIB, "macosx_11_0_x86_64"),
    "macos-arm64": Target("aarch64-macos.11.0", _DYLIB, "macosx_11_0_arm64"),
    "windows-x64": Target("x86_64-windows-gnu", _DLL, "win_amd64"),
    "windows-arm64": Target("aarch64-windows-gnu", _DLL, "win_arm64"),
}


class BuildError(Exception):
    """There is no compiler, or it failed."""


def sources() -> list[Path]:
    return sorted((RUNTIME / "src").rglob("*.c"))


def host() -> str | None:
    """This machine, if it is one of `TARGETS`."""
    linux = "linux" if platform.libc_ver()[0] == "glibc" else "linux-musl"
    system = {"linux": linux, "darwin": "macos", "win32": "windows"}.get(sys.platform)
    machines = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}
    name = f"{system}-{machines.get(platform.machine().lower())}"
    return name if name in TARGETS and sys.maxsize > 2**32 else None


def zig(triple: str | None) -> list[str]:
    if not importlib.util.find_spec("ziglang"):
        raise BuildError("there is no compiler; pip install ziglang, or name one in CC")
    return [sys.executable, "-m", "ziglang", "cc", *(["-target", triple] if triple else [])]


def compile_core(compiler: Sequence[str], out: Path, *more: object) -> None:
    """Compile all sources into one file."""
    _run(*compiler, *FLAGS, *INCLUDES, *sources(), *more, "-lm", "-o", out)


def fingerprint() -> str:
    """It changes with any source, and names what is built from them."""
    headers = [*(RUNTIME / "include").rglob("*.h"), *(RUNTIME / "src").rglob("*.h")]
    digest = hashlib.sha256()
    for path in (Path(__file__), *sources(), *sorted(headers)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def build_for_python(folder: Path, target: str | None = None) -> list[Path]:
    """The module that declares the core to cffi, and then libraries with all functions visible.

    On x64 the second library uses AVX2, and gives the same bits. All is for this machine, unless a
    `target` is named. What is there already is not built again.
    """
    name, stem = target or host() or "", f"core_{fingerprint()}"
    variants = {"": (), AVX2: ("-mavx2",)} if name.endswith("x64") else {"": ()}
    module, libraries = folder / f"{stem}.py", [folder / f"{stem}{v}.bin" for v in variants]
    if module.exists():
        return [module, *libraries]
    known = TARGETS.get(name)
    own = [] if target else shlex.split(os.environ.get("CC", ""), posix=os.name != "nt")
    compiler = own or zig(known.triple if known else None)
    folder.mkdir(parents=True, exist_ok=True)
    # Several processes may build at once, so each file appears whole, and the module last.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        built = Path(scratch, known.library if known else _SO)
        for library, flags in zip(libraries, variants.values(), strict=True):
            compile_core(compiler, built, *_FOR_PYTHON, *flags)
            built.replace(library)
        _write_declarations(compiler, Path(scratch), Path(scratch, module.name))
        Path(scratch, module.name).replace(module)
    for stale in set(folder.glob("core_*")) - {module, *libraries}:
        stale.unlink(missing_ok=True)
    return [module, *libraries]


def _write_declarations(compiler: Sequence[str], scratch: Path, module: Path) -> None:
    """Those of every header, but for the headers of inline functions."""
    import cffi

    for name in _STANDARD_HEADERS:
        (scratch / name).touch()
    headers = sorted((RUNTIME / "src").rglob("*.h"))
    declaring = (each for each in headers if "\nstatic inline" not in each.read_text("utf-8"))
    (everything := scratch / "all.c").write_text(
        "".join(
            f'#include "{each.relative_to(RUNTIME / "src").as_posix()}"\n' for each in declaring
        )
    )
    ffi = cffi.FFI()
    ffi.cdef(_run(*compiler, "-std=c11", "-E", "-P", f"-I{scratch}", *INCLUDES, everything))
    ffi.set_source(module.stem, None)
    ffi.compile(tmpdir=str(scratch), verbose=False)


def _run(*command: object) -> str:
    try:
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    except OSError as error:
        raise BuildError(f"the compiler {command[0]} cannot be run: {error}") from error
    if done.returncode:
        raise BuildError(f"the C core does not compile:\n{done.stderr}")
    return done.stdout
