import json

import pytest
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


@pytest.fixture
def call(server):
    """Make a call over one WebSocket, and return the whole reply."""
    with connect(server.ws, proxy=None) as socket:

        def ask(name, model=None, **args):
            socket.send(json.dumps({"id": "1", "call": name, "model": model, "args": args}))
            return json.loads(socket.recv(60))

        ask.socket = socket
        yield ask
