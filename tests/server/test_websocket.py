"""Frames of every shape, however the bytes arrive."""

import itertools
import json
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from live_server import eventually
from server_calls import stroke
from websockets.client import ClientProtocol
from websockets.exceptions import InvalidStatus
from websockets.frames import Close, Opcode
from websockets.sync.client import connect
from websockets.uri import parse_uri

from playprint.server import limits


class Client:
    """The library makes and reads the frames, and the test decides how they are sent."""

    def __init__(self, server):
        self.library = ClientProtocol(parse_uri(server.ws))
        self.socket = socket.create_connection(("127.0.0.1", server.port), 30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.library.send_request(self.library.connect())
        self.socket.sendall(self.output())
        assert self.events(1)[0].status_code == 101

    def output(self):
        return b"".join(self.library.data_to_send())

    def events(self, count):
        found = []
        while len(found) < count:
            data = self.socket.recv(2**16)
            assert data
            self.library.receive_data(data)
            found += self.library.events_received()
        return found


@settings(max_examples=25)
@given(
    messages=st.lists(
        st.tuples(st.sampled_from([0, 102, 103, 104, 300, 70_000]), st.integers(0, 20)),
        min_size=1,
        max_size=40,
    ),
    cuts=st.lists(st.integers(0, 400), max_size=6),
)
def test_whole_and_fragmented_messages_are_answered_in_order(server, messages, cuts):
    client, ids = Client(server), []
    with client.socket:
        for size, split in messages:
            ids.append("é" + "x" * size)
            text = json.dumps({"id": ids[-1], "call": "ping"}, ensure_ascii=False).encode()
            client.library.send_text(text[: split or None], fin=not split)
            if split:
                client.library.send_ping(b"between")
                client.library.send_continuation(text[split:], fin=True)
        sent, places = client.output(), [0, *sorted(cuts), None]
        for start, end in itertools.pairwise(places):
            client.socket.sendall(sent[start:end])
        events = client.events(len(messages) + sum(bool(split) for _, split in messages))
    assert [json.loads(each.data)["id"] for each in events if each.opcode is Opcode.TEXT] == ids


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        (b"\x81\x02{}", 1002),
        (b"\xc1\x82\0\0\0\0{}", 1002),
        (b"\x80\x82\0\0\0\0{}", 1002),
        (b"\x81\xff" + (limits.BODY_BYTES + 1).to_bytes(8), 1009),
        (b"\x88\x82\0\0\0\0\x03\xe8", 1000),
    ],
    ids=["unmasked", "a reserved bit", "a stray continuation", "too large", "a close"],
)
def test_a_frame_that_ends_the_connection_gets_its_code(server, frame, code):
    client = Client(server)
    with client.socket:
        client.socket.sendall(frame)
        assert Close.parse(client.events(1)[0].data).code == code
        assert client.socket.recv(1) == b""


def test_there_is_no_websocket_at_another_path(server):
    with pytest.raises(InvalidStatus, match="404"):
        connect(server.ws + "s", proxy=None)


def test_messages_sent_just_before_closing_take_effect(server):
    client = Client(server)
    with client.socket:
        for number in range(30):
            message = {"call": "learn", "model": "ghost", "args": stroke("hasty", number)}
            client.library.send_text(json.dumps(message).encode())
        client.library.send_close()
        client.socket.sendall(client.output())
        while client.socket.recv(2**16):
            pass
    eventually(lambda: server.http.get("/v1/players/hasty").json()["strokes"] == 30)


def test_pings_are_not_read_while_their_answers_are_not(server):
    client = Client(server)
    with client.socket:
        client.library.send_ping(b"x" * 125)
        pings = client.output() * 1000
        client.socket.settimeout(2)
        with pytest.raises(TimeoutError):
            client.socket.sendall(pings * 500)
