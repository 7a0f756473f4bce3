"""Text that a spreadsheet would run as a formula, kept as text by an apostrophe before it."""

import re

import polars as pl

# The first characters that OWASP lists under CSV injection. Text that already has apostrophes
# before one gets another, so that the escape can be undone exactly.
_FORMULA = r"'*[=+\-@\t\r]"
_NEGATIVE_NUMBER = r"^-[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?$"


def escape_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before each text cell and column name that could be a formula."""
    text = pl.col(pl.String)
    risky = text.str.contains(f"^{_FORMULA}") & ~text.str.contains(_NEGATIVE_NUMBER)
    guarded = frame.with_columns(pl.when(risky).then(text.str.replace("^", "'")).otherwise(text))
    return guarded.rename(lambda name: f"'{name}" if re.match(_FORMULA, name) else name)


def unescape_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Undo `escape_formulas`."""
    plain = frame.with_columns(pl.col(pl.String).str.replace(f"^'({_FORMULA})", "$1"))
    return plain.rename(lambda name: re.sub(f"^'({_FORMULA})", r"\1", name))
