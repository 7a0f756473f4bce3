import pytest
from bot_cases import roamer

import playprint as pp
from playprint.bots.papers import codebook
from playprint.bots.training import pipeline
from playprint.model import from_file
from playprint.storage.model_file import read_model_file


@pytest.fixture
def path(tmp_path):
    roamer("bayesian").save(tmp_path / "m.playprint")
    return tmp_path / "m.playprint"


def test_a_file_keeps_its_own_scales_when_the_defaults_change(path, monkeypatch):
    expected = roamer("bayesian").run(lives=1, seconds=3)
    monkeypatch.setattr(pipeline, "_GRID", None)
    for name in ("_UNIT_CELLS", "_DIRECTIONS", "_HORIZON_SECONDS"):
        monkeypatch.setattr(codebook, name, 3)
    assert pp.load(path).run(lives=1, seconds=3).equals(expected)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("cell_seconds", 0),
        ("max_nodes", 0),
        ("run_quantile", 2),
        ("unit_cells", 0),
        ("directions", 0),
        ("horizon_seconds", 1e12),
    ],
)
def test_a_stored_scale_out_of_range_is_refused(path, key, value):
    contents = read_model_file(path)
    grid, [(_, fitted_map)] = contents.state["grid"], contents.state["maps"]
    (grid if key in grid else fitted_map["codebook"])[key] = value
    with pytest.raises(pp.ModelFileError, match="damaged"):
        from_file(pp.BotModel, contents, path)
