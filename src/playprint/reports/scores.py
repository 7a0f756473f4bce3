"""Rows of an evaluation's table of scores, and counts of what a model holds."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from playprint.reports.parts import Finding


def score_of(scores: pl.DataFrame, method: str, model_of: str) -> dict[str, Any]:
    return scores.filter(method=method, model_of=model_of).row(0, named=True)


def with_interval(score: Mapping[str, Any], name: str, style: str) -> str:
    if score[name] is None:
        return ""
    low, high = score[f"{name}_low"], score[f"{name}_high"]
    return f"{score[name]:{style}}" + ("" if low is None else f" ({low:{style}} to {high:{style}})")


def learned(count: int, one: str, several: str = "") -> Finding:
    return Finding(f"{count:,}", f"{one if count == 1 else several or one + 's'} learned")
