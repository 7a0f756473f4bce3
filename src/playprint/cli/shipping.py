"""The commands that put a model into a game: pack and runtime."""

from pathlib import Path
from typing import Annotated

from typer import Option

from playprint.cli.options import ModelPath
from playprint.cli.output import check_output


def pack(
    model: ModelPath,
    out: Annotated[Path, Option(help="The pack to write, by custom ending in .pack.")],
    player: Annotated[
        list[str] | None, Option(help="A player whose profile or style goes in. Default: nobody's.")
    ] = None,
) -> None:
    """Write a model as a pack, which the runtime opens inside a game.

    \b
    Example:
      playprint pack ghost.playprint --player p01 --out ghost.pack
    """
    from playprint.loading import load

    check_output(out, model, kind="pack")
    notice = load(model).pack(out, players=player or ())
    print(f"{notice}\nWrote {out}, {out.stat().st_size / 1000:,.0f} kB")


def runtime(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")],
    target: Annotated[
        str,
        Option(help="source, wasm, or a system and a processor, as in windows-x64 or macos-arm64."),
    ] = "source",
) -> None:
    """Write the runtime for a game: its source or a built library, and the bindings.

    Every target but source needs the extra runtime, which brings the compiler.

    \b
    Example:
      playprint runtime --target wasm --out web/
      playprint runtime --target windows-x64 --out playprint/
    """
    from playprint.core.shipping import write_runtime

    for path in write_runtime(target, out):
        print(f"Wrote {path}")
