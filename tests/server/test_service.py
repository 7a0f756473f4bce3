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

import playprint as pp
from playprint.errors import collected_warnings
from playprint.server.call import resolve
from playprint.server.calls import CALLS, SERVED
from playprint.server.exporting import as_tables
from playprint.server.service import Service
from playprint.server.store import Record, Store, StoreError

THEIRS = {"game": "Match No", "player": "User", "t": "Clock ms", "outcome": "Result"}
SEEN = {"t": 0, "own": skirmish.opening(), "theirs": skirmish.opening()}


@pytest.fixture
def serve(tmp_path):
    services = []

    def start(*paths):
        services.append(Service(paths, tmp_path / "data", SERVED))
        return services[-1]

    yield start
    for service in services:
        service.store.close()


async def ask(service, name, model=None, **args):
    calls = [call for call in CALLS if name in call.names]
    given = {key: args.pop(key, None) for key in ("handle", *["player"] * (calls[0].on is str))}
    call, context = resolve(service, calls, given | {"model": model}, None)
    return await call.answer(context, call.arguments.model_validate(args))


async def begun(service, opponent):
    handle = (await ask(service, "start", "commander", opponent=opponent))["handle"]
    await ask(service, "observe", handle=handle, **SEEN)
    return handle


def test_played_and_recorded_games_export_as_one_table_for_the_first_fits_options(serve, tmp_path):
    logs = skirmish.matches(12).with_columns(pl.col("t") * 1000)
    options = {"columns": THEIRS, "time_unit": "ms"}
    path = tmp_path / "commander.playprint"
    pp.StrategyModel().fit(logs.rename(THEIRS), **options).save(path)
    service, games = serve(path), logs.partition_by("game", include_key=False)
    spellings = ({"t": "Clock ms", "safety": "Safety"}, {"t": "CLOCK MS"}, {})

    async def play():
        await ask(service, "finish", handle=await begun(service, "007"), outcome=1)
        for player, game, names in zip("abc", games, spellings, strict=False):
            rows = game.rename(names).to_dicts()
            await ask(service, "record", "commander", player=player, id="1", rows=rows)

    asyncio.run(play())
    exported = as_tables(service.store.records())["commander", "matches"]
    assert pp.read_matches(exported, **options).frame["game"].n_unique() == 4
    assert serve(path).models["commander"].model.summary()["games"] == 13


def test_what_was_sent_before_an_erasure_does_not_outlast_it(serve, models):
    service = serve(models["commander"], models["ghost"])
    rows = skirmish.matches(1).to_dicts()
    points = playthings.arc(0.3, (0, 0), (100, 0)).tolist()

    async def overlap():
        handles = [await begun(service, "p") for _ in range(3)]
        await asyncio.gather(
            *(ask(service, "finish", handle=handle, outcome=1) for handle in handles),
            *(ask(service, "learn", "ghost", player="p", id=n, points=points) for n in "123"),
            ask(service, "record", "commander", player="p", id="1", rows=rows),
            ask(service, "erase", player="p"),
        )

    asyncio.run(overlap())
    assert not list(service.store.records("p"))
    assert "p" not in service.models["ghost"].model.players
    assert service.models["commander"].model.summary()["games"] == 40


def test_an_erasure_does_not_need_the_models_file(serve, models, tmp_path):
    service = serve(path := Path(shutil.copy(models["commander"], tmp_path)))
    path.unlink()

    async def play_and_erase():
        for opponent in ("p", "q"):
            await ask(service, "finish", handle=await begun(service, opponent), outcome=1)
        await ask(service, "erase", player="p")

    asyncio.run(play_and_erase())
    assert service.models["commander"].model.summary()["games"] == 41


def test_an_erased_opponents_score_does_not_come_back_from_the_file(serve, models, tmp_path):
    model, path = pp.load(models["commander"]), tmp_path / "commander.playprint"
    match = model.start(opponent="p", win_rate=0.5)
    match.observe(**SEEN)
    match.finish(1)
    model.save(path)
    asyncio.run(ask(serve(path), "erase", player="p"))
    assert "p" not in serve(path).models["commander"].model._fitted.profiles


