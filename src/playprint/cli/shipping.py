"""The commands that put a model into a game: pack and runtime."""

from pathlib import Path
from typing import Annotated

from typer import Option

from playprint.cli.options import ModelPath, one_name_each
from playprint.cli.output import check_output, print_rows

# By job, the argument of the live calls in which a game passes the model's features.
_ARGUMENTS = {
    "trajectories": "context",
    "decisions": "state",
    "activities": "channels or fluents",
    "bots": "state, beside the pose",
    "strategy": "each side's state",
}


def pack(
    model: ModelPath,
    out: Annotated[Path, Option(help="The pack to write, by custom ending in .pack.")],
    player: Annotated[
        list[str] | None,
        Option(help="A player whose profile or style goes in; repeat it for more. Default: none."),
    ] = None,
) -> None:
    """Write a model as a pack, which the runtime opens inside a game.

    \b
    Example:
      playprint pack ghost.playprint --player p01 --out ghost.pack
    """
    from playprint.loading import load

    check_output(out, model, kind="pack")
    loaded = load(model)
    with one_name_each("--player", player):
        print(loaded.pack(out, players=player or ()), end="\n\n")
    _print_inputs(loaded.kind, out)
    print(f"Wrote {out}, {out.stat().st_size / 1000:,.0f} kB")


def _print_inputs(job: str, path: Path) -> None:
    """Say what the game must pass, by the names that it will find in the pack."""
    from playprint.core.library import ffi, lib
    from playprint.core.packs import open_pack

    model = open_pack(path.read_bytes())

    def names(group: int) -> list[str]:
        slots = range(lib.pp_model_count(model, group))
        return [ffi.string(lib.pp_model_name(model, group, slot)).decode() for slot in slots]

    features = {
        f"features, as {_ARGUMENTS[job]}": names(lib.PP_FEATURES),
        "features of each option": names(lib.PP_OPTION_FEATURES),
    }
    inputs = features | {"objects, of the kinds": names(lib.PP_OBJECT_KINDS)}
    if rows := [(f"  {what}", given) for what, given in inputs.items() if given]:
        print("The game must pass:")
        print_rows(rows)
        if any(features.values()):
            print("Features come from the log. To do without one, fit again with --ignore NAME.")
        print()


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
