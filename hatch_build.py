"""Builds the C core into a wheel. PLAYPRINT_TARGET names another platform than this one."""

import os
import runpy
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CoreHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        has_compiler = os.environ.get("CC") and not os.environ.get("PLAYPRINT_TARGET")
        return [] if has_compiler else ["ziglang>=0.15"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        building = runpy.run_path(str(Path(self.root, "src", "playprint", "core", "building.py")))
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            building["build_for_python"](building["BUILT"])
            return
        target = os.environ.get("PLAYPRINT_TARGET")
        for path in building["build_for_python"](Path(self._scratch.name), target):
            build_data["force_include"][str(path)] = f"playprint/core/_built/{path.name}"
        # What a game needs, for `playprint runtime` to hand out.
        for part in ("include", "src", "bindings", "CMakeLists.txt"):
            build_data["force_include"][f"runtime/{part}"] = f"playprint/core/runtime/{part}"
        own = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        platform = building["TARGETS"][target].wheel if target else own
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