def test_an_erasure_waits_for_no_export_and_says_what_is_left(tmp_path, monkeypatch):
    # An erasure that did wait would outlast the limit of the whole test.
    monkeypatch.setattr("playprint.server.store._BUSY_MILLISECONDS", 700_000)
    with closing(Store(tmp_path)) as store:
        for name in "123":
            store.add(Record("vanishing", "ghost", "stroke", name, {}))
        next(reading := store.records())
        with collected_warnings() as warnings:
            assert store.erase("vanishing", remember=False) == 3
        assert "erase again" in warnings[0]
        reading.close()
        store.erase("vanishing", remember=False)
        assert not any(b"vanishing" in path.read_bytes() for path in tmp_path.iterdir())


def test_players_who_load_at_once_hold_up_nobody_who_is_loaded(serve, models, monkeypatch):
    service, go_on = serve(models["ghost"]), threading.Event()
    points = playthings.arc(0.3, (0, 0), (100, 0)).tolist()

    def learn(player, name):
        return ask(service, "learn", "ghost", player=player, id=name, points=points)

    async def crowd():
        await learn("loaded", "1")
        monkeypatch.setattr(service.models["ghost"], "_replay", lambda _: go_on.wait() and None)
        others = asyncio.gather(*(learn(str(player), "1") for player in range(40)))
        await asyncio.sleep(0)
        try:
            assert (await asyncio.wait_for(learn("loaded", "2"), 20))["learned"]
        finally:
            go_on.set()
            await others

    asyncio.run(crowd())


def test_a_style_is_the_models_own_and_lets_other_calls_in(serve, tmp_path):
    strokes, path = playthings.arcs(each=8), tmp_path / "ghost.playprint"
    rocks = strokes.unique("stroke", keep="first").select("stroke", "x", "y", kind=pl.lit("rock"))
    (model := pp.TrajectoryModel().fit(strokes, objects=rocks)).save(path)
    service, expected = serve(path), model.styles().row(0, named=True)

    async def style():
        await ask(service, "style", "ghost", player=expected["player"])
        asking = asyncio.create_task(ask(service, "style", "ghost", player=expected["player"]))
        await asyncio.sleep(0)
        assert not asking.done()
        return await asking

    assert asyncio.run(style())["traits"]["sidestep_rock"] == expected["sidestep_rock"]


def test_a_few_rows_that_span_too_long_are_refused_at_once(serve, models):
    rows = [{"episode": "0", "fluent": "a", "start": 0, "end": 1e6}]
    with pytest.raises(pp.InputError, match=r"rows: .* limit of"):
        asyncio.run(ask(serve(models["doings"]), "segment", "doings", rows=rows))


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
        monkeypatch.setattr(service.store, "add", full)
        with pytest.raises(StoreError):
            await ask(service, "finish", handle=handle, outcome=1)
        await asyncio.gather(*(ask(service, "finish", handle=handle, outcome=1) for _ in range(2)))

    asyncio.run(play())
    assert service.store.counts("p")["matches"] == 1
    assert service.models["commander"].model.summary()["games"] == 41


def test_a_profile_too_large_for_one_answer_is_left_to_the_command(serve, models, monkeypatch):
    service, points = serve(models["ghost"]), playthings.arc(0.2, (0, 0), (400, 0)).tolist()
    asyncio.run(ask(service, "learn", "ghost", player="ada", id="1", points=points))
    monkeypatch.setattr("playprint.server.limits.EXPORT_BYTES", 100)
    with pytest.raises(pp.PlayprintError, match="limit of 100 bytes a call; use the command"):
        asyncio.run(ask(service, "export", player="ada"))
    assert asyncio.run(ask(service, "export", player="bob"))["records"] == []


def test_spawn_warns_alike_of_an_unknown_and_an_erased_player_and_names_no_other(serve, models):
    service = serve(models["runner"])

    def warnings(player):
        return asyncio.run(ask(service, "spawn", "runner", player=player)).get("warnings")

    assert warnings("p01") is None
    [unknown] = warnings("p0l")
    assert "'p0l'" in unknown
    assert "p01" not in unknown
    assert "p02" not in unknown
    asyncio.run(ask(service, "erase", player="p01"))
    assert warnings("p01") == [unknown.replace("p0l", "p01")]
