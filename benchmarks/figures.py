"""A measured figure with its target, and how figures are printed."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measurement. `beside` holds what it should be read against, such as a peer's figure."""

    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    beside: str = ""

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and not self.value <= self.at_most
        too_low = self.at_least is not None and not self.value >= self.at_least
        return too_high or too_low

    def __str__(self) -> str:
        bounds = [
            f"{sign} {bound:g}"
            for sign, bound in ((">=", self.at_least), ("<=", self.at_most))
            if bound is not None
        ]
        verdict = f"{'MISSED' if self.missed else 'met'} {', '.join(bounds)}" if bounds else ""
        value = f"{self.value:.4g} {self.unit}"
        return f"{self.name:<62} {value:<12} {verdict:<16} {self.beside}".rstrip()


def show(figures: Iterable[Figure]) -> list[Figure]:
    """Print each figure as soon as it is measured, and return them all."""
    shown = []
    for figure in figures:
        print(figure, flush=True)
        shown.append(figure)
    return shown
