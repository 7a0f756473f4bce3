"""JSON Lines files, and JSON arrays of records, bare or wrapped in an object."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import polars as pl

from playprint.errors import InputError
from playprint.messages import listing, shown
from playprint.tables.parsing.decoding import decode
from playprint.tables.parsing.frames import LARGEST_EXACT, series_of
from playprint.tables.parsing.raw_table import RawTable

# A string, which the end of a cut line may leave open.
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+(?:"|\\?$)')
# An array, or an object that is spread over several lines.
_DOCUMENT = re.compile(r"\s*(\[|\{\s*[\r\n]|\{[^\r\n]*\[\s*[\r\n])")


def read_json(content: bytes, name: str) -> RawTable:
    """Read records. The fields of a nested object become columns such as `pos.x`."""
    text, notes = decode(content, name)
    raw = RawTable(name, pl.DataFrame(), notes=notes)
    if _DOCUMENT.match(text):
        records = _document(text, name)
    elif (frame := _read_with_polars(text.rstrip().encode())) is not None:
        raw.frame, raw.lines = frame, pl.int_range(1, frame.height + 1, eager=True)
        return raw
    else:
        by_line = dict(_lines(text, raw))
        records, raw.lines = list(by_line.values()), pl.Series(list(by_line), dtype=pl.Int64)
    rows = []
    for at, record in enumerate(_unwrapped(records, raw)):
        if not isinstance(record, dict):
            raise InputError(
                f"{raw.locate(at)}: {shown(record)} is not a record; "
                'write each row as an object, such as {"t": 0, "x": 1}'
            )
        rows.append(dict(_flattened(record, "")))
    columns = []
    for key in dict.fromkeys(key for row in rows for key in row):
        values = [row.get(key) for row in rows]
        if any(isinstance(value, list) for value in values):
            raw.unusable[key] = "holds lists"
        try:
            columns.append(series_of(key, values))
        except UnicodeEncodeError:
            raise InputError(
                f"{name}: {key!a} holds half of a \\u escape pair; repair it"
            ) from None
    raw.frame = pl.DataFrame(columns)
    return raw


def _read_with_polars(data: bytes) -> pl.DataFrame | None:
    """Read with Polars, if every line is one flat record and no value is changed by it."""
    with suppress(pl.exceptions.PolarsError):
        frame = pl.read_ndjson(data, infer_schema_length=None)
        flat = not any(each.is_nested() for each in frame.dtypes)
        # A key that is there twice, or a value that Polars could not hold, leaves a cell short.
        cells = sum(each.count() for each in frame) + data.count(b'":null') + data.count(b'": null')
        whole = frame.height == data.count(b"\n") + 1 and data.count(b'":') == cells
        floats = (each for each in frame if each.dtype.is_float())
        if flat and whole and not any((each.abs() >= LARGEST_EXACT).any() for each in floats):
            return frame
    return None


def _lines(text: str, raw: RawTable) -> Iterator[tuple[int, Any]]:
    # A logger that appends writes its byte-order mark again.
    lines = [line.lstrip("\ufeff") for line in re.split(r"\r\n|\r|\n", text.rstrip())]
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield number, _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            bare = _STRING.sub("", line).lstrip()
            still_open = bare.startswith("{") and bare.count("{") > bare.count("}")
            if not (still_open and number == len(lines) and any(map(str.strip, lines[:-1]))):
                raise InputError(
                    f"{raw.name}, line {number}: {shown(line)} is not a JSON record "
                    f"({getattr(error, 'msg', error)}); write one object on each line"
                ) from None
            raw.note(f"dropped line {number}, the last, which is cut off")


def _document(text: str, name: str) -> list[Any]:
    try:
        document = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        place = f"{name}, line {error.lineno}" if isinstance(error, json.JSONDecodeError) else name
        raise InputError(
            f"{place}: not a JSON array of records ({getattr(error, 'msg', error)}); "
            "repair it, or write one object on each line"
        ) from None
    return document if isinstance(document, list) else [document]


def _unwrapped(records: list[Any], raw: RawTable) -> list[Any]:
    """Take the records out of a lone object. Its other fields hold for each of them."""
    fields = dict(_flattened(records[0], "")) if [*map(type, records)] == [dict] else {}
    lists = [key for key, each in fields.items() if type(each) is list and dict in map(type, each)]
    # With a time of its own, the object is one row that happens to hold a list.
    if not lists or "t" in fields:
        return [] if list(fields.values()) == [[]] else records
    key, raw.lines = max(lists, key=lambda key: len(fields[key])), None
    if len(lists) > 1:
        raw.note(f"took the rows from {shown(key)}, the longest of the lists {listing(lists)}")
    shared = {name: each for name, each in fields.items() if not isinstance(each, list)}
    return [shared | each if isinstance(each, dict) else each for each in fields[key]]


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
