"""The study command: the paper's figures from the answers that `play --study` stored."""

from pathlib import Path
from typing import Annotated

from typer import Option

from playprint.cli.options import AsJson
from playprint.cli.output import check_output, print_json, print_rows
from playprint.cli.play import default_folder


def study(
    *,
    data: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The folder that play --study was given.",
            show_default="playprint, in your data folder",
        ),
    ] = None,
    out: Annotated[Path | None, Option(help="The HTML report to write.")] = None,
    answers: Annotated[
        Path | None, Option(help="Also write a table here, with a row for each answer.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Turn the answers to play --study into the paper's Figures 4 to 6. The server may be running.

    \b
    Example:
      playprint study --data answers --out study.html
    """
    from playprint.reports.page import write_page
    from playprint.reports.study import figures
    from playprint.reports.study.chapter import study_chapter
    from playprint.reports.study.results import StudyResults
    from playprint.server.play.study.answers import read_answers
    from playprint.tables import write_table

    check_output(out, kind="report")
    check_output(answers, kind="table")
    table = read_answers(data or default_folder())
    # The table alone can be had of any number of answers.
    if answers is None or out or as_json:
        results = StudyResults.of(table)
        if out:
            write_page([study_chapter(results)], out)
        if as_json:
            print_json(results.to_dict())
        else:
            print(figures.who_answered(results), end="\n\n")
            print_rows((each.value, each.meaning) for each in figures.findings(results))
    if answers:
        write_table(table, answers)
    for written in (out, answers):
        if written and not as_json:
            print(f"Wrote {written}")
