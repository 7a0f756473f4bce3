"""The runtime as a game takes it: sources or a built library, beside the bindings."""

import shutil
import tempfile
from pathlib import Path

from playprint.arguments import checked_choice
from playprint.core.building import RUNTIME, TARGETS, BuildError, compile_core, zig
from playprint.errors import InputError, PlayprintError
from playprint.extras import import_extra

_BINDINGS = RUNTIME / "bindings"
_UNITY = "com.playprint.runtime"
_SHARED = ("-DPLAYPRINT_EXPORTS", "-fvisibility=hidden", "-g0", "-s")
_WASM = ("-mexec-model=reactor", "-msimd128", "-mbulk-memory", "-Wl,--export-dynamic")
_WASM_HEAP = ("-Wl,--export=malloc", "-Wl,--export=free", "-Wl,-z,stack-size=262144")


def write_runtime(target: str, folder: Path) -> list[Path]:
    """Add the runtime's files to a folder, once all are built. Returns the topmost of them."""
    checked_choice("target", target, ["source", "wasm", *TARGETS])
    if folder.resolve().is_relative_to(RUNTIME):
        raise InputError(f"{folder} is within the runtime's own sources; write elsewhere")
    build = folder / "CMakeLists.txt"
    if target == "source" and build.is_file() and b"project(playprint " not in build.read_bytes():
        raise InputError(f"{build} is another project's, and would be lost; name a new folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            {"source": _source, "wasm": _wasm}.get(target, _library)(target, scratch)
            written = [folder / each.name for each in sorted(scratch.iterdir())]
            for own, path in zip(sorted(scratch.iterdir()), written, strict=True):
                _copy(own, path)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror or error}") from error
    except BuildError as error:
        raise PlayprintError(str(error)) from None
    return written


def _source(target: str, folder: Path) -> None:
    for part in ("include", "src", "bindings", "CMakeLists.txt"):
        _copy(RUNTIME / part, folder / part)


def _wasm(target: str, folder: Path) -> None:
    import_extra("runtime")
    out = folder / "playprint-runtime.wasm"
    compile_core(zig("wasm32-wasi"), out, *_SHARED, *_WASM, *_WASM_HEAP)
    _copy(_BINDINGS / "javascript", folder)


def _library(target: str, folder: Path) -> None:
    import_extra("runtime")
    triple, name, _ = TARGETS[target]
    # Left to itself, the linker takes the name that a game links to from a path of this build.
    naming = {
        "linux": ("-soname", name),
        "macos": ("-install_name", f"@rpath/{name}"),
        "windows": ("--out-implib", folder / "playprint.lib"),
    }[target.partition("-")[0]]
    linking = (each for word in naming for each in ("-Xlinker", word))
    compile_core(zig(triple), folder / name, "-shared", "-fPIC", *_SHARED, *linking)
    _copy(RUNTIME / "include" / "playprint.h", folder / "playprint.h")
    _copy(_BINDINGS / "csharp", folder / _UNITY)
    _copy(folder / name, folder / _UNITY / "Plugins" / target / name)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, target)
