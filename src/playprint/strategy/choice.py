"""A decision, and what it rests on."""

from collections.abc import Callable
from typing import NamedTuple

from playprint.kernels import Ints


class Choice(NamedTuple):
    """`evidence` returns the rows and sides of the past games behind it, the weightiest first."""

    strategy: int
    evidence: Callable[[], tuple[Ints, Ints]] | None = None
