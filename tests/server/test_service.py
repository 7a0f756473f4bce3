"""Calls that overlap, and games with names of their own, on a service in this process."""

import asyncio
import shutil
import threading
from contextlib import closing
from pathlib import Path

import playthings
import polars as pl
import pytest
import skirmish
from in_process import both_stores
from server_calls import SEEN

import playprint as pp
from playprint.errors import collected_warnings
from playprint.server.exporting import as_tables
from playprint.server.store import Record, StoreError, erasure, open_store, records

THEIRS = {"game": "Match No", "player": "User", "t": "Clock ms", "outcome": "Result"}


async def begun(service, opponent):
    handle = (await service.ask("start", "commander", opponent=opponent))["handle"]
    await service.ask("observe", handle=handle, **SEEN)
    return handle


def test_played_and_recorded_games_export_as_one_table_for_the_first_fits_options(serve, tmp_path):
    logs = skirmish.matches(12).with_columns(pl.col("t") * 1000)
    options = {"columns": THEIRS, "time_unit": "ms"}
    path = tmp_path / "commander.playprint"
    pp.StrategyModel().fit(logs.rename(THEIRS), **options).save(path)
    service, games = serve(path), logs.partition_by("game", include_key=False)
    spellings = ({"t": "Clock ms", "safety": "Safety"}, {"t": "CLOCK MS"}, {})

    async def play():
        await service.ask("finish", handle=await begun(service, "007"), outcome=1)
        for player, game, names in zip("abc", games, spellings, strict=False):
            rows = game.rename(names).to_dicts()
            await service.ask("record", "commander", player=player, id="1", rows=rows)

    service.run(play())
    exported = as_tables(service.store)["commander", "matches"]
    assert pp.read_matches(exported, **options).frame["game"].n_unique() == 4
    assert serve(path)("summary", "commander")["games"] == 13


@both_stores
def test_what_was_sent_before_an_erasure_does_not_outlast_it(serve, models):
    service = serve(models["commander"], models["ghost"])
    rows = skirmish.matches(1).to_dicts()
    points = playthings.arc(0.3, (0, 0), (100, 0)).tolist()

    async def overlap():
        handles = [await begun(service, "p") for _ in range(3)]
        await asyncio.gather(
            *(service.ask("finish", handle=handle, outcome=1) for handle in handles),
            *(service.ask("learn", "ghost", player="p", id=n, points=points) for n in "123"),
            service.ask("record", "commander", player="p", id="1", rows=rows),
            service.ask("erase", player="p"),
        )

    service.run(overlap())
    assert not list(records.every(service.store, "p"))
    assert "p" not in service.models["ghost"].model.players
    assert service("summary", "commander")["games"] == 40


def test_an_erasure_does_not_need_the_models_file(serve, models, tmp_path):
    service = serve(path := Path(shutil.copy(models["commander"], tmp_path)))
    path.unlink()

    async def play_and_erase():
        for opponent in ("p", "q"):
            await service.ask("finish", handle=await begun(service, opponent), outcome=1)
        await service.ask("erase", player="p")

    service.run(play_and_erase())
    assert service("summary", "commander")["games"] == 41


def test_an_erased_opponents_score_does_not_come_back_from_the_file(serve, models, tmp_path):
    model, path = pp.load(models["commander"]), tmp_path / "commander.playprint"
    match = model.start(opponent="p", win_rate=0.5)
    match.observe(**SEEN)
    match.finish(1)
    model.save(path)
    serve(path)("erase", player="p")
    assert "p" not in serve(path).models["commander"].model._fitted.profiles


def test_an_erasure_waits_for_no_export_and_says_what_is_left(tmp_path, monkeypatch):
    # An erasure that did wait would outlast the limit of the whole test.
    monkeypatch.setattr("playprint.server.store.sqlite._BUSY_SECONDS", 700)
    with closing(open_store(tmp_path)) as store:
        records.add(store, [Record("vanishing", "ghost", "stroke", name, {}) for name in "123"])
        next(reading := records.every(store))
        with collected_warnings() as warnings:
            assert erasure.erase(store, "vanishing", remember=False) == 3
        assert "erase again" in warnings[0]
        reading.close()
        erasure.erase(store, "vanishing", remember=False)
        assert not any(b"vanishing" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_style_is_the_models_own_and_lets_other_calls_in(serve, tmp_path):
    strokes, path = playthings.arcs(each=8), tmp_path / "ghost.playprint"
    rocks = strokes.unique("stroke", keep="first").select("stroke", "x", "y", kind=pl.lit("rock"))
    (model := pp.TrajectoryModel().fit(strokes, objects=rocks)).save(path)
    service, expected = serve(path), model.styles().row(0, named=True)

    async def style():
        await service.ask("style", "ghost", player=expected["player"])
        asking = asyncio.create_task(service.ask("style", "ghost", player=expected["player"]))
        await asyncio.sleep(0)
        assert not asking.done()
        return await asking

    assert service.run(style())["traits"]["sidestep_rock"] == expected["sidestep_rock"]


def test_a_few_rows_that_span_too_long_are_refused_at_once(serve, models):
    rows = [{"episode": "0", "fluent": "a", "start": 0, "end": 1e6}]
    with pytest.raises(pp.InputError, match=r"rows: .* limit of"):
        serve(models["doings"])("segment", "doings", rows=rows)


def test_inference_does_not_hold_the_lock_that_a_new_watch_needs(models):
    model = pp.load(models["doings"])
    inferring = threading.Thread(target=model.infer, args=(playthings.routines(each=1),))
    with model._lock:
        inferring.start()
        inferring.join(30)
        assert not inferring.is_alive()


def test_a_finish_that_the_disk_refused_can_be_repeated_and_counts_once(serve, models, monkeypatch):
    service = serve(models["commander"])

    def full(record):
        monkeypatch.undo()
        raise StoreError("the disk is full")

    async def play():
        handle = await begun(service, "p")
        monkeypatch.setattr(service.gateway, "add", full)
        with pytest.raises(StoreError):
            await service.ask("finish", handle=handle, outcome=1)
        twice = (service.ask("finish", handle=handle, outcome=1) for _ in range(2))
        first, second = await asyncio.gather(*twice, return_exceptions=True)
        assert (first, second.status) == ({}, 404)

    service.run(play())
    assert service("player", player="p")["matches"] == 1
    assert service("summary", "commander")["games"] == 41


def test_a_profile_too_large_for_one_answer_is_left_to_the_command(serve, models, monkeypatch):
    service, points = serve(models["ghost"]), playthings.arc(0.2, (0, 0), (400, 0)).tolist()
    service("learn", "ghost", player="ada", id="1", points=points)
    monkeypatch.setattr("playprint.server.limits.EXPORT_BYTES", 100)
    with pytest.raises(pp.PlayprintError, match="limit of 100 bytes a call; use the command"):
        service("export", player="ada")
    assert service("export", player="bob")["records"] == []


def test_spawn_warns_alike_of_an_unknown_and_an_erased_player_and_names_no_other(serve, models):
    service = serve(models["runner"])

    def warnings(player):
        return service("spawn", "runner", player=player).get("warnings")

    assert warnings("p01") is None
    [unknown] = warnings("p0l")
    assert "'p0l'" in unknown
    assert "p01" not in unknown
    assert "p02" not in unknown
    service("erase", player="p01")
    assert warnings("p01") == [unknown.replace("p0l", "p01")]
