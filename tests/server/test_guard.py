"""Who is let in, and the limits."""

import json

import httpx
import playthings
import pytest
from live_server import Server
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import playprint as pp
from playprint.server import limits
from playprint.server.calls import CALLS
from playprint.server.refusal import RefusedError
from playprint.server.state.sessions import Kept, LiveObjects
from playprint.server.tokens import Allowances
from playprint.server.transport.app import create_app
from playprint.server.transport.guard import Access

TOKEN, FRIEND = "a-token-that-is-as-long-as-its-hash", "https://game.example"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_names_and_origins_are_refused(server, headers, status):
    assert server.http.get("/v1/health", headers=headers).status_code == status


def test_only_our_own_page_may_open_the_websocket(server):
    with connect(server.ws, origin=server.url, proxy=None):
        pass
    with pytest.raises(InvalidStatus, match="403"):
        connect(server.ws, origin=FRIEND, proxy=None)


def test_another_address_needs_a_token():
    with pytest.raises(pp.InputError, match="token is needed"):
        Access(host="0.0.0.0")
    with pytest.raises(pp.InputError, match="16 or more"):
        Access(token="short")


def test_a_token_and_allowed_names_let_callers_in(models, tmp_path):
    allowed = ("--allow-origin", FRIEND, "--allow-host", "Ghosts.example")
    with Server(
        "serve", models["ghost"], "--data", tmp_path, *allowed, env={"PLAYPRINT_TOKEN": TOKEN}
    ) as server:
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        for wrong in ({}, {"Authorization": "Bearer guess"}):
            assert server.http.get("/v1/players/a", headers=wrong).status_code == 401
        answer = server.http.get(
            "/v1/health", headers=bearer | {"Origin": FRIEND, "Host": "ghosts.example:1"}
        )
        assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, FRIEND)
        asking = {"Origin": FRIEND, "Access-Control-Request-Method": "DELETE"}
        assert server.http.options("/v1/players/a", headers=asking).status_code == 200
        with pytest.raises(InvalidStatus, match="401"):
            connect(server.ws, proxy=None)
        with connect(f"{server.ws}?token={TOKEN}", proxy=None) as socket:
            socket.send('{"id": "7", "call": "ping"}')
            assert json.loads(socket.recv(10)) == {"id": "7", "result": {}}


def test_live_objects_are_limited_and_end_with_their_owner(monkeypatch):
    monkeypatch.setattr(limits, "LIVE_OBJECTS_A_CONNECTION", 2)
    monkeypatch.setattr(limits, "LIVE_OBJECTS", 6)
    now = 0
    live = LiveObjects(lambda: now)
    greedy, modest = object(), object()
    kept = [live.keep(Kept("bot", None, "p", who)) for who in (greedy, greedy, modest, None, None)]
    with pytest.raises(RefusedError, match="a connection may have 2"):
        live.keep(Kept("bot", None, "p", greedy))
    live.disconnect(greedy)
    now = limits.IDLE_SECONDS / 2
    live.get(kept[3])
    now = limits.IDLE_SECONDS + 1
    live.keep(Kept("bot", None, "q"))
    assert len(live) == 3
    live.erase(["p"])
    assert len(live) == 1


def test_a_failing_disk_acknowledges_nothing(serve, models, monkeypatch):
    service = serve(models["ghost"])

    async def send(record):
        transport = httpx.ASGITransport(create_app(service, Access(), Allowances(1), CALLS))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await client.post("/v1/models/ghost/strokes", json=record)

    service.store.close()
    monkeypatch.setattr("playprint.server.store.sqlite._PRAGMAS", ["max_page_count = 1"])
    points = playthings.arc(0.3, (0, 0), (9, 0), points=2000).tolist()
    answer = service.run(send({"player": "p", "id": "1", "points": points}))
    assert (answer.status_code, "full" in answer.json()["error"]) == (503, True)
    assert "p" not in service.served.model.players
