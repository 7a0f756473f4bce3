import json

import postgres_server
import pytest
from in_process import LocalServer
from live_server import Server, write_models
from websockets.sync.client import connect


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    return {path.stem: path for path in write_models(tmp_path_factory.mktemp("models"))}


@pytest.fixture(scope="module")
def server(models, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with Server("serve", *models.values(), "--data", data) as running:
        running.data = data
        yield running


@pytest.fixture(scope="session")
def postgres(need):
    need(postgres_server.programs(), "PostgreSQL is not installed")
    with postgres_server.Postgres() as cluster:
        yield cluster


@pytest.fixture
def place(request, tmp_path):
    """Where profiles are kept. A test may set this parameter to "postgres"."""
    if getattr(request, "param", None) == "postgres":
        return request.getfixturevalue("postgres").new_database()
    return tmp_path / "data"


@pytest.fixture
def serve(place):
    """Start a service in this process. All of one test have the same store."""
    servers = []

    def start(*paths, shared=False):
        servers.append(LocalServer(paths, place, shared))
        return servers[-1]

    yield start
    for each in servers:
        each.close()


@pytest.fixture
def call(server):
    """Make a call over one WebSocket, and return the whole reply."""
    with connect(server.ws, proxy=None) as socket:

        def ask(name, model=None, **args):
            socket.send(json.dumps({"id": "1", "call": name, "model": model, "args": args}))
            return json.loads(socket.recv(60))

        ask.socket = socket
        yield ask
