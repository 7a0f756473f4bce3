"""Serving the game: its model, its calls and its page."""

import mimetypes
from collections.abc import Callable
from pathlib import Path

from playprint.server import running
from playprint.server.play.base_model import base_model
from playprint.server.play.calls import game_calls
from playprint.server.play.study.calls import study_calls
from playprint.server.play.study.procedure import Study

STATIC = Path(__file__).parent / "static"


def host(
    data: Path, *, port: int, seed: int | None, ready: Callable[[str], None], study: bool = False
) -> None:
    """Serve until interrupted. `ready` is told the game's address. The study is at /study/."""
    # Windows may have scripts down as plain text, which a browser refuses to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    models = [base_model(data)]
    calls = game_calls(seed) + (study_calls(Study(data, seed)) if study else ())
    running.serve(models, data, port=port, calls=calls, static=STATIC, ready=ready)
