"""Serving the game: its model, its calls and its page."""

from collections.abc import Callable
from pathlib import Path

from playprint.server.play.base_model import base_model
from playprint.server.play.calls import game_calls
from playprint.server.play.study.calls import study_calls
from playprint.server.play.study.procedure import Study
from playprint.server.processes import running

STATIC = Path(__file__).parent / "static"


def host(
    data: Path, *, port: int, seed: int | None, ready: Callable[[str], None], study: bool = False
) -> None:
    """Serve until interrupted. `ready` is told the game's address. The study is at /study/."""
    models = [base_model(data)]
    calls = game_calls(seed) + (study_calls(Study(data, seed)) if study else ())
    running.serve(
        running.Setup(models, data, calls=calls, static=STATIC, reload=False), port, ready
    )
