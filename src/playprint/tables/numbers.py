"""Cells as numbers, with decimal commas and thousands separators where the file proves them."""

import polars as pl

from playprint.messages import count_of
from playprint.tables.cells import MISSING_WORDS
from playprint.tables.roles import Request
from playprint.tables.sheet import Sheet

_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
# Enough cells to find, in nearly every clean file, one that proves the decimal point.
_GLANCE = 200


def _form(decimal: str) -> str:
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}([{_OTHER_MARK[decimal]} '][0-9]{{3}})+"
    return f"^[+-]?(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)(e[+-]?[0-9]+)?$"


def tidied(cells: pl.Series) -> pl.Series:
    """Return text in lower case, with plain digits, spaces and minus signs, and null if missing."""
    text = cells.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    text = text.str.replace("\N{MINUS SIGN}", "-", literal=True)
    return text.set(text.is_in(MISSING_WORDS).fill_null(False), None)


def looks_numeric(text: pl.Series) -> pl.Series:
    """Say which `tidied` cells are numbers under either decimal mark."""
    return text.str.contains(f"{_form('.')}|{_form(',')}|^[+-]?inf(inity)?$")


def as_numbers(cells: pl.Series, sheet: Sheet, request: Request) -> pl.Series:
    """Return Float64 values, with null for a missing one. Infinities are left to the caller."""
    if cells.dtype == pl.Null or cells.dtype.is_numeric():
        return cells.cast(pl.Float64).fill_nan(None)
    cells = cells.cast(pl.String)
    if (numbers := plain_numbers(cells)) is not None:
        return numbers.fill_nan(None)
    text = tidied(cells)
    sheet.refuse(cells, ~looks_numeric(text), "not a number; correct it or empty the cell")
    decimal = _decimal_mark(cells, text, sheet, request)
    bare = text.str.replace_all(f"[{_OTHER_MARK[decimal]} ']", "")
    if grouped := int((bare != text).sum()):
        sheet.note(f"read {count_of(grouped, 'value')} of {cells.name} with thousands separators")
    return bare.str.replace(",", ".", literal=True).cast(pl.Float64)


def plain_numbers(cells: pl.Series) -> pl.Series | None:
    """Convert text quickly, if it is all plain numbers that can be read in one way only."""
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count() > cells.null_count():
        return None
    certain = (
        _proofs(cells.head(_GLANCE), ".").any()
        or not cells.str.contains(_EITHER_WAY).any()
        or _proofs(cells, ".").any()
    )
    return numbers if certain else None


def _proofs(text: pl.Series, decimal: str) -> pl.Series:
    """Say which cells are numbers only if this is the decimal mark."""
    return text.str.contains(_form(decimal)) & ~text.str.contains(_form(_OTHER_MARK[decimal]))


def _decimal_mark(cells: pl.Series, text: pl.Series, sheet: Sheet, request: Request) -> str:
    points, commas = _proofs(text, "."), _proofs(text, ",")
    if points.any() or commas.any():
        mark, strays = (".", commas) if points.sum() >= commas.sum() else (",", points)
        why = f'but the decimal mark elsewhere in the column is "{mark}"; use one mark throughout'
        sheet.refuse(cells, strays, why)
        return mark
    unsure = text.str.contains(_EITHER_WAY)
    if not unsure.any():
        return "."
    option = request.roles.decimal
    if option and "decimal" in request.given:
        return option
    # Other columns can show that a mark is decimal. They cannot show that it groups thousands,
    # because loggers often format only some of their columns by the locale.
    used = {mark for mark in ".," if text.str.contains(mark, literal=True).any()}
    others = [each for each in sheet.frame if each.dtype == pl.String and each.name != cells.name]
    proven = {mark for mark in ".," if any(_proofs(each, mark).any() for each in others)}
    if len(used) == 1 and used == (proven or ({"."} if sheet.separator != ";" else set())):
        return used.pop()
    if option is None:
        sheet.refuse(
            cells,
            unsure,
            "which may have decimals or a thousands separator; "
            'name the decimal mark with --decimal "." or --decimal ","',
        )
    return option or "."
