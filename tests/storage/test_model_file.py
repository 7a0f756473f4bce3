import json

import numpy as np
import playthings
import pytest
from safetensors.numpy import save_file

import playprint as pp
from playprint.files import kind_of
from playprint.storage import model_file


@pytest.fixture(scope="module")
def model():
    return pp.TrajectoryModel(method="clusters").fit(playthings.arcs(each=5))


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "m.playprint")
    return tmp_path / "m.playprint"


def test_a_file_cut_anywhere_is_refused(path):
    whole = path.read_bytes()
    for size in (0, 7, 8, 100, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(pp.ModelFileError, match="cut short"):
            pp.load(path)


def test_a_changed_bit_anywhere_is_refused(path):
    whole = path.read_bytes()
    header = 8 + int.from_bytes(whole[:8], "little")
    rng = np.random.default_rng(0)
    for at in [*rng.integers(header - 8, size=150), *rng.integers(header, len(whole), 30)]:
        changed = bytearray(whole)
        changed[at] ^= 1 << rng.integers(5)
        path.write_bytes(changed)
        with pytest.raises(pp.ModelFileError):
            pp.load(path)


def test_a_newer_format_asks_for_an_upgrade(path):
    save_file({"weights": np.zeros(3)}, path, metadata={"playprint": json.dumps({"format": 999})})
    with pytest.raises(pp.ModelFileError, match=r"format 999.*upgrade"):
        pp.load(path)


def test_another_kind_of_model_is_named(model, path):
    model_file.write_model_file(model_file.ModelFile("weather", {}, {}, {}, None), path)
    for load in (pp.load, pp.TrajectoryModel.load):
        with pytest.raises(pp.ModelFileError, match="a model of weather"):
            load(path)


def test_a_foreign_or_missing_file_is_refused(path):
    save_file({"weights": np.zeros(3)}, path)
    with pytest.raises(pp.ModelFileError, match="not a playprint model"):
        pp.load(path)
    with pytest.raises(pp.ModelFileError, match="no such"):
        pp.load(path.with_name("absent.playprint"))


def test_a_failed_save_keeps_the_earlier_file(model, path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(pp.InputError, match="No space left"):
        model.save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_model_is_recognised_under_any_name(path):
    assert kind_of(path.rename(path.with_name("ghost.bin"))) == "model"
    path.with_name("a.csv").write_text("x,y\n")
    assert kind_of(path.with_name("a.csv")) is None
