"""CSV and TSV files, read as text cells so that nothing is converted before its role is known."""

import codecs
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, shown
from playprint.names import standard_name
from playprint.tables.parsing.decoding import as_utf8
from playprint.tables.parsing.formulas import unescape_formulas
from playprint.tables.parsing.raw_table import UNNAMED, RawTable

_SEPARATORS = (",", ";", "\t", "|")
# Titles and export details take a few lines. These bounds leave room for many more.
_HEAD_ROWS = 100
_HEAD_BYTES = 1 << 20
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_LINE_END = re.compile(r"\r\n|\r|\n")
_NUMBER = re.compile(r"[+-]?[\d.,]+")


def read_delimited(content: bytes, name: str, known: Collection[str]) -> RawTable:
    """Read delimited text. The `known` column names help to tell the header from a title."""
    data, notes = as_utf8(content, name)
    separator, header, start = _find_header(data, name, known)
    names = [cell.strip() for cell in header.cells]
    while not names[-1] and len(names) > 1:
        names.pop()
    raw = RawTable(name, pl.DataFrame(), separator=separator, notes=notes)
    if above := sum(
        bool(line.strip(b",;\t ")) for line in data[:start].splitlines()[: header.line - 1]
    ):
        raw.note(f"skipped {count_of(above, 'line')} above the header on line {header.line}")
    for index, column in enumerate(names):
        if not column:
            names[index] = f"unnamed_{index + 1}"
            raw.unusable[names[index]] = UNNAMED
    if repeated := [column for column, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{name}, line {header.line}: two columns are called {shown(repeated[0])}; rename one"
        )

    body, first_line = data[start:], len(data[:start].splitlines()) + 1
    if (frame := _read_with_polars(body, separator, names)) is not None:
        lines = pl.int_range(first_line, first_line + frame.height, eager=True)
    else:
        frame, lines = _read_by_line(body.decode(), separator, names, first_line, raw)
    filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    raw.frame, raw.lines = frame.filter(filled), lines.filter(filled)
    if content.startswith(codecs.BOM_UTF8) and b"'" in data:
        raw.frame = unescape_formulas(raw.frame)
    return raw


def _read_with_polars(body: bytes, separator: str, names: list[str]) -> pl.DataFrame | None:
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
    body: str, separator: str, names: list[str], first_line: int, raw: RawTable
) -> tuple[pl.DataFrame, pl.Series]:
    rows: list[list[str]] = []
    width, lines = len(names), []
    for line, cells, end in _split_records(body, separator, raw.name, first_line):
        if not any(cells):
            continue
        if len(cells) < width and end == len(body) and body[-1] not in "\r\n" and rows:
            raw.note(f"dropped line {line}, the last, which is cut off")
        elif len(cells) < width or any(cells[width:]):
            advice = "quote any cell that holds" if len(cells) > width else "give every cell its"
            raise InputError(
                f"{raw.name}, line {line}: {shown(separator.join(cells))} has "
                f"{count_of(len(cells), 'cell')}, but the header has {width}; "
                f"{advice} {shown(separator)}, or remove the line"
            )
        else:
            rows.append(cells[:width])
            lines.append(line)
    frame = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    return frame.select(pl.all().replace("", None)), pl.Series(lines, dtype=pl.Int64)


class _Record(NamedTuple):
    line: int
    cells: list[str]
    end: int
    """Where in the text the next record starts."""


class _QuoteError(InputError):
    """A quoted cell is not closed, or has text after its closing quote."""


def _split_records(text: str, separator: str, name: str, line: int = 1) -> Iterator[_Record]:
    """Yield the rows. Spaces around a cell are dropped, unless they are within its quotes.

    The standard library's reader cannot tell those two cases apart.
    """
    mark = re.escape(separator)
    cell = re.compile(rf' *+(?:"((?:[^"]++|"")*+)" *|(?!")([^{mark}\r\n]*))({mark}|\r\n|\r|\n|\Z)')
    at = 0
    while at < len(text) and (plain := _LINE.match(text, at)):
        if '"' not in plain[1]:
            at = plain.end()
            yield _Record(line, [each.strip(" \t") for each in plain[1].split(separator)], at)
            line += 1
            continue
        cells: list[str] = []
        start, ending = at, separator
        while ending == separator:
            if not (found := cell.match(text, at)):
                raise _QuoteError(
                    f"{name}, line {line}: a quote in cell {len(cells) + 1} is not closed where "
                    'the cell ends; write a quote within a quoted cell as ""'
                )
            quoted, bare, ending = found.groups()
            cells.append(bare.strip(" \t") if quoted is None else quoted.replace('""', '"'))
            at = found.end()
        yield _Record(line, cells, at)
        line += len(_LINE_END.findall(text, start, at))


def _find_header(data: bytes, name: str, known: Collection[str]) -> tuple[str, _Record, int]:
    """Return the separator, the header, and the byte at which the rows below it start."""
    head = data[:_HEAD_BYTES].decode(errors="ignore")
    candidates = []
    for separator in _SEPARATORS:
        rows = _first_rows(head, separator, name)
        for index in _possible_headers(rows):
            candidates.append((_header_score(rows, index, known), separator, rows[index]))
    if not candidates:
        list(islice(_split_records(head, ",", name), _HEAD_ROWS))  # Raises if a quote is the cause.
        raise InputError(f"{name} has no header; its first line should name the columns")
    _, separator, header = max(candidates, key=lambda candidate: candidate[0])
    return separator, header, len(head[: header.end].encode())


def _first_rows(head: str, separator: str, name: str) -> list[_Record]:
    rows: list[_Record] = []
    try:
        filled = (row for row in _split_records(head, separator, name) if any(row.cells))
        rows.extend(islice(filled, _HEAD_ROWS))
    except _QuoteError:
        pass  # With the wrong separator this is expected; with the right one it is reported later.
    return rows


def _possible_headers(rows: list[_Record]) -> Iterator[int]:
    """A title has fewer cells than the header, and a row of group names has no numbers."""
    widest = widest_with_numbers = 0
    for index, row in enumerate(rows):
        width = sum(map(bool, row.cells))
        numbers = any(map(_NUMBER.fullmatch, row.cells))
        below_groups = width == widest > widest_with_numbers and not numbers
        if below_groups or width > widest:
            yield index
        widest = max(widest, width)
        if numbers:
            widest_with_numbers = max(widest_with_numbers, width)


def _header_score(rows: list[_Record], index: int, known: Collection[str]) -> tuple[int, ...]:
    """Rank a row as the header. Names that we know count most, then looking like names."""
    cells = rows[index].cells
    names = [cell for cell in cells if cell]
    recognised = len({standard_name(cell) for cell in names}.intersection(known))
    all_words = len(names) > 1 and not any(map(_NUMBER.fullmatch, names))
    below = rows[index + 1 : index + 2]
    # One unnamed column is the index that pandas and R write.
    fits = all(0 <= len(row.cells) - len(names) <= 1 for row in below)
    # One known name alone may be a word in a title or a value in the data.
    return (recognised if recognised > 1 else 0, all_words, fits, -rows[index].line, len(names))
