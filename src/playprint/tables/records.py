"""Delimited text, split into rows of cells, and the search for its header."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from playprint.errors import InputError
from playprint.names import standard_name

_SEPARATORS = (",", ";", "\t", "|")
# Titles and export details take a few lines. These bounds leave room for many more.
_HEAD_ROWS = 100
_HEAD_BYTES = 1 << 20
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_LINE_END = re.compile(r"\r\n|\r|\n")
_NUMBER = re.compile(r"[+-]?[\d.,]+")


class Record(NamedTuple):
    line: int
    cells: list[str]
    end: int
    """Where in the text the next record starts."""


class QuoteError(InputError):
    """A quoted cell is not closed, or has text after its closing quote."""


def split_records(text: str, separator: str, name: str, line: int = 1) -> Iterator[Record]:
    """Yield the rows. Spaces around a cell are dropped, unless they are within its quotes.

    The standard library's reader cannot tell those two cases apart.
    """
    mark = re.escape(separator)
    cell = re.compile(rf' *+(?:"((?:[^"]++|"")*+)" *|(?!")([^{mark}\r\n]*))({mark}|\r\n|\r|\n|\Z)')
    at = 0
    while at < len(text) and (plain := _LINE.match(text, at)):
        if '"' not in plain[1]:
            at = plain.end()
            yield Record(line, [each.strip(" \t") for each in plain[1].split(separator)], at)
            line += 1
            continue
        cells: list[str] = []
        start, ending = at, separator
        while ending == separator:
            if not (found := cell.match(text, at)):
                raise QuoteError(
                    f"{name}, line {line}: a quote in cell {len(cells) + 1} is not closed where "
                    'the cell ends; write a quote within a quoted cell as ""'
                )
            quoted, bare, ending = found.groups()
            cells.append(bare.strip(" \t") if quoted is None else quoted.replace('""', '"'))
            at = found.end()
        yield Record(line, cells, at)
        line += len(_LINE_END.findall(text, start, at))


def find_header(data: bytes, name: str, known: Collection[str]) -> tuple[str, Record, int]:
    """Return the separator, the header, and the byte at which the rows below it start."""
    head = data[:_HEAD_BYTES].decode(errors="ignore")
    candidates = []
    for separator in _SEPARATORS:
        rows = _first_rows(head, separator, name)
        for index in _possible_headers(rows):
            candidates.append((_likeness(rows, index, known), separator, rows[index]))
    if not candidates:
        list(islice(split_records(head, ",", name), _HEAD_ROWS))  # Raises if a quote is the cause.
        raise InputError(f"{name} has no header; its first line should name the columns")
    _, separator, header = max(candidates, key=lambda candidate: candidate[0])
    return separator, header, len(head[: header.end].encode())


def _first_rows(head: str, separator: str, name: str) -> list[Record]:
    rows: list[Record] = []
    try:
        filled = (row for row in split_records(head, separator, name) if any(row.cells))
        rows.extend(islice(filled, _HEAD_ROWS))
    except QuoteError:
        pass  # With the wrong separator this is expected; with the right one it is reported later.
    return rows


def _possible_headers(rows: list[Record]) -> Iterator[int]:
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


def _likeness(rows: list[Record], index: int, known: Collection[str]) -> tuple[int, ...]:
    """Rank a row as the header. Names that we know count most, then looking like names."""
    cells = rows[index].cells
    names = [cell for cell in cells if cell]
    recognised = len({standard_name(cell) for cell in names}.intersection(known))
    wordy = len(names) > 1 and not any(map(_NUMBER.fullmatch, names))
    below = rows[index + 1 : index + 2]
    # One unnamed column is the index that pandas and R write.
    fits = all(0 <= len(row.cells) - len(names) <= 1 for row in below)
    # One known name alone may be a word in a title or a value in the data.
    return (recognised if recognised > 1 else 0, wordy, fits, -rows[index].line, len(names))
