"""Install playprint with no extra into a clean environment outside the checkout, and use it there.

`installed.py UV wheel` builds a wheel and installs that. `installed.py UV git` installs the last
commit from a local git URL. `installed.py UV lowest` installs a wheel beside the lowest versions
that pyproject.toml allows.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WITHOUT_EXTRAS = """
import playprint as pp
from playprint.extras import _EXTRAS, import_extra

assert all(getattr(pp, name) for name in pp.__all__)
for extra in _EXTRAS:
    try:
        import_extra(extra)
    except pp.MissingPartError as error:
        assert "pip install" in str(error)
    else:
        raise AssertionError(f"{extra} was installed unasked")
"""


def main(uv: str, source: str) -> None:
    uv = str(Path(shutil.which(uv) or uv).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")

        def run(*command: object) -> None:
            subprocess.run(list(map(str, command)), cwd=folder, check=True)

        wanted: object = f"git+{ROOT.as_uri()}"
        if source != "git":
            # By way of an sdist, which must then hold all that a build needs.
            run(uv, "build", "--quiet", "--out-dir", folder, ROOT)
            (wanted,) = folder.glob("*.whl")
        run(uv, "venv", "--quiet", "--python", sys.executable, "env")
        install = (uv, "pip", "install", "--quiet", "--python", scripts / "python")
        if source == "lowest":
            run(*install, "--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml")
        run(*install, wanted)
        run(scripts / "python", "-c", WITHOUT_EXTRAS)
        run(scripts / "playprint", "demo", "--out", "demo")
        assert (folder / "demo" / "report.html").read_text(encoding="utf-8").count("<h1") == 5
        run(scripts / "playprint", "pack", "demo/ghost.playprint", "--out", "ghost.pack")
        run(scripts / "playprint", "runtime", "--target", "source", "--out", "runtime")
        assert (folder / "runtime" / "include" / "playprint.h").is_file()
        check_play(scripts / "playprint", folder)
    print(f"playprint works when installed from {source}")


def check_play(playprint: Path, folder: Path) -> None:
    command = [playprint, "play", "--no-browser", "--port", "0", "--data", "profiles"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://[\d.:]+", line) for line in server.stdout)
            address = next(filter(None, found))[0]
            for path, mark in (
                ("/", b"<canvas"),
                ("/playprint.js", b"class"),
                ("/v1/health", b"ok"),
            ):
                with direct.open(address + path, timeout=30) as answer:
                    assert mark in answer.read(), path
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
