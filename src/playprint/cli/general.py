"""The commands that serve every job: convert, info and report."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playprint.cli.options import AsJson, ModelPath, OutParts, Roles, Scheduler, one_name_each
from playprint.cli.output import (
    check_output,
    checked_destination,
    print_facts,
    print_json,
    print_rows,
)


def convert(
    files: Annotated[list[Path], Argument(help="Files or folders, in any known format.")],
    out: OutParts,
    roles: Roles,
    spreadsheet: Annotated[
        bool, Option("--spreadsheet", help="Keep a spreadsheet from reading text as formulas.")
    ] = False,
    level: Annotated[
        Path | None, Option(metavar="WAD", help="Play Doom demos in this level, with dsda-doom.")
    ] = None,
    iwad: Annotated[
        Path | None, Option(metavar="WAD", help="The game to play them in (freedoom2.wad).")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Join recordings into one table, with our column names, in any table format.

    Reads tables, Quake II demos (.dm2), Doom demos (.lmp), StarCraft II replays of one against
    one (.SC2Replay) and Wubble World's .lisp files. A Doom demo holds inputs only: its positions
    come from the .gst file beside it, or from playing it in its --level.

    \b
    Example:
      playprint convert logs/ --column player=@file --time-unit ms --out tracks.parquet
      playprint convert match.lmp --level match.wad --out tracks.parquet
      playprint convert final.SC2Replay --out matches.parquet
    """
    from playprint.formats.conversion import convert_by_partition
    from playprint.messages import count_of
    from playprint.parallel.workers import runner

    destination = checked_destination(out, *files, level, iwad, spreadsheet=spreadsheet)
    with runner(scheduler) as tasks:
        rows = convert_by_partition(files, destination, tasks, level=level, iwad=iwad, **roles)
    print(f"Wrote {count_of(rows, 'row')} to {out}")
    if roles["time_unit"]:
        print("Its times are now seconds; a model that remembers another unit needs --time-unit s")


def info(
    files: Annotated[list[Path], Argument(help="A model, or the files or folders of a table.")],
    roles: Roles,
    as_json: AsJson = False,
) -> None:
    """Say what a table or a model holds, and what looks wrong in it.

    \b
    Example:
      playprint info strokes.csv
    """
    from playprint.files import kind_of
    from playprint.tables import describe

    if len(files) == 1 and kind_of(files[0]) == "model":
        from playprint.loading import load

        (print_json if as_json else print_facts)(load(files[0]).summary())
        return
    summary = describe(files, **roles)
    if as_json:
        print_json(summary.to_dict())
        return
    facts = {"kind": summary.kind or "unknown", "rows": summary.rows, **summary.counts}
    timing = {"seconds": summary.time_span, "samples_a_second": summary.sample_rate}
    print_facts(facts | {k: v for k, v in timing.items() if v} | {"features": summary.features})
    print()
    header = ("column", "type", "empty", "distinct", "least", "greatest")
    print_rows([header, *(list(vars(column).values()) for column in summary.columns)])
    print()
    print_rows([[f"- {problem}"] for problem in summary.problems] or [["Nothing looks wrong."]])


def report(
    model: ModelPath,
    out: Annotated[Path, Option(help="The HTML file to write.")],
    player: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Picture this player first, however many there are."),
    ] = None,
) -> None:
    """Show what a model learned, in one self-contained page.

    \b
    Example:
      playprint report ghost.playprint --out ghost.html
    """
    from playprint.loading import load
    from playprint.reports.writing import write_report

    check_output(out, model, kind="report")
    with one_name_each("--player", player):
        write_report(load(model), out, players=player or ())
    print(f"Wrote {out}")
