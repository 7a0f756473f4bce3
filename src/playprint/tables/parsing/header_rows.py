"""Which row of a text table is its header, and which other rows are not data."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

import polars as pl

from playprint.messages import count_of
from playprint.names import standard_name
from playprint.tables.parsing.raw_table import RawTable

_NUMBER = re.compile(r"[+-]?[\d.,]+")
# A number, a time or a vector.
_VALUE = re.compile(r"[(\[<]?[+-]?\.?\d[\d\s.,:/TZeE+\-)\]>]*")
_MISSING = re.compile(r"(?i)|nan?|n/a|null|none")
_UNIT = re.compile(
    r"(?i)\[\D.*\]|\(\D.*\)|.+/(s|h|min|sec).?.?|[mnuµμ]?s(ec(ond)?s?)?|[ckm]?m|met(er|re)s?|ft"
    r"|px|pixels?|uu|units?|deg(rees?)?|°.?|rad(ians?)?|%|g|hz|[km]ph|[br]pm|ticks?|frames?"
)


def possible_headers(rows: list[list[str]]) -> Iterator[int]:
    """A title has fewer cells than the header, and a row of group names has no numbers."""
    widest = widest_with_numbers = 0
    for index, row in enumerate(rows):
        width = sum(map(bool, row))
        numbers = any(map(_NUMBER.fullmatch, row))
        below_groups = width == widest > widest_with_numbers and not numbers
        if below_groups or width > widest:
            yield index
        widest = max(widest, width)
        if numbers:
            widest_with_numbers = max(widest_with_numbers, width)


def header_score(cells: list[str], below: list[str], known: Collection[str]) -> tuple[int, ...]:
    """Rank a row as the header. Names that we know count most, then looking like names."""
    names = [cell for cell in cells if cell]
    recognised = len({standard_name(cell) for cell in names}.intersection(known))
    all_words = len(names) > 1 and not any(map(_NUMBER.fullmatch, names))
    # One unnamed column is the index that pandas and R write.
    fits = not below or 0 <= len(below) - len(names) <= 1
    # One known name alone may be a word in a title or a value in the data.
    return (recognised if recognised > 1 else 0, all_words, fits, not fits and is_paired(cells))


def is_paired(cells: list[str]) -> bool:
    """Say whether names stand for two columns each, as in `t,Ann,,Bob,`."""
    return "" in cells[1:-1] and all(left or right for left, right in pairwise(["", *cells]))


def is_data(cells: list[str], below: list[str], known: Collection[str]) -> bool:
    """Say whether a row has values wherever the row below has, and so names no columns."""
    values = [cell for cell in cells if _VALUE.fullmatch(cell)]
    if not values or any(standard_name(cell) in known for cell in (cells[0], *values)):
        return False
    return all(cell in values or _MISSING.fullmatch(cell) for cell in _above_values(cells, below))


def is_units(cells: list[str], below: list[str]) -> bool:
    """Say whether a row has no values, and mostly units where the row below has values."""
    words = [cell for cell in _above_values(cells, below) if cell.strip("-")]
    units = sum(bool(_UNIT.fullmatch(word)) for word in words)
    if set(cells) - {""} == {"-"} and _above_values(
        cells, below
    ):  # How a row of units says that no column has one.
        return True
    return 2 * units >= len(words) > 0 and not any(map(_VALUE.fullmatch, cells))


def _above_values(cells: list[str], below: list[str]) -> list[str]:
    return [cell for cell, under in zip(cells, below, strict=False) if _VALUE.fullmatch(under)]


def drop_repeated_headers(raw: RawTable, lines: pl.Series, header: list[str]) -> None:
    """Drop the header where a logger wrote it again. It names the rows below it, in its order."""
    spelled = [standard_name(cell) for cell in header]
    # A logger that appends writes its byte-order mark again, which also hides a first quote.
    plain = pl.all().fill_null("").str.strip_chars('\ufeff" ').str.to_lowercase()
    plain = plain.str.replace_all(r"\s+", "_")
    firsts = raw.frame.to_series().unique().to_frame()
    suspects = firsts.filter(plain.is_in(spelled)).to_series().implode()
    rows = raw.frame.to_series().is_in(suspects, nulls_equal=True).arg_true()
    found = zip(rows, raw.frame[rows].select(plain).iter_rows(), strict=True)
    orders = {row: list(cells) for row, cells in found if sorted(cells) == sorted(spelled)}
    if orders:
        parts = [raw.frame[: min(orders)]]
        for start, end in pairwise([*orders, len(lines)]):
            parts.append(raw.frame[start + 1 : end])
            if orders[start] != spelled:
                parts[-1].columns = [raw.frame.columns[spelled.index(n)] for n in orders[start]]
        raw.note(
            f"skipped {count_of(len(orders), 'repeated header')} (first: line {lines[min(orders)]})"
        )
        raw.frame = pl.concat(parts, how="diagonal", rechunk=True)
        raw.lines = lines.filter(~lines.is_in(lines[list(orders)].implode()))
