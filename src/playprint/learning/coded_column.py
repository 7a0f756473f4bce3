"""A column whose values a model holds as numbers, and gives back as they were."""

import math
from typing import Any

from playprint.single_calls import as_category
from playprint.storage.layout import expect, storable, stored

_KINDS = ("number", "whole", "flag", "text")


@storable
class CodedColumn:
    """Text is held as its place in `categories`. `tables.coding` codes whole columns."""

    name: str = stored("name")
    kind: str = stored("kind")
    categories: tuple[str, ...] = stored("categories")

    def number(self, value: Any) -> float:
        """One value as a number: NaN if it is missing, and -1 for text that was never seen."""
        if value is None:
            return math.nan
        if self.kind == "text":
            return (
                self.categories.index(name)
                if (name := as_category(value)) in self.categories
                else -1.0
            )
        return float(value)

    def value(self, number: float) -> Any:
        """The reverse of `number`."""
        if self.kind == "text":
            return self.categories[min(max(int(number), 0), len(self.categories) - 1)]
        if self.kind == "flag":
            return bool(number)
        return round(number) if self.kind == "whole" else float(number)

    def check(self) -> None:
        expect(self.kind in _KINDS and (self.kind != "text" or self.categories), "a kind of column")
