"""The command's entry point."""

import io
import sys
from typing import Annotated

import typer

import playprint
from playprint.cli import (
    activities,
    bots,
    decisions,
    demo,
    general,
    play,
    serve,
    shipping,
    strategy,
    study,
    trajectories,
)
from playprint.cli.running import register

app = typer.Typer(
    name="playprint",
    help="Learn how people play from gameplay telemetry.",
    epilog="Example: playprint demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
register(app, demo.demo, general.convert, general.info, general.report)
register(app, shipping.pack, shipping.runtime)
register(app, serve.serve, serve.token, serve.export, serve.migrate, play.play, study.study)
app.add_typer(trajectories.app, name="trajectories")
app.add_typer(decisions.app, name="decisions")
app.add_typer(activities.app, name="activities")
app.add_typer(bots.app, name="bots")
app.add_typer(strategy.app, name="strategy")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"playprint {playprint.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Names from the user's files may not fit the terminal's encoding, as on Windows in a pipe.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="playprint")
