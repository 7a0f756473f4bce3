"""Files whose extension says nothing, and cells that an earlier model took whole."""

from pathlib import Path

import playthings
import polars as pl
import pytest

import playprint as pp
from playprint.model import roles_of

STORED = Path(__file__).parent.parent / "released" / "format_1"


@pytest.mark.parametrize("partition_rows", ["1", "100000"])
def test_a_named_format_serves_convert_and_predict(run, monkeypatch, partition_rows):
    monkeypatch.setenv("PLAYPRINT_PIECE_ROWS", partition_rows)
    Path("logs").mkdir()
    queries = playthings.queries_of(playthings.arcs(each=1, wind=0.05))
    for (player,), rows in queries.group_by("player"):
        rows.write_csv(f"logs/session_{player}")
    assert "--format" in run("convert", "logs", "--out", "all.csv", code=2).stderr
    run("convert", "logs", "--format", "csv", "--out", "all.csv")
    assert len(pl.read_csv("all.csv")) == 3
    model = STORED / "trajectories-clusters.playprint"
    run("trajectories", "predict", model, "logs", "--format", "csv", "--out", "paths.csv")
    assert len(pl.read_csv("paths.csv")) == 150


def test_a_model_of_format_1_still_gets_a_vector_as_the_text_that_it_learned(tmp_path):
    pp.load(STORED / "bots-auto.playprint").save(tmp_path / "again")
    tracks = pl.DataFrame({"t": [0.0, 0.1], "x": [0, 1], "y": 0, "cell": ["(1, 2)", "(3, 4)"]})
    assert pp.read_tracks(tracks).features == ("cell.x", "cell.y")
    assert pp.read_tracks(tracks, roles=roles_of(pp.load(tmp_path / "again"))).features == ("cell",)
