"""CSV and TSV files, read as text cells so that nothing is converted before its role is known."""

import codecs
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile

import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, shown
from playprint.tables.parsing import header_rows
from playprint.tables.parsing.decoding import decode
from playprint.tables.parsing.formulas import unescape_formulas
from playprint.tables.parsing.raw_table import UNNAMED, RawTable

_SEPARATORS = ",;\t|"
# Titles and export details take a few lines. These bounds leave room for many more.
_HEAD_ROWS = 100
_HEAD_CHARACTERS = 1 << 20
_LINE_END = r"(?:\r\n|\r|\n)"


def read_delimited(content: bytes, name: str, known: Collection[str]) -> RawTable:
    """Read delimited text. The `known` column names help to tell the header from a title."""
    text, notes = decode(content, name)
    separator, at, line, head = _find_header(text[:_HEAD_CHARACTERS], name, known)
    raw = RawTable(name, pl.DataFrame(), separator=separator, notes=notes)
    header, below, second = [*head, [], []][at : at + 3]
    if header_rows.is_data(header, below, known):
        raise InputError(
            f"{name}, line {line}: {shown(separator.join(header))} is data, not a header; "
            "add a first line that names the columns"
        )
    if at:
        raw.note(f"skipped {count_of(at, 'line')} above the header on line {line}")
    while not header[-1] and not header_rows.is_paired(header):
        header.pop()
    names = [cell.strip() or f"unnamed_{index + 1}" for index, cell in enumerate(header)]
    raw.unusable = {n: UNNAMED for n, cell in zip(names, header, strict=True) if not cell.strip()}
    if repeated := [column for column, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{name}, line {line}: two columns are called {shown(repeated[0])}; rename one"
        )

    units = header_rows.is_units(below, second)
    if not units and line == 1 and (frame := _read_regular(text, separator, names)) is not None:
        lines = pl.int_range(2, len(frame) + 2, eager=True)
    else:
        body = _rows(text, separator)[at + 1 :]
        if units:
            raw.note(
                f"skipped the units {shown(separator.join(below))} on line {body['line'][0]}; "
                "if times are not in seconds, give --time-unit"
            )
            body = body.filter(pl.col("text") != body["text"][0])
        last = body["cells"][-1] if len(body) > 1 and text[-1] not in "\r\n" else None
        if last is not None and len(last) < len(names):
            raw.note(f"dropped line {body['line'][-1]}, the last, which is cut off")
            body = body[:-1]
        # Writers differ on whether the second cell of a last pair is there when it is empty.
        _check_rows(body, len(names), len(names) - (not header[-1]), separator, name)
        frame, lines = body["cells"].list.to_struct(fields=names).struct.unnest(), body["line"]
    frame = frame.select(pl.all().replace("", None))
    filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    raw.frame, raw.lines = frame.filter(filled), lines.filter(filled)
    header_rows.drop_repeated_headers(raw, raw.lines, header)
    if content.startswith(codecs.BOM_UTF8) and "'" in text:
        raw.frame = unescape_formulas(raw.frame)
    return raw


def _read_regular(text: str, separator: str, names: list[str]) -> pl.DataFrame | None:
    """Read quickly, if every row is one line and has every cell, without spaces around it.

    `read_csv` would fill a short row with nulls, and read the damaged cell `"1"2"3"` as 123.
    """
    edge = rf'[^ \t"{separator}\r\n]'
    cell = rf'(?:"[^"\r\n]*"|{edge}(?:[^"{separator}\r\n]*{edge})?|)'
    regular = rf"^(?:{cell}(?:[{separator}]{cell}){{{len(names) - 1}}}(?:\r?\n|$))+$"
    with suppress(pl.exceptions.PolarsError):  # The pattern of a very wide table is too large.
        if pl.Series([text]).str.contains(regular)[0]:
            schema = dict.fromkeys(names, pl.String)
            return pl.read_csv(text.encode(), has_header=False, separator=separator, schema=schema)[
                1:
            ]
    return None


