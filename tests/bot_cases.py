"""Tracks, worlds and a small level for the tests of bots."""

import cmath
import math
import struct
from functools import cache

import numpy as np
import polars as pl

import playprint as pp
from playprint.games.maze_arena import simulate, simulate_deathmatch

METHODS = ("auto", "bayesian")
INPUTS = pl.col("^action_.*$")


@cache
def roaming():
    """Three minutes of three players in the courtyard."""
    return simulate("courtyard", players=3, lives=3, seconds=20, seed=2)


@cache
def roamer(method="auto", *, inputs=True):
    return pp.BotModel(method=method).fit(roaming() if inputs else roaming().drop(INPUTS))


@cache
def deathmatch():
    return simulate_deathmatch(players=4, seconds=90)


@cache
def fighter(method="auto"):
    return pp.BotModel(method=method).fit(deathmatch())


def map_index(model):
    """Of a model that knows one map."""
    [index] = model._indexes.values()
    return index


def places(tracks):
    return tracks["x"].to_numpy() + 1j * tracks["y"].to_numpy()


def arrivals(tracks):
    """The first row of each life in which the goal has been met."""
    return tracks.filter("arrived").unique("episode", keep="first", maintain_order=True)


def laps(player="ann", *, count=3, radius=200.0, speed=200.0, rate=20, way=1):
    """Someone who runs round the origin, and looks where they go."""
    t = np.arange(round(count * 2 * math.pi * radius / speed * rate)) / rate
    angle = way * t * speed / radius
    pose = {"x": radius * np.cos(angle), "y": radius * np.sin(angle)}
    yaw = (np.degrees(angle) + way * 90) % 360
    return pl.DataFrame({"player": player, "t": t, **pose, "yaw": yaw})


def weaving(way=1):
    """Laps with turns and sidesteps to either side, from which a bot can learn to steer."""
    t = pl.col("t")
    radius, look = 1 + (2.3 * t).sin() / 10, 50 * (3.1 * t).sin()
    tracks = laps(str(way), count=6, way=way)
    return tracks.with_columns(pl.col("x", "y") * radius, yaw=(pl.col("yaw") + look) % 360)


@cache
def weaver(method):
    return pp.BotModel(method=method).fit(pl.concat([weaving(1), weaving(-1)]))


def keyed(inertia=0.8, *, lag=0, unit=1.0, seed=0, rows=1500):
    """Random presses on a body that settles to 8 units a tick forward, or 5 to the left."""
    rng = np.random.default_rng(seed)
    forward, left = np.repeat(rng.integers(-1, 2, (2, rows // 5)), 5, axis=1)
    turn = rng.integers(-20, 21, rows) / 2
    yaw, step, path = np.r_[0, np.cumsum(turn)], 0j, [0j]
    for at in range(rows - 1):
        drive = complex(8 * forward[at], 5 * left[at]) * cmath.exp(1j * math.radians(yaw[at + 1]))
        step = inertia * step + (1 - inertia) * drive
        path.append(path[-1] + step * unit)
    pose = {"x": np.real(path), "y": np.imag(path), "yaw": yaw[:-1] % 360}
    inputs = {"forward": forward, "left": left, "turn": turn, "fire": rng.random(rows) < 0.2}
    pressed = {f"action_{name}": np.roll(values, lag) for name, values in inputs.items()}
    return pl.DataFrame({"t": np.arange(rows) / 20, **pose, **pressed})


class Plane:
    """A world in which the body goes as it wishes, wherever `is_open` says that it can."""

    def __init__(self, start, *, tick=0.05, is_open=lambda place: True):
        self.start, self.tick, self.is_open = start, tick, is_open

    def reset(self, seed):
        self.place, self.yaw = self.start, 90.0
        return self.state()

    def step(self, action):
        place = self.place + complex(action["vx"], action["vy"]) * self.tick
        self.place = place if self.is_open(place) else self.place
        self.yaw += action.get("yaw_rate", 0) * self.tick
        return self.state()

    def state(self):
        return {"x": self.place.real, "y": self.place.imag, "yaw": self.yaw % 360}


def write_wad(path, lumps):
    body, directory = b"", b""
    for name, content in lumps.items():
        directory += struct.pack("<II8s", 12 + len(body), len(content), name.encode())
        body += content
    path.write_bytes(struct.pack("<4sII", b"PWAD", len(lumps), 12 + len(body)) + body + directory)
    return path


def room(name="MAP01", *, start=11):
    """The lumps of a room 512 units square, whose east wall ends the level when it is used."""
    corners = [(0, 0), (0, 512), (512, 512), (512, 0)]
    walls = [(at, (at + 1) % 4, 1, 11 * (at == 2), 0, at, -1) for at in range(4)]
    things = [(448, 256, 0, start, 7)] + [(64, 64, 0, 1, 7)] * (start == 11)
    return {
        name: b"",
        "THINGS": b"".join(struct.pack("<5h", *thing) for thing in things),
        "LINEDEFS": b"".join(struct.pack("<7h", *wall) for wall in walls),
        "SIDEDEFS": struct.pack("<2h8s8s8sh", 0, 0, b"-", b"-", b"STARTAN2", 0) * 4,
        "VERTEXES": b"".join(struct.pack("<2h", *corner) for corner in corners),
        "SECTORS": struct.pack("<2h8s8s3h", 0, 128, b"FLAT1", b"FLAT1", 160, 0, 0),
    }
