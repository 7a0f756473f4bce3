"""The play command: Space Navigator in the browser."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

# The browser keeps the player's name for each port apart, so the default never changes.
PORT = 8642


def play(
    *,
    data: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The folder of the model and the strokes.",
            show_default="playprint, in your data folder",
        ),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = PORT,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    seed: Annotated[
        int | None, Option(min=0, help="Meet the same ships, bonuses and zones in every game.")
    ] = None,
    study: Annotated[
        bool, Option("--study", help="Run the paper's study of which paths look alike.")
    ] = False,
) -> None:
    """Play Space Navigator in the browser, with a ghost that learns how you draw.

    \b
    Example:
      playprint play
    """
    import threading
    import webbrowser

    from playprint.server.play.hosting import host

    folder = data or default_folder()

    def ready(address: str) -> None:
        print(f"Space Navigator is at {address}")
        if study:
            address += "/study/"
            print(f"The study is at {address}")
        kept = "strokes and answers" if study else "strokes"
        print(f"Your {kept} are kept in {folder}. Ctrl-C stops the server.", flush=True)
        if not no_browser:
            # Opening may wait for the browser to close, and the browser waits for the server.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    host(folder, port=port, seed=seed, ready=ready, study=study)


def default_folder() -> Path:
    usual = {"win32": "AppData/Local", "darwin": "Library/Application Support"}
    chosen = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_DATA_HOME")
    home = Path(chosen) if chosen else Path.home() / usual.get(sys.platform, ".local/share")
    return home / "playprint"