def _rows(text: str, separator: str, limit: int | None = None) -> pl.DataFrame:
    """Return the `line`, `text` and `cells` of rows that are not empty. Bad quotes give no cells.

    Spaces around a cell are dropped, unless they are within its quotes.
    """
    mark = f"[{separator}]"
    cell = rf' *(?:"(?:[^"]|"")*" *|[^ "{separator}\r\n][^{separator}\r\n]*)?'
    whole = f"(?:{cell}{mark})*{cell}"
    row, each = pl.col("text").str, pl.element().str
    texts = row.extract_all(rf"(?:{whole}|[^\r\n]*){_LINE_END}").explode()
    spans = row.count_matches(_LINE_END).cast(pl.Int64)
    cells = row.split(separator).list.eval(each.strip_chars(" \t"))
    if '"' in text:
        bare = each.strip_suffix(separator).str.strip_chars(" \t")
        inner = bare.str.slice(1).str.strip_suffix('"').str.replace_all('""', '"', literal=True)
        cells = (pl.col("text") + separator).str.extract_all(cell + mark)
        cells = cells.list.eval(pl.when(each.contains('^ *"')).then(inner).otherwise(bare))
        cells = pl.when(row.contains(f"^{whole}$")).then(cells)
    rows = pl.LazyFrame({"text": [text + "\n"]}).select(texts)
    rows = rows.select(row.strip_chars_end("\r\n"), line=spans.cum_sum() - spans + 1)
    rows = rows.filter(~row.contains(f'^[ \t]*(?:"" *)?(?:{mark}[ \t]*(?:"" *)?)*$'))
    return rows.slice(0, limit).with_columns(cells=cells).collect(engine="in-memory")


def _check_rows(rows: pl.DataFrame, width: int, least: int, separator: str, name: str) -> None:
    cells = pl.col("cells").list
    uneven = rows.filter(cells.len().ne_missing(width))
    wrong = (cells.len() < least) | (cells.slice(width).list.join("") != "")
    for text, line, found in uneven.filter(wrong.fill_null(True)).head(1).iter_rows():
        if found is None:
            raise InputError(
                f"{name}, line {line}: a quote in cell {_cell_with_bad_quote(text, separator)} is "
                'not closed where the cell ends; write a quote within a quoted cell as ""'
            )
        advice = "quote any cell that holds" if len(found) > width else "give every cell its"
        raise InputError(
            f"{name}, line {line}: {shown(text)} has {count_of(len(found), 'cell')}, but the "
            f"header has {width}; {advice} {shown(separator)}, or remove the line"
        )


def _cell_with_bad_quote(text: str, separator: str) -> int:
    sound = re.compile(rf' *+(?:"(?:[^"]|"")*+" *|(?!")[^{separator}]*)[{separator}]|(.+)')
    return len(sound.findall(text))


def _find_header(
    head: str, name: str, known: Collection[str]
) -> tuple[str, int, int, list[list[str]]]:
    """Return the separator, the header's index among the first rows, its line, and those rows."""
    candidates = []
    for separator in (each for each in _SEPARATORS if each == "," or each in head):
        frame = _rows(head, separator, _HEAD_ROWS)
        # A bad quote is expected with the wrong separator, and reported later with the right one.
        rows = list(takewhile(bool, frame["cells"].to_list()))
        for at in header_rows.possible_headers(rows):
            score = header_rows.header_score(rows[at], [*rows, []][at + 1], known)
            rank = (*score, -frame["line"][at], sum(map(bool, rows[at])))
            candidates.append((rank, (separator, at, frame["line"][at], rows)))
    if not candidates:
        _check_rows(_rows(head, ",", 1), 0, 0, ",", name)  # Raises if a quote is the cause.
        raise InputError(f"{name} has no header; its first line should name the columns")
    return max(candidates, key=lambda candidate: candidate[0])[1]
