"""A player's token reaches that player's profile, and nothing else."""

import json
import sqlite3
import time
from contextlib import closing

import jwt
import polars as pl
import pytest
import skirmish
from live_server import Server
from server_calls import SEEN, WAY, stroke
from websockets.sync.client import connect

from playprint.games.maze_arena import simulate
from playprint.server.refusal import RefusedError
from playprint.server.store import FILE
from playprint.server.tokens import Allowances, Caller

SECRET = "a-token-that-is-as-long-as-its-hash" * 2


@pytest.fixture(scope="module")
def server(models, tmp_path_factory):
    options = ("--data", tmp_path_factory.mktemp("data"), "--token", SECRET, "--rate-limit", 25)
    names = ("ghost", "runner", "commander")
    with Server("serve", *(models[name] for name in names), *options) as running:
        yield running


def token(player, seconds=600, secret=SECRET, algorithm="HS256"):
    return jwt.encode({"sub": player, "exp": int(time.time() + seconds)}, secret, algorithm)


def ask(server, bearer, route, body=None):
    method, path = route.split()
    return server.http.request(
        method, path, json=body, headers={"Authorization": f"Bearer {bearer}"}
    )


def test_a_player_learns_asks_exports_and_erases_as_themselves(server, run):
    own = run("token", "名前", "--token", SECRET).output.strip()
    assert ask(server, own, "POST /v1/models/ghost/strokes", stroke("名前", 1)).json()["learned"]
    for query in (WAY, WAY | {"player": "名前"}):
        assert ask(server, own, "POST /v1/models/ghost/paths", query).status_code == 200
    assert len(ask(server, own, "GET /v1/exports/名前").json()["records"]) == 1
    assert ask(server, own, "DELETE /v1/players/名前").json()["erased"] == 1


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("POST /v1/models/ghost/strokes", stroke("other", 1)),
        ("POST /v1/models/ghost/paths", WAY | {"player": "left"}),
        ("POST /v1/models/ghost/styles", {"player": "left"}),
        ("POST /v1/models/ghost/identities", {"strokes": [stroke("", 1)["points"]]}),
        ("POST /v1/models/runner/bots", {"player": "p01"}),
        ("POST /v1/models/commander/games", {"opponent": "other"}),
        (
            "POST /v1/models/runner/tracks",
            {"player": "p", "id": "1", "rows": simulate(players=1, lives=1, seconds=1).to_dicts()},
        ),
        (
            "POST /v1/models/commander/matches",
            {"player": "p", "id": "1", "rows": skirmish.matches(1).to_dicts()},
        ),
        *((f"GET {path}", None) for path in ("/v1/players", "/v1/players/other", "/v1/status")),
        *((f"GET {path}", None) for path in ("/v1/exports/other", "/metrics", "/", "/docs")),
        ("DELETE /v1/players/other", None),
    ],
)
def test_all_else_is_closed_to_them(server, route, body):
    assert ask(server, token("p"), route, body).status_code == 403


def test_handles_and_reasons_tell_nothing_of_others(server):
    handle = ask(server, token("q"), "POST /v1/models/commander/games", {}).json()["handle"]
    observing, assessing = (
        f"POST /v1/live/{handle}/{end}" for end in ("observations", "assessments")
    )
    assert ask(server, token("r"), observing, SEEN).status_code == 403
    assert ask(server, token("q"), observing, SEEN).status_code == 200
    theirs, ours = (ask(server, each, assessing).json()["reasons"] for each in (token("q"), SECRET))
    assert {each["opponent"] for each in theirs} == {None} != {each["opponent"] for each in ours}
    ask(server, token("q"), f"POST /v1/live/{handle}/outcomes", {"outcome": 1}).raise_for_status()
    assert ask(server, SECRET, "GET /v1/players/q").json()["matches"] == 1


@pytest.mark.parametrize(
    "wrong",
    [
        token("p", seconds=-1),
        token("p", secret=SECRET[::-1]),
        token("p", algorithm="HS512"),
        token("p", secret=None, algorithm="none"),
        token(""),
        jwt.encode({"sub": "p"}, SECRET),
        jwt.encode({"exp": 2**40}, SECRET),
        "a.b.c",
    ],
    ids=range(8),
)
def test_a_token_that_is_not_good_opens_nothing(server, wrong):
    assert ask(server, wrong, "GET /v1/players/p").status_code == 401


def test_a_flood_is_refused_for_its_player_alone(server):
    with connect(f"{server.ws}?token={token('flood')}", proxy=None) as socket:
        for number in range(300):
            socket.send(json.dumps({"id": number, "call": "ping"}))
        replies = [json.loads(socket.recv(30)) for _ in range(300)]
    assert [each["id"] for each in replies] == list(range(300))
    assert {each.get("status") for each in replies[:40]} == {None}
    assert 429 in {each.get("status") for each in replies}
    assert ask(server, token("calm"), "GET /v1/health").status_code == 200


def test_an_open_connection_does_not_outlast_its_token():
    with pytest.raises(RefusedError, match="expired"):
        Allowances(10).spend(Caller("p", time.time() - 1), 0)


def test_a_player_records_only_their_own_games_under_their_own_ids(server):
    games = skirmish.matches(2)
    first = pl.col("game") == games["game"][0]
    own = first & (pl.col("player") == games["player"][0])
    games = games.with_columns(player=pl.when(own).then(pl.lit("me")).otherwise("player"))
    for rows, status in ((games, 403), (games.filter(first), 200)):
        body = {"player": "me", "id": "1", "rows": rows.to_dicts()}
        assert (
            ask(server, token("me"), "POST /v1/models/commander/matches", body).status_code
            == status
        )
    [kept] = ask(server, token("me"), "GET /v1/exports/me").json()["records"]
    assert {row["game"] for row in kept["rows"]} == {f"me/{games['game'][0]}"}


def test_only_the_operator_is_told_why_the_store_failed(models, tmp_path):
    with Server("serve", models["ghost"], "--data", tmp_path, "--token", SECRET) as server:
        with closing(sqlite3.connect(tmp_path / FILE)) as store:
            store.execute("ALTER TABLE tallies RENAME TO elsewhere")
        theirs, ours = (ask(server, each, "GET /v1/players/p") for each in (token("p"), SECRET))
    assert (theirs.status_code, "tallies" in theirs.text, "tallies" in ours.text) == (
        503,
        False,
        True,
    )
