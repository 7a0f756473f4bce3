"""How commands print figures and write files."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from playprint.errors import InputError
from playprint.files import Kind, check_replaceable, check_target

if TYPE_CHECKING:
    import polars as pl

    from playprint.model import Evaluation, Model
    from playprint.tables.partitioning.destination import Destination


def print_json(figures: Mapping[str, Any]) -> None:
    print(json.dumps(figures, indent=2, allow_nan=False))


def print_facts(facts: Mapping[str, Any]) -> None:
    """Print one name and its value on each line."""
    print_rows((name.replace("_", " "), value) for name, value in facts.items())


def print_rows(rows: Iterable[Sequence[Any]]) -> None:
    """Print aligned columns, as plain text that no terminal width cuts short."""
    from rich.cells import cell_len

    cells = [[_text(value) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value)) or "none"
    if isinstance(value, Mapping):
        return ", ".join(f"{name.replace('_', ' ')} {_text(v)}" for name, v in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int):
        return f"{value:,}"
    # Names come from the user's files, and must not send codes to the terminal.
    return "" if value is None else "".join(c if c.isprintable() else "?" for c in str(value))


def check_output(out: Path | None, *inputs: Path | None, kind: Kind = "model") -> None:
    """Refuse, before any long work, an output that cannot be written or would destroy an input."""
    from playprint.tables import check_table_path

    if out is None:
        return
    if out.is_file() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out} is also an input, which would be lost; write to another file")
    if kind == "table" and not out.is_dir():
        check_table_path(out)
        _check_outside(out, inputs)
    check_target(out, kind)


def checked_destination(out: str, *inputs: Path | None, spreadsheet: bool = False) -> "Destination":
    """`check_output` for a table that may also be written as a folder of parts."""
    from playprint.tables.partitioning.destination import Destination

    destination = Destination.named(out, spreadsheet=spreadsheet)
    if not destination.folder:
        check_output(destination.path, *inputs, kind="table")
        return destination
    for path in inputs:
        if path and path.resolve().is_relative_to(destination.path.resolve()):
            raise InputError(f"{out} holds the input {path}, which would be lost; write elsewhere")
    _check_outside(destination.path, inputs)
    check_replaceable(destination.path)
    return destination


def _check_outside(out: Path, inputs: Iterable[Path | None]) -> None:
    for folder in inputs:
        if folder and folder.resolve() in out.resolve().parents:
            raise InputError(f"{out} would be part of the input folder {folder}; write elsewhere")


def save_table(frame: "pl.DataFrame", out: Path, what: str) -> None:
    from playprint.tables import write_table

    write_table(frame, out)
    print(f"Wrote {what} to {out}")


def save_model(model: "Model[Any]", out: Path, *, as_json: bool) -> None:
    """Write the model, and say what it holds."""
    model.save(out)
    if as_json:
        print_json(model.summary())
    else:
        print_facts(model.summary())
        print(f"Wrote {out}")


def show_evaluation(
    evaluate: Callable[[], "Evaluation"],
    figures: ModuleType,
    *,
    scheduler: str | None,
    report: Path | None,
    as_json: bool,
) -> None:
    """Print an evaluation in the words of its job's `figures`, and write its report if asked."""
    from playprint.parallel.workers import as_one_task

    evaluation = as_one_task(scheduler, evaluate)
    if as_json:
        print_json(evaluation.to_dict())
    else:
        verdict = figures.verdict(evaluation)
        print(f"Is it good? {verdict.answer} {verdict.text}", end="\n\n")
        print(figures.tested(evaluation), end="\n\n")
        print_rows(figures.score_rows(evaluation))
        print()
        print_rows((each.value, each.meaning) for each in figures.findings(evaluation))
        for text, rows in getattr(figures, "further", lambda _: ())(evaluation):
            print(f"\n{text}")
            print_rows(rows)
    if report:
        from playprint.reports.writing import write_report

        write_report(evaluation, report)
        if not as_json:
            print(f"Wrote {report}")
