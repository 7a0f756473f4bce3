"""Situations in words."""

import numpy as np
import pytest

from playprint.decisions.analysis.vocabulary import _levels
from playprint.learning.coded_column import CodedColumn


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (np.arange(9) / 3, "pot is at most 0.667"),
        (np.arange(9) * 1e6, "pot is at most 2,000,000"),
        (1000 + np.arange(9) / 8, "pot is at most 1,000.25"),
        ([0.1, 0.2], "pot is 0.1"),
    ],
)
def test_a_limit_is_short_and_still_true(values, words):
    values = np.array(values, dtype=np.float32)
    said, holds = next(_levels(CodedColumn("pot", "number", ()), values))
    assert said == words
    assert (holds == (values <= np.float32(said.split()[-1].replace(",", "")))).all()
