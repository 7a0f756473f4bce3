"""Replays that cannot be read are skipped and named, as long as anything else can be read."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from playprint.errors import InputError, warn

_Result = TypeVar("_Result")

Skipped = dict[Path, str]
"""The refusal of each file."""


class NothingReadError(InputError):
    """Every replay was refused. A caller that has other files to read can go on without these."""

    def __init__(self, skipped: Skipped) -> None:
        super().__init__(skipped)
        self.skipped = skipped

    def __str__(self) -> str:
        causes = list(self.skipped.values())
        if len(causes) == 1:
            return causes[0]
        return "\n  ".join([f"none of the {len(causes):,} replays can be read:", *causes])


def without_skipped(results: Iterable[_Result | NothingReadError]) -> Iterator[_Result]:
    """Yield what was read. Then warn of each file that was not, or refuse if that is all."""
    skipped: Skipped = {}
    any_read = False
    for result in results:
        if isinstance(result, NothingReadError):
            skipped |= result.skipped
        else:
            any_read = True
            yield result
    if not any_read:
        raise NothingReadError(skipped)
    for path, cause in skipped.items():
        warn(f"skipped {path.name}: {cause}")
