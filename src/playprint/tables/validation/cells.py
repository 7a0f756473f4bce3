"""Cells as ids, as true or false, and as numbers.

Decimal commas and thousands separators are read only where the file proves them.
"""

import polars as pl

from playprint.messages import count_of
from playprint.tables.parsing.frames import LARGEST_EXACT
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.roles import ReadRequest

_LARGEST_EXACT_32 = 2**24  # the same as LARGEST_EXACT, for a 32-bit float

MISSING_WORDS = ("", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "null", "none")
"""How loggers, R, pandas and spreadsheets write a missing value. In an id, these are just text."""
FLAG_WORDS = {"true": True, "yes": True, "false": False, "no": False}
FLAG_DIGITS = {"1": True, "1.0": True, "0": False, "0.0": False}
# R and PostgreSQL write these. They count only where a column is known to be true or false.
_FLAG_LETTERS = {"t": True, "y": True, "f": False, "n": False}
# A whole number printed as a float: too large for one (7.65611980000001e+16, 76561198000000096.0),
# or cut to a few digits by a spreadsheet (1.23457E+11) or by printf's %g (1.23457e+06).
_ROUNDED_ID = (
    r"(?i)^\s*-?([0-9]([.,][0-9]+e\+?|e\+)(1[6-9]|[23][0-9])|[0-9]{17,}[.,]0+"
    r"|[0-9][.,][0-9]{1,9}e\+?1[0-5]|[0-9][.,][0-9]{5}e\+0[6-9])\s*$"
)
_LOST_DIGITS = "a float too large to keep an id's last digits; store the ids as text or as integers"

_OTHER_MARK = {".": ",", ",": "."}
# Such as 1,234, where the mark may be decimal or may group thousands.
_AMBIGUOUS = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
# Enough cells to find, in nearly every clean file, one that proves the decimal point.
_SAMPLE_CELLS = 200


def as_text(cells: pl.Series, raw: RawTable) -> pl.Series:
    """Return ids or labels as they were typed. The float 7.0 is the id 7."""
    if not cells.dtype.is_float():
        text = cells.dt.to_string() if cells.dtype.is_temporal() else cells.cast(pl.String)
        if cells.dtype == pl.String and _distinct(text).str.contains(_ROUNDED_ID).any():
            raw.refuse(cells, text.str.contains(_ROUNDED_ID), _LOST_DIGITS)
        return text.replace("", None) if (text == "").any() else text
    cells = cells.fill_nan(None)
    limit = LARGEST_EXACT if cells.dtype == pl.Float64 else _LARGEST_EXACT_32
    raw.refuse(cells, cells.abs() >= limit, _LOST_DIGITS)
    return cells.cast(pl.String).str.strip_suffix(".0")


def as_ids(cells: pl.Series, raw: RawTable) -> pl.Series:
    """Like `as_text`, but an accent is the same however the keyboard or system composed it."""
    text = as_text(cells, raw)
    if cells.dtype.is_numeric():
        return text
    distinct = _distinct(text)
    if changed := (distinct.str.normalize("NFC") != distinct).sum():
        raw.note(f"composed the accents of {count_of(int(changed), 'value')} of {cells.name}")
        text = text.str.normalize("NFC")
    return text


def _distinct(ids: pl.Series) -> pl.Series:
    # Ids come in long runs, and hashing every row takes several times the column's memory.
    return ids.rle().struct.field("value").unique()


def near_duplicates(ids: pl.Series) -> list[str]:
    """Return values that differ only as a slip of typing would, if there are any."""
    distinct = _distinct(ids).drop_nulls().sort()
    plain = distinct.str.normalize("NFKC").str.to_lowercase().str.strip_chars()
    plain = plain.str.strip_suffix(".0").str.strip_suffix(".")
    repeated = plain.filter(plain.is_duplicated())
    return distinct.filter(plain == repeated[0]).to_list() if len(repeated) else []


def as_flags(cells: pl.Series, raw: RawTable) -> pl.Series:
    """Read TRUE, yes and 1, and their opposites."""
    if cells.dtype == pl.Boolean:
        return cells
    words = cells.cast(pl.String).str.strip_chars().str.to_lowercase()
    spellings = FLAG_WORDS | FLAG_DIGITS | _FLAG_LETTERS
    flags = words.replace_strict(spellings, default=None, return_dtype=pl.Boolean)
    wrong = flags.is_null() & ~words.is_in(MISSING_WORDS)
    raw.refuse(cells, wrong, "not true or false; write true, yes or 1, or false, no or 0")
    return flags


