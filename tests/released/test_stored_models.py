"""Files of every format version must open, and answer as they did, in every later release.

Run this file to write a small model of each method in the current format, and to record the
answers of every file that has none yet. It never replaces a file.
"""

import json
import math
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from released_calls import ANSWERS, DRAWS
from scipy.stats import ks_2samp

import playprint as pp
from playprint.storage.model_file import FORMAT_VERSION

HERE = Path(__file__).parent
FILES = sorted(HERE.glob("format_*/*.playprint"))
SEEDS = range(100)
# There are some 200 comparisons, so another random generator fails one in about 1 case of 500.
CHANCE = 1e-5

each_file = pytest.mark.parametrize("path", FILES, ids=lambda p: f"{p.parent.name}-{p.stem}")


def plain(value):
    if isinstance(value, pl.DataFrame):
        return plain(value.to_dict(as_series=False))
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(each) for each in value]
    if isinstance(value, float):
        return None if math.isnan(value) else float(f"{value:.6g}")
    return value.item() if isinstance(value, np.generic) else value


def answers(path):
    calls = ANSWERS[path.stem.split("-")[0]](lambda: pp.load(path))
    return plain({"summary": pp.load(path).summary(), **dict(calls)})


def draws(path):
    calls = DRAWS[path.stem.split("-")[0]](lambda: pp.load(path))
    return {name: plain([draw(seed) for seed in SEEDS]) for name, draw in calls}


def recorded(path):
    return json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


def assert_holds(found, expected, place=""):
    """An answer may gain fields and columns."""
    if isinstance(expected, dict):
        for key in expected:
            assert_holds(found[key], expected[key], f"{place}/{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), place
        for at, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{place}/{at}")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-4, abs=1e-3), place
    else:
        assert found == expected, place


def test_there_is_a_file_of_each_version_and_of_each_method():
    from model_cases import CASES

    assert all(any(HERE.glob(f"format_{n}/*.playprint")) for n in range(1, FORMAT_VERSION + 1))
    newest = {path.stem for path in HERE.glob(f"format_{FORMAT_VERSION}/*.playprint")}
    assert newest == {case.name for case in CASES}


@each_file
def test_a_stored_model_answers_as_it_did_also_when_saved_again(path, tmp_path):
    pp.load(path).save(tmp_path / path.name)
    for each in (path, tmp_path / path.name):
        assert_holds(answers(each), recorded(path)["answers"])


@pytest.mark.parametrize(
    "path",
    [path for path in FILES if not path.stem.startswith("activities")],
    ids=lambda p: f"{p.parent.name}-{p.stem}",
)
def test_a_stored_model_draws_from_the_same_distributions(path):
    found = draws(path)
    for name, expected in recorded(path)["draws"].items():
        pairs = zip(np.array(found[name]).T, np.array(expected).T, strict=True)
        for feature, (ours, theirs) in enumerate(pairs):
            # Rounding must not tell two sets of equal values apart.
            digits = 3 - math.floor(math.log10(np.abs(theirs).max() + 1))
            same = ks_2samp(ours.round(digits), theirs.round(digits), method="asymp")
            assert same.pvalue > CHANCE, (name, feature)


if __name__ == "__main__":
    from model_cases import write_small_models

    write_small_models(HERE / f"format_{FORMAT_VERSION}")
    for file in HERE.glob("format_*/*.playprint"):
        if not file.with_suffix(".json").exists():
            text = json.dumps({"answers": answers(file), "draws": draws(file)}, separators=",:")
            file.with_suffix(".json").write_text(text + "\n", encoding="utf-8")
