"""Files of every format version must open, and answer as they did, in every later release.

Run this file to write the files for a new version or a new kind of model. It never replaces one.
"""

import json
from pathlib import Path

import polars as pl
import pytest
from model_cases import CASES
from polars.testing import assert_frame_equal

import playprint as pp
from playprint.storage.model_file import FORMAT_VERSION

HERE = Path(__file__).parent
BY_NAME = {case.name: case for case in CASES}


def test_there_is_a_file_of_each_version_and_of_each_method():
    assert all(any(HERE.glob(f"format_{n}/*.playprint")) for n in range(1, FORMAT_VERSION + 1))
    assert {path.stem for path in HERE.glob(f"format_{FORMAT_VERSION}/*.playprint")} == set(BY_NAME)


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("format_*/*.playprint")), ids=lambda p: f"{p.parent.name}-{p.stem}"
)
def test_a_stored_model_opens_whole(path, tmp_path):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    pp.load(path).save(tmp_path / "again.playprint")
    for model in (pp.load(path), pp.load(tmp_path / "again.playprint")):
        assert expected["summary"].items() <= model.summary().items()
        for found, columns in zip(
            BY_NAME[path.stem].answers(model), expected["answers"], strict=False
        ):
            wanted = pl.DataFrame(columns)
            assert_frame_equal(
                found.select(wanted.columns), wanted, check_dtypes=False, abs_tol=1e-3
            )


# Sizes that a model's file states for itself, turned down to keep these files small.
SMALL = {
    "activities.auto.signal_views.FILTERS": 5,
    "activities.timelines.committee.HIDDEN": 4,
    "activities.timelines.inference.MAX_FLUENTS": 12,
    "activities.timelines.joins.MAX_FLUENTS": 12,
    "strategy.auto.stage.TREES": 4,
    "strategy.chances.TREES": 2,
    "trajectories.auto.correction.NETWORKS": 1,
    "trajectories.auto.correction.WIDTHS": (8, 8, 20),
    "trajectories.auto.imitator.OWN_STROKES": 3,
    "trajectories.auto.imitator.POPULATION_STROKES": 6,
    "trajectories.auto.neighbourhood.TREES": 2,
    "trajectories.identity.DIMENSIONS": 4,
    "trajectories.identity.HIDDEN": 8,
    "trajectories.state.SCENES": 8,
}

if __name__ == "__main__":
    for name, value in SMALL.items():
        pytest.MonkeyPatch().setattr(f"playprint.{name}", value)
    for case in CASES:
        target = HERE / f"format_{FORMAT_VERSION}" / f"{case.name}.playprint"
        if not target.exists():
            fitted = case.fit(
                {"trajectories-auto": 1.0, "strategy-auto": 1.0}.get(
                    case.name, 0.5 if case.variant else 0.1
                )
            )
            fitted.save(target)
            # The last answer is drawn at random, which a later NumPy may do in another way.
            answers = [
                frame.with_columns(pl.col(pl.Float64).round(5)).to_dict(as_series=False)
                for frame in case.answers(fitted)[:-1]
            ]
            text = json.dumps({"summary": fitted.summary(), "answers": answers})
            target.with_suffix(".json").write_text(text + "\n", encoding="utf-8")
