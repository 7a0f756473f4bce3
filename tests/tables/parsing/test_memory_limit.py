import gzip

import polars as pl
import pytest

import playprint as pp

ROWS = pl.select(stroke=0, t=pl.int_range(10_000), x=1, y=2)


@pytest.mark.parametrize("name", ["runs.csv", "runs.parquet", "runs.jsonl", "runs.csv.gz", None])
def test_a_table_beyond_the_limit_is_refused_until_that_is_raised(name, tmp_path, monkeypatch):
    source = ROWS if name is None else tmp_path / name
    if name == "runs.csv.gz":
        source.write_bytes(gzip.compress(ROWS.write_csv().encode()))
    elif name:
        pp.write_table(ROWS, source)
    monkeypatch.setenv("PLAYPRINT_MEMORY_GB", "0.0005")
    with pytest.raises(pp.InputError, match=r"beyond the limit of 0\.0005 GB.*PLAYPRINT_MEMORY_GB"):
        pp.read_strokes(source)
    monkeypatch.setenv("PLAYPRINT_MEMORY_GB", "0.005")
    assert len(pp.read_strokes(source)) == len(ROWS)


def test_files_count_together_and_are_refused_unread(file, tmp_path, monkeypatch):
    for name in "abc":
        file(b"\0" * 50_000, f"logs/{name}.csv")
    monkeypatch.setenv("PLAYPRINT_MEMORY_GB", "0.001")
    with pytest.raises(pp.InputError, match=r"logs would take about 0\.0018 GB"):
        pp.TrajectoryModel().fit(tmp_path / "logs")


def test_a_command_that_goes_by_partition_takes_more_than_the_limit(run, monkeypatch):
    for name in "abcd":
        pp.write_table(ROWS.with_columns(stroke=pl.lit(name)), f"logs/{name}.csv")
    monkeypatch.setenv("PLAYPRINT_MEMORY_GB", "0.002")
    monkeypatch.setenv("PLAYPRINT_PIECE_ROWS", "100")
    assert "beyond the limit" in run("info", "logs", code=2).stderr
    assert "40,000 rows" in run("convert", "logs", "--out", "all.csv").stdout


@pytest.mark.parametrize("setting", ["much", "0", "nan"])
def test_a_bad_limit_is_named(setting, monkeypatch):
    monkeypatch.setenv("PLAYPRINT_MEMORY_GB", setting)
    with pytest.raises(pp.InputError, match=f'PLAYPRINT_MEMORY_GB is "{setting}"'):
        pp.read_strokes(ROWS)
