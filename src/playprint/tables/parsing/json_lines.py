"""JSON Lines files and JSON arrays of records."""

import json
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from playprint.errors import InputError
from playprint.messages import shown
from playprint.tables.parsing.decoding import as_utf8
from playprint.tables.parsing.frames import LARGEST_EXACT, series_of
from playprint.tables.parsing.raw_table import RawTable

_BETWEEN_ITEMS = re.compile(r"\s*(,?)\s*")
_Rows = Iterator[tuple[int, Any]]


def read_json(content: bytes, name: str) -> RawTable:
    """Read records. The fields of a nested object become columns such as `pos.x`."""
    data, notes = as_utf8(content, name)
    raw = RawTable(name, pl.DataFrame(), notes=notes)
    is_array = re.match(rb"\s*\[", data)
    if not is_array and (frame := _read_with_polars(data.rstrip())) is not None:
        raw.frame, raw.lines = frame, pl.int_range(1, frame.height + 1, eager=True)
        return raw

    records, lines = [], []
    for line, record in (_array_items if is_array else _lines)(data.decode(), raw):
        if not isinstance(record, dict):
            raise InputError(
                f"{name}, line {line}: {shown(record)} is not a record; "
                'write each row as an object, such as {"t": 0, "x": 1}'
            )
        records.append(dict(_flattened(record, "")))
        lines.append(line)
    columns = []
    for key in dict.fromkeys(key for record in records for key in record):
        values = [record.get(key) for record in records]
        if any(isinstance(value, list) for value in values):
            raw.unusable[key] = "holds lists"
        try:
            columns.append(series_of(key, values))
        except UnicodeEncodeError:
            raise InputError(
                f"{name}: {key!a} holds half of a \\u escape pair; repair it"
            ) from None
    raw.frame, raw.lines = pl.DataFrame(columns), pl.Series(lines, dtype=pl.Int64)
    return raw


def _read_with_polars(data: bytes) -> pl.DataFrame | None:
    """Read with Polars, if every line is one flat record and no value is changed by it."""
    try:
        frame = pl.read_ndjson(data, infer_schema_length=None)
    except pl.exceptions.PolarsError:
        return None
    if frame.height != data.count(b"\n") + 1 or any(each.is_nested() for each in frame.dtypes):
        return None
    # A key that is there twice, or a value that Polars could not hold, leaves a cell short.
    filled = sum(len(column) - column.null_count() for column in frame)
    nulls = data.count(b'":null') + data.count(b'": null') if b"null" in data else 0
    if data.count(b'":') != filled + nulls:
        return None
    rounded = any(
        column.dtype.is_float() and (column.abs() >= LARGEST_EXACT).any() for column in frame
    )
    return None if rounded else frame


def _lines(text: str, raw: RawTable) -> _Rows:
    lines = re.split(r"\r\n|\r|\n", text.rstrip())
    any_whole = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            yield number, _DECODER.decode(line)
            any_whole = True
        except (ValueError, RecursionError) as error:
            if not (any_whole and number == len(lines) and _is_cut_off(line, error)):
                raise InputError(
                    f"{raw.name}, line {number}: {shown(line)} is not a JSON record "
                    f"({getattr(error, 'msg', error)}); write one object on each line"
                ) from None
            raw.note(f"dropped line {number}, the last, which is cut off")


def _is_cut_off(line: str, error: Exception) -> bool:
    """Tell a record that stops early from one that is whole but malformed."""
    if not isinstance(error, json.JSONDecodeError) or not line.lstrip().startswith("{"):
        return False
    text = line.lstrip(" \t")
    if (stop := _error_position(text)) < 0:
        return False  # A whole record, with more text after it.
    # A brace after the error may be within an open string, in which case closing that moves the
    # error on. It takes two quotes, since the line may end in a backslash.
    return "}" not in text[stop:] or _error_position(text + '""') > stop


def _error_position(text: str) -> int:
    """Where decoding the first value fails, or -1 if it does not."""
    try:
        json.JSONDecoder().raw_decode(text)
    except json.JSONDecodeError as error:
        return error.pos
    return -1


def _array_items(text: str, raw: RawTable) -> _Rows:
    text = text.rstrip()
    at, counted, line, first = text.index("[") + 1, 0, 1, True
    while gap := _BETWEEN_ITEMS.match(text, at):
        at = gap.end()
        line, counted = line + text.count("\n", counted, at), at
        if at == len(text) - 1 and text[at] == "]":
            return
        try:
            if bool(gap[1]) == first:
                raise ValueError("expected a comma between records and one ] at the end")
            item, at = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{raw.name}, line {getattr(error, 'lineno', line)}: not a JSON array of "
                f"records ({getattr(error, 'msg', error)}); repair it or export it again"
            ) from None
        first = False
        yield line, item


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"it has the key {shown(max(keys, key=keys.count))} twice")
    return record


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
