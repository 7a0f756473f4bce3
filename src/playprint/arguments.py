"""Checks of the arguments that many functions share."""

import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Integral

from playprint.errors import InputError


def checked_whole(name: str, value: object, *, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}, not a whole number of {least} or more")
    return int(value)


def checked_seed(seed: object) -> int:
    return checked_whole("seed", seed, least=0)


def checked_choice(name: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise InputError(f"{name} is {value!r}; choose one of {', '.join(choices)}")
    return str(value)


def checked_name(name: object) -> str:
    """An id from a single call, spelled as a table would spell it."""
    return unicodedata.normalize("NFC", str(name))


def checked_names(names: Iterable[object]) -> list[str]:
    """Each id once, in order. One text is one id."""
    return list(dict.fromkeys(map(checked_name, [names] if isinstance(names, str) else names)))
