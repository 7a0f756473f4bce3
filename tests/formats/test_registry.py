import polars as pl
import pytest

from playprint.errors import InputError
from playprint.formats import read_recordings, registry


def test_tables_of_different_formats_become_one_frame(tmp_path):
    (tmp_path / "a.CSV").write_text("user,t\n007,500\n")
    (tmp_path / "b.jsonl").write_text('{"user": 7, "t": 1500}\n')
    frame = read_recordings(tmp_path, columns={"player": "user"}, time_unit="ms")
    assert frame.rows() == [("007", 0.5), ("7", 1.5)]


def test_a_new_format_needs_only_its_reader(tmp_path, monkeypatch):
    def read(paths, **options):
        return pl.DataFrame({"player": [path.read_text() for path in paths]})

    monkeypatch.setitem(registry.READERS, ".demo", read)
    (tmp_path / "a.demo").write_text("ann")
    (tmp_path / "b.csv").write_text("player,t\nbob,1\n")
    assert read_recordings(tmp_path).rows() == [("ann", None), ("bob", 1)]


def test_an_unknown_extension_is_refused_with_the_known_ones(tmp_path):
    (tmp_path / "a.xyz").write_text("?")
    with pytest.raises(InputError, match=r"a\.xyz has an unknown extension; known are \.parquet"):
        read_recordings([tmp_path / "a.xyz"])


def test_a_level_without_a_doom_demo_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("t\n1\n")
    with pytest.raises(InputError, match="are for Doom demos"):
        read_recordings(tmp_path, level="a.wad")
