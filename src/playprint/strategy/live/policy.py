"""What every mode of play has in common."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from playprint.kernels import Ints
from playprint.strategy.live.match_history import MatchHistory


class Choice(NamedTuple):
    """`evidence` returns the rows and sides of the past games behind it, the weightiest first."""

    strategy: int
    evidence: Callable[[], tuple[Ints, Ints]] | None = None


class Policy(Protocol):
    """Chooses the strategies of one match."""

    def decide(self, history: MatchHistory) -> Choice | None:
        """Called after each observation. None keeps the current strategy."""
