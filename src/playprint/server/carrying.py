"""Carrying stored records over to a fit with other columns, and saying what could not be."""

from collections.abc import Mapping
from typing import Any

from playprint.errors import InputError
from playprint.messages import listing
from playprint.server.store.snapshots import Fault
from playprint.tables import FLAG_WORDS

Body = dict[str, Any]

UNREADABLE = (InputError, LookupError, TypeError, ValueError, AttributeError)
"""What a stored record may raise. An earlier release may have kept it unchecked."""

_LONGEST_REASON = 300  # characters, since a message may quote the record


def for_columns(sent: Mapping[str, Any], numeric: Mapping[str, bool]) -> tuple[Body, list[str]]:
    """Values for a model's columns, and the names of those that are text in place of a number.

    Those are None, as are the columns that were not sent.
    """
    values, unfit = {**dict.fromkeys(numeric), **sent}, []
    for name, value in sent.items():
        if type(value) is str and numeric.get(name):
            try:
                values[name] = float(FLAG_WORDS.get(value.strip().lower(), value))
            except ValueError:
                values[name] = None
                unfit += [name] if value.strip() else []
    return values, unfit


def left_out_fault(number: int, names: list[str]) -> Fault:
    return Fault(number, False, 1, f"{listing(names)}: text, where the model has numbers")


def lost_fault(number: int, error: Exception) -> Fault:
    reason = str(error) if isinstance(error, InputError) else f"it is malformed: {error!r}"
    return Fault(number, True, 1, reason[:_LONGEST_REASON].encode(errors="replace").decode())
