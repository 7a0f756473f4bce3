"""Several servers on one store."""

import asyncio
import shutil
import threading
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from in_process import LocalServer, both_stores
from live_server import Server
from server_calls import SEEN, WAY, path_of, play, stroke, teach

import playprint as pp
from playprint.server.refusal import RefusedError
from playprint.server.store import FILE, StoreError, open_store, players, records

postgres_only = pytest.mark.parametrize("place", ["postgres"], indirect=True)


@pytest.fixture
def pair(serve, models):
    return [serve(models["ghost"], models["commander"], shared=True) for _ in range(2)]


@both_stores
def test_what_one_has_acknowledged_is_in_the_others_next_answer(pair, models):
    model = pp.load(models["ghost"])
    for number in range(60):
        teacher, other = pair if number % 3 else pair[::-1]
        assert teacher("learn", **stroke("left", number))["learned"]
        assert other("learn", **stroke("left", number))["duplicate"]
        model.learn_one(player="left", points=stroke("left", number)["points"])
        assert path_of(other, "left") == model.predict_one(player="left", **WAY).tolist()


@both_stores
def test_records_that_race_count_once_and_in_one_order(pair, serve, models):
    async def send(server):
        sent = [stroke(player, number) for number in range(30) for player in "pqr"]
        answers = await asyncio.gather(*(server.ask("learn", **each) for each in sent))
        learned.extend(each["learned"] for each in answers)

    learned = []
    racing = [threading.Thread(target=each.run, args=(send(each),)) for each in pair]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in racing:
            step(thread)
    assert (len(learned), sum(learned)) == (180, 90)
    for player in "pqr":
        paths = [path_of(each, player) for each in (*pair, serve(models["ghost"]))]
        assert paths[0] == paths[1] == paths[2]


@both_stores
def test_games_are_learned_alike_by_both(pair):
    for seed in range(6):
        play(pair[seed % 2], "p", seed, win_rate=0.3)
    found = []
    for server in pair:
        handle = server("start", "commander", opponent="p", win_rate=0.3, seed=0)["handle"]
        found.append([server("observe", handle=handle, **SEEN), server("assess", handle=handle)])
    assert found[0] == found[1]
    assert pair[0].models["commander"].profiles == pair[1].models["commander"].profiles != {}


@both_stores
def test_an_erasure_on_one_reaches_the_other(pair):
    first, second = pair
    teach(second, "p", 250)
    play(second, "p")
    assert path_of(second, "left") != (nobody := path_of(second, "stranger"))
    handle = second("start", "commander", opponent="p")["handle"]
    assert [first("erase", player=name)["erased"] for name in ("p", "left")] == [251, 0]
    with pytest.raises(RefusedError, match="has ended"):
        second("finish", handle=handle, outcome=1)
    assert path_of(second, "p") == path_of(second, "left") == nobody
    assert second("summary", "commander")["games"] == 40
    teach(first, "p", 1, bow=-0.3)
    assert path_of(second, "p") == path_of(first, "p") != nobody
    assert len(second.store.query("SELECT * FROM snapshots")) == 0


@both_stores
def test_any_name_is_kept_found_and_paged(serve, models):
    server = serve(models["ghost"])
    names = sorted(["a\nb", "\0", "\1\1", "100%", "1000", "a_b", "名前", "Zed", "'; --"])
    for name in names:
        teach(server, name, 1)
    pages = [server("players", limit=4)]
    while pages[-1]["next"]:
        pages.append(server("players", limit=4, after=pages[-1]["next"]))
    assert sorted(each["player"] for page in pages for each in page["players"]) == names
    for search, found in {"0%": ["100%"], "_": ["a_b"], "zE": ["Zed"], "名": ["名前"]}.items():
        assert [each["player"] for each in server("players", search=search)["players"]] == found
    assert [len(server("export", player=name)["records"]) for name in names] == [1] * len(names)


@postgres_only
def test_while_the_database_is_away_memory_answers_and_nothing_is_acknowledged(pair, postgres):
    teach(server := pair[0], "p")
    before = path_of(server, "p")
    postgres.crash()
    try:
        answer = server("predict", player="p", **WAY)
        assert (answer["points"], "from memory" in answer["warnings"][0]) == (before, True)
        with pytest.raises(StoreError, match="PostgreSQL database cannot be used"):
            teach(server, "p", 1, first=12)
        assert server("status")["store_error"]
    finally:
        postgres.start()
    assert teach(pair[1], "p", 1, first=12)[0]["learned"]
    assert path_of(server, "p") == path_of(pair[1], "p") != before


@postgres_only
def test_every_acknowledged_stroke_counts_once_through_kills_and_a_crash(place, postgres, models):
    command, sent, done = ("serve", models["ghost"], "--store", place), [], threading.Event()

    def send(servers):
        with httpx.Client(trust_env=False) as client:
            while not done.is_set():
                record, status = stroke(f"p{len(sent) % 5}", len(sent)), None
                while status != 200:
                    servers = servers[::-1]
                    with suppress(httpx.TransportError):
                        url = f"{servers[0].url}/v1/models/ghost/strokes"
                        status = client.post(url, json=record).status_code
                sent.append(record)
                done.wait(0.02)

    with Server(*command) as steady, Server(*command) as victim:
        (sender := threading.Thread(target=send, args=([steady, victim],))).start()
        try:
            victim.restart()
            postgres.crash()
            postgres.start()
            victim.restart()
        finally:
            done.set()
            sender.join()
        model = pp.load(models["ghost"])
        for record in sent:
            model.learn_one(player=record["player"], points=record["points"])
        for server in (steady, victim):
            assert server.http.get("/v1/models/ghost").json() == model.summary()
            for player in {record["player"] for record in sent}:
                path = server.http.post("/v1/models/ghost/paths", json={"player": player, **WAY})
                assert path.json()["points"] == model.predict_one(player=player, **WAY).tolist()


@postgres_only
def test_one_command_moves_a_folder_into_postgres(place, serve, models, run, tmp_path):
    (folder := tmp_path / "profiles").mkdir()
    shutil.copy(Path(__file__).with_name("profiles_1.sqlite"), folder / FILE)
    before = LocalServer([models["ghost"], models["commander"]], folder)
    teach(before, "p")
    play(before, "p", win_rate=0.5)
    before("erase", player="left")
    assert "Copied 18 records" in run("migrate", "--data", folder, "--store", place).output
    assert "18 were there" in run("migrate", "--data", folder, "--store", place).output
    after = serve(models["ghost"], models["commander"])
    assert list(records.every(after.store, "名前")) == list(records.every(before.store, "名前"))
    assert players.counts(after.store, "p") == players.counts(before.store, "p")
    for player in ("p", "left"):
        assert path_of(after, player) == path_of(before, player)
    assert after("summary", "commander") == before("summary", "commander")
    before.close()
    assert "strokes.parquet" in run("export", "--store", place, "--out", "out").output


@postgres_only
def test_a_store_that_cannot_be_used_is_refused_without_its_password(place, models, run):
    wrong = place.replace("tests@", "tests:hunter2@") + "_missing"
    output = run("serve", models["ghost"], "--store", wrong, "--port", 0, code=2).output
    assert ("does not exist" in output, "hunter2" in output) == (True, False)
    assert "either --data or --store" in run("serve", models["ghost"], code=2).output
    store = open_store(place)
    with store.writing() as sql:
        sql("INSERT INTO versions VALUES (99)")
    store.close()
    assert "upgrade playprint" in run("export", "--store", place, "--out", "out", code=2).output
