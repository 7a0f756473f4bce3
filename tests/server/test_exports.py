"""No odd record makes an export unfit for `fit`."""

import shutil
from pathlib import Path

import polars as pl
import pytest
import skirmish
from server_calls import store_unchecked, stroke, teach

import playprint as pp
from playprint.errors import collected_warnings
from playprint.games.maze_arena import simulate
from playprint.server.exporting import as_tables
from playprint.server.store import FILE

EPOCH = 1_700_000_000_000


@pytest.fixture(scope="module")
def life():
    return simulate("courtyard", players=1, lives=1, seconds=3).drop("player", "episode")


def exported(server, table):
    with collected_warnings() as warnings:
        return as_tables(server.store)[server.first, table], warnings


def test_strokes_in_several_units_export_in_the_models(serve, models):
    teach(server := serve(models["ghost"]), "p", 3)
    teach(server, "q", 3, seconds=30, time_unit=60)
    points = [[EPOCH + 1000 * t, x, y] for t, x, y in stroke("", 0)["points"]]
    assert "in ms" in server("learn", player="r", id="1", points=points)["warnings"][0]
    store_unchecked(server.store, "s", "ghost", "stroke", {"points": points})
    table, warnings = exported(server, "strokes")
    spans = table.group_by("player", "stroke").agg(pl.max("t") - pl.min("t"))["t"]
    assert (spans.to_list(), warnings) == (pytest.approx([0.5] * 8), [])
    assert pp.TrajectoryModel().fit(table).summary()["strokes"] == 8


def test_text_where_the_model_has_numbers_is_refused(serve, models):
    rows = skirmish.matches(1).with_columns(safety=pl.lit("high")).to_dicts()
    with pytest.raises(pp.InputError, match=r'safety is "high", but was a number'):
        serve(models["commander"])("record", player="p", id="1", rows=rows)


def test_odd_tracks_are_put_on_one_clock_and_lose_only_their_odd_cells(serve, models, life):
    server, ours = serve(models["runner"]), life.with_columns(shield=50)
    stamps = pl.from_epoch(EPOCH + (pl.col("t") * 1000).round().cast(int), "ms").dt.to_string()
    odd = [{"t": EPOCH + pl.col("t") * 1000}, {"t": stamps}, {"shield": pl.lit("heavy")}]
    for number, change in enumerate([{}, {}, *odd]):
        server("record", player="p", id=str(number), rows=ours.with_columns(**change).to_dicts())
    table, [warning] = exported(server, "tracks")
    assert f'emptied {len(life)} cells of shield, as the rest are numbers: "heavy"' in warning
    assert table["t"].to_list() == pytest.approx(life["t"].to_list() * 5, abs=1e-5)
    assert len(pp.read_tracks(table)) == 5 * len(life)


def test_a_record_that_no_fit_can_read_is_left_out_and_named(serve, models, life):
    server = serve(models["runner"])
    for number in range(3):
        server("record", player="p", id=str(number), rows=life.to_dicts())
    rows = life.with_columns(player=pl.lit("q"), episode=pl.lit("1"), x=pl.lit("far")).to_dicts()
    store_unchecked(server.store, "q", "runner", "track", {"rows": rows}, {})
    table, warnings = exported(server, "tracks")
    assert ["'old 1' of 'q'" in warnings[0], "'old 0' of 'q'" in warnings[1]] == [True, True]
    assert len(pp.read_tracks(table)) == 3 * len(life)


def test_records_take_the_column_names_of_the_latest_fit(serve, models, life, tmp_path):
    serve(models["runner"])("record", player="p", id="1", rows=life.to_dicts())
    theirs = life.rename({"x": "East"})
    pp.BotModel().fit(theirs, columns={"x": "East"}).save(path := tmp_path / "runner.playprint")
    (server := serve(path))("record", player="p", id="2", rows=theirs.to_dicts())
    assert exported(server, "tracks")[0]["East"].to_list() == life["x"].to_list() * 2


def test_of_two_records_that_clash_the_later_is_left_out(serve, models):
    server, game = serve(models["commander"]), skirmish.matches(1)
    for name in ("p", "q"):
        server(
            "record",
            player=name,
            id="1",
            rows=game.with_columns(pl.col("player") + name).to_dicts(),
        )
    table, [warning] = exported(server, "matches")
    assert "'1' of 'q'" in warning
    assert len(pp.read_matches(table)) == len(game)


def test_an_export_leaves_an_older_store_to_its_server(run, tmp_path):
    shutil.copy(old := Path(__file__).with_name("profiles_1.sqlite"), tmp_path / FILE)
    assert "strokes.parquet" in run("export", "--data", tmp_path, "--out", "out").output
    assert (tmp_path / FILE).read_bytes() == old.read_bytes()
