"""Compiling C# programs against the binding, with Mono and with .NET."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
PACKAGE = "com.playprint.runtime"
TOOLCHAINS = ("mono", "dotnet")
# The binding promises C# 7, and no warnings.
FLAGS = ("-nologo", "-langversion:7", "-unsafe", "-optimize", "-warnaserror")
# The compiler would take longer to read all 160 of .NET's reference assemblies than to compile.
ASSEMBLIES = (
    "Collections",
    "Console",
    "Linq",
    "Runtime",
    "Runtime.InteropServices",
    "Runtime.Loader",
    "Text.Encoding.Extensions",
    "Threading",
    "Threading.Thread",
)
SETTINGS = {
    "System.Globalization.Invariant": True,  # So that no ICU is needed.
    # A collection in the background adds to a thread's count of bytes, though it allocates none.
    "System.GC.Concurrent": False,
}


@dataclass(frozen=True)
class Toolchain:
    """How to compile and to run. Only .NET has a `framework`: its version."""

    compiler: list[str]
    host: str
    framework: str | None = None

    def compile(self, out: Path, sources, *flags: str) -> None:
        command = [*self.compiler, *FLAGS, *flags, f"-out:{out}", *map(str, sources)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    def program(self, out: Path, sources, *flags: str) -> list[str]:
        """Compile a program, and give the command that runs it."""
        self.compile(out, sources, *flags)
        if self.framework:
            options = {
                "framework": {"name": "Microsoft.NETCore.App", "version": self.framework},
                "configProperties": SETTINGS,
            }
            config = out.with_suffix(".runtimeconfig.json")
            config.write_text(json.dumps({"runtimeOptions": options}), encoding="utf-8")
        return [self.host, str(out)]


def toolchain(name: str, need) -> Toolchain:
    if name == "mono":
        need(shutil.which("mcs") and shutil.which("mono"), "no Mono on the PATH")
        return Toolchain(["mcs"], "mono")
    host = shutil.which("dotnet")
    need(host, "no dotnet on the PATH")
    # `dotnet build` takes several times as long as the compiler alone, and may want NuGet.
    listed = subprocess.check_output([host, "--list-sdks"], text=True)
    sdks = re.findall(r"^(\S+) \[(.+)\]$", listed, re.MULTILINE)
    need(sdks, "dotnet has no SDK")
    version, folder = sdks[-1]
    framework = ".".join(version.split(".")[:2])
    packs = Path(folder).parent / "packs" / "Microsoft.NETCore.App.Ref"
    references = max(packs.glob(f"*/ref/net{framework}"))
    compiler = [host, str(Path(folder, version, "Roslyn", "bincore", "csc.dll")), "-define:NET"]
    compiler += [f"-r:{references / f'System.{each}.dll'}" for each in ASSEMBLIES]
    return Toolchain(compiler, host, f"{framework}.0")


def binding_sources(native_runtime: Path) -> list[Path]:
    return sorted((native_runtime / PACKAGE / "Runtime").rglob("*.cs"))


def copy_library(native_runtime: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (library,) = (native_runtime / PACKAGE / "Plugins").glob("*/*")
    shutil.copyfile(library, folder / library.name)


def build_binding(tools: Toolchain, native_runtime: Path, folder: Path) -> list[str]:
    """Ready a folder for programs, and give the compiler's arguments that add the binding to one.

    Under Mono it is an assembly, so programs see its public API alone. Each run of .NET's compiler
    takes seconds, so there it is compiled with the program, as the package's .props has it.
    """
    copy_library(native_runtime, folder)
    if tools.framework:
        return list(map(str, binding_sources(native_runtime)))
    out = folder / "Playprint.Runtime.dll"
    documented = f"-doc:{out.with_suffix('.xml')}"  # A public name without a comment is an error.
    tools.compile(out, binding_sources(native_runtime), "-target:library", documented)
    return [f"-r:{out}"]


def replayers(native_runtime: Path, folder: Path, need) -> dict[str, list[str]]:
    """The command of the replayer under each toolchain. It takes a pack and a file of calls."""
    commands = {}
    for name in TOOLCHAINS:
        tools = toolchain(name, need)
        binding = build_binding(tools, native_runtime, folder / name)
        commands[name] = tools.program(folder / name / "Replay.exe", [HERE / "Replay.cs"], *binding)
    return commands
