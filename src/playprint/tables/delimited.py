"""CSV and TSV files, read as text cells so that nothing is converted before its role is known."""

import codecs
import re
from collections import Counter
from collections.abc import Collection

import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, shown
from playprint.tables.decoding import as_utf8
from playprint.tables.formulas import unguard
from playprint.tables.records import find_header, split_records
from playprint.tables.sheet import Sheet


def read_delimited(raw: bytes, name: str, known: Collection[str]) -> Sheet:
    """Read delimited text. The `known` column names help to tell the header from a title."""
    data, notes = as_utf8(raw, name)
    separator, header, start = find_header(data, name, known)
    names = [cell.strip() for cell in header.cells]
    while not names[-1] and len(names) > 1:
        names.pop()
    sheet = Sheet(name, pl.DataFrame(), separator=separator, notes=notes)
    if above := sum(
        bool(line.strip(b",;\t ")) for line in data[:start].splitlines()[: header.line - 1]
    ):
        sheet.note(f"skipped {count_of(above, 'line')} above the header on line {header.line}")
    for index, column in enumerate(names):
        if not column:
            names[index] = f"unnamed_{index + 1}"
            sheet.unusable[names[index]] = "has no name"
    if repeated := [column for column, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{name}, line {header.line}: two columns are called {shown(repeated[0])}; rename one"
        )

    body, first_line = data[start:], len(data[:start].splitlines()) + 1
    if (frame := _read_regular(body, separator, names)) is not None:
        lines = pl.int_range(first_line, first_line + frame.height, eager=True)
    else:
        frame, lines = _read_by_line(body.decode(), separator, names, first_line, sheet)
    filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    sheet.frame, sheet.lines = frame.filter(filled), lines.filter(filled)
    if raw.startswith(codecs.BOM_UTF8) and b"'" in data:
        sheet.frame = unguard(sheet.frame)
    return sheet


def _read_regular(body: bytes, separator: str, names: list[str]) -> pl.DataFrame | None:
    """Read with Polars, if every row is one line and has every cell."""
    if body.endswith((b"\n\n", b"\n\r\n")):
        body = body.rstrip(b"\r\n")
    mark, quoted = separator.encode(), b'"' in body
    padded = _is_padded(body, mark)
    lone_returns = b"\r" in body and body.count(b"\r") != body.count(b"\r\n")
    if not body or lone_returns or (quoted and padded) or body.startswith(codecs.BOM_UTF8):
        return None
    try:
        frame = pl.read_csv(
            body, has_header=False, separator=separator, schema=dict.fromkeys(names, pl.String)
        )
    except pl.exceptions.PolarsError:
        return None
    # Polars fills a short row with nulls, which would hide a lost cell. So count separators.
    separators = frame.height * (frame.width - 1)
    if quoted:
        cells = pl.all().str
        if any(frame.select(cells.contains('"', literal=True).any()).row(0)):
            return None
        separators += sum(frame.select(cells.count_matches(separator, literal=True).sum()).row(0))
        if not _quotes_enclose_cells(body, separator):
            return None
    lines = body.count(b"\n") + (not body.endswith(b"\n"))
    if body.count(mark) != separators or lines != frame.height:
        return None
    if padded:
        frame = frame.select(pl.all().str.strip_chars(" \t"))
    return frame.select(pl.all().replace("", None)) if padded or quoted else frame


def _is_padded(body: bytes, mark: bytes) -> bool:
    return any(
        body.startswith(space)
        or body.endswith(space)
        or any(space + edge in body or edge + space in body for edge in (mark, b"\n", b"\r"))
        for space in (b" ", b"\t")
        if space != mark and space in body
    )


def _quotes_enclose_cells(body: bytes, separator: str) -> bool:
    """Polars would read the damaged cell `"1"2"3"` as 123."""
    inner = f"[^{re.escape(separator)}\r\n]"
    return not pl.Series([body.decode()]).str.contains(f'{inner}"{inner}')[0]


def _read_by_line(
    body: str, separator: str, names: list[str], first_line: int, sheet: Sheet
) -> tuple[pl.DataFrame, pl.Series]:
    rows: list[list[str]] = []
    width, lines = len(names), []
    for line, cells, end in split_records(body, separator, sheet.name, first_line):
        if not any(cells):
            continue
        if len(cells) < width and end == len(body) and body[-1] not in "\r\n" and rows:
            sheet.note(f"dropped line {line}, the last, which is cut off")
        elif len(cells) < width or any(cells[width:]):
            advice = "quote any cell that holds" if len(cells) > width else "give every cell its"
            raise InputError(
                f"{sheet.name}, line {line}: {shown(separator.join(cells))} has "
                f"{count_of(len(cells), 'cell')}, but the header has {width}; "
                f"{advice} {shown(separator)}, or remove the line"
            )
        else:
            rows.append(cells[:width])
            lines.append(line)
    frame = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    return frame.select(pl.all().replace("", None)), pl.Series(lines, dtype=pl.Int64)
