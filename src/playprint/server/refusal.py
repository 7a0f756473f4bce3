"""How the server says no."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from playprint.errors import InputError, PlayprintError
from playprint.tables.sources import FRAME_NAME
from playprint.tables.table import MAPPING_ADVICE

_MOST_FAULTS, _LONGEST = 3, 500


class RefusedError(PlayprintError):
    """A refusal, with its HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def status_and_message(error: Exception) -> tuple[int, str]:
    """Any error as what the caller is told. One that is our own fault is logged."""
    if isinstance(error, ValidationError):
        status, message = 422, naming_fields(error.errors())
    elif isinstance(error, RefusedError):
        status, message = error.status, str(error)
    elif isinstance(error, PlayprintError):
        status, message = 422 if isinstance(error, InputError) else 503, str(error)
        message = in_callers_words(message)
    else:
        logging.getLogger("playprint").error("A call failed", exc_info=error)
        status, message = 500, "the server failed on this call; its log says why"
    # A message may quote the caller, whose text need not be valid Unicode.
    return status, message[:_LONGEST].encode(errors="replace").decode()


def in_callers_words(message: str) -> str:
    """A game sends `rows`, and has no use for the options of a command."""
    return message.replace(FRAME_NAME, "rows").partition(MAPPING_ADVICE)[0]


def naming_fields(faults: Iterable[Mapping[str, Any]]) -> str:
    """One fault for each of the first few fields that have any."""
    found: dict[str, str] = {}
    for fault in faults:
        place = [str(part) for part in fault["loc"] if part not in ("body", "path")]
        if fault["type"] == "json_invalid":
            place = []
        field = ".".join(
            part
            for part in place[:3]
            if not part.startswith(("constrained-", "function-"))
            and ("[" not in part or part == "[key]")
        )
        found.setdefault("".join(place[:1]), f"{field or 'the message'}: {fault['msg']}")
    return "; ".join(list(found.values())[:_MOST_FAULTS])
