"""Strategies as the core gives them to a game: a number for each parameter."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from playprint.strategy.encoding.encoder import Encoder


class Outputs:
    """`categories` has, for each parameter that holds text, its values among the `strategies`."""

    def __init__(self, encoder: Encoder, strategies: Sequence[str]) -> None:
        named = encoder.parameters == ("strategy",)
        columns = zip(*map(json.loads, strategies), strict=True)
        self.categories = {
            name: sorted({str(each) for each in values if each is not None})
            if named or any(isinstance(each, str) for each in values)
            else []
            for name, values in zip(encoder.parameters, columns, strict=True)
        }

    def of(self, strategies: Sequence[str]) -> dict[str, Any]:
        """A row for each strategy. A pack's numbers are finite, so what is missing is marked."""
        rows = np.array(
            [list(map(_number, json.loads(each), self.categories.values())) for each in strategies]
        )
        return {"outputs": np.nan_to_num(rows), "missing": np.isnan(rows)}


def _number(value: Any, categories: list[str]) -> float:
    if value is None:
        return math.nan
    return float(categories.index(str(value)) if categories else value)
