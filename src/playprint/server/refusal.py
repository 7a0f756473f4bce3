"""Errors as the HTTP status and the message that a caller gets."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from playprint.errors import InputError, PlayprintError
from playprint.messages import Wording
from playprint.server.store import StoreError

CALLERS_WORDING = Wording(frame_name="rows", suggests_mapping=False)
"""A game sends `rows`, and has no use for the options of a command."""

_MOST_FAULTS = 3  # fields named in one refusal; more would hide the first
_LONGEST_MESSAGE = 500  # characters, since a message may quote the caller's input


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
    else:
        logging.getLogger("playprint").error("A call failed", exc_info=error)
        status, message = 500, "the server failed on this call; its log says why"
    # A message may quote the caller, whose text need not be valid Unicode.
    return status, message[:_LONGEST_MESSAGE].encode(errors="replace").decode()


def for_a_player(error: Exception, message: str) -> str:
    """Why the store failed may name its host, which is for the operator alone."""
    return "the store cannot be used just now" if isinstance(error, StoreError) else message


def naming_fields(faults: Iterable[Mapping[str, Any]]) -> str:
    """One fault for each of the first few fields that have any."""
    found: dict[str, str] = {}
    for fault in faults:
        location = [str(part) for part in fault["loc"] if part not in ("body", "path", "query")]
        if fault["type"] == "json_invalid":
            location = []
        field = ".".join(
            part
            for part in location[:3]
            if not part.startswith(("constrained-", "function-"))
            and ("[" not in part or part == "[key]")
        )
        found.setdefault("".join(location[:1]), f"{field or 'the message'}: {fault['msg']}")
    return "; ".join(list(found.values())[:_MOST_FAULTS])