def _number_pattern(decimal: str) -> str:
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}([{_OTHER_MARK[decimal]} '][0-9]{{3}})+"
    return f"^[+-]?(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)(e[+-]?[0-9]+)?$"


def normalized(cells: pl.Series) -> pl.Series:
    """Return text in lower case, with plain digits, spaces and minus signs, and null if missing."""
    text = cells.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    text = text.str.replace("\N{MINUS SIGN}", "-", literal=True)
    return text.set(text.is_in(MISSING_WORDS).fill_null(False), None)


def looks_numeric(text: pl.Series) -> pl.Series:
    """Say which `normalized` cells are numbers under either decimal mark."""
    return text.str.contains(f"{_number_pattern('.')}|{_number_pattern(',')}|^[+-]?inf(inity)?$")


def as_numbers(cells: pl.Series, raw: RawTable, request: ReadRequest) -> pl.Series:
    """Return Float64 values, with null for a missing one. Infinities are left to the caller."""
    if cells.dtype == pl.Null or cells.dtype.is_numeric():
        return cells.cast(pl.Float64).fill_nan(None)
    cells = cells.cast(pl.String)
    if (numbers := plain_numbers(cells)) is not None:
        return numbers.fill_nan(None)
    text = normalized(cells)
    raw.refuse(cells, ~looks_numeric(text), "not a number; correct it or empty the cell")
    decimal = _decimal_mark(cells, text, raw, request)
    bare = text.str.replace_all(f"[{_OTHER_MARK[decimal]} ']", "")
    if grouped := int((bare != text).sum()):
        raw.note(f"read {count_of(grouped, 'value')} of {cells.name} with thousands separators")
    return bare.str.replace(",", ".", literal=True).cast(pl.Float64)


def plain_numbers(cells: pl.Series) -> pl.Series | None:
    """Convert text quickly, if it is all plain numbers that can be read in one way only."""
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count() > cells.null_count():
        return None
    certain = (
        _requires_mark(cells.head(_SAMPLE_CELLS), ".").any()
        or not cells.str.contains(_AMBIGUOUS).any()
        or _requires_mark(cells, ".").any()
    )
    return numbers if certain else None


def _requires_mark(text: pl.Series, decimal: str) -> pl.Series:
    """Say which cells are numbers only if this is the decimal mark."""
    return text.str.contains(_number_pattern(decimal)) & ~text.str.contains(
        _number_pattern(_OTHER_MARK[decimal])
    )


def _decimal_mark(cells: pl.Series, text: pl.Series, raw: RawTable, request: ReadRequest) -> str:
    points, commas = _requires_mark(text, "."), _requires_mark(text, ",")
    if points.any() or commas.any():
        mark, minority = (".", commas) if points.sum() >= commas.sum() else (",", points)
        why = f'but the decimal mark elsewhere in the column is "{mark}"; use one mark throughout'
        raw.refuse(cells, minority, why)
        return mark
    unsure = text.str.contains(_AMBIGUOUS)
    if not unsure.any():
        return "."
    option = request.roles.decimal
    if option and "decimal" in request.given:
        return option
    # Other columns can show that a mark is decimal. They cannot show that it groups thousands,
    # because loggers often format only some of their columns by the locale.
    used = {mark for mark in ".," if text.str.contains(mark, literal=True).any()}
    others = [each for each in raw.frame if each.dtype == pl.String and each.name != cells.name]
    proven = {mark for mark in ".," if any(_requires_mark(each, mark).any() for each in others)}
    if len(used) == 1 and used == (proven or ({"."} if raw.separator != ";" else set())):
        return used.pop()
    if option is None:
        raw.refuse(
            cells,
            unsure,
            "which may have decimals or a thousands separator; "
            'name the decimal mark with --decimal "." or --decimal ","',
        )
    return option or "."


def finite(numbers: pl.Series) -> pl.Series:
    """Replace infinities by null."""
    infinite = numbers.is_infinite().fill_null(False)
    return numbers.set(infinite, None) if infinite.any() else numbers
