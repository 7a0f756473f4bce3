"""Simulated participants, who know of the study only what its calls tell the page."""

import numpy as np

# In the field's units: how far an attentive participant misjudges each path's likeness.
BLUR = 8.0


def ends(scene):
    ship = next(each for each in scene["snapshot"]["ships"] if each["id"] == scene["ship"])
    planet = next(each for each in scene["snapshot"]["planets"] if each["colour"] == ship["colour"])
    return complex(ship["x"], ship["y"]), complex(planet["x"], planet["y"])


def arc(scene, bow, count=30):
    """A stroke that speeds up and slows down, and stays in the field."""
    (start, goal), field = ends(scene), scene["snapshot"]
    along = (1 - np.cos(np.linspace(0, np.pi, count))) / 2
    places = start + (goal - start) * (along + 1j * bow * np.sin(np.pi * along))
    return places.real.clip(1, field["width"] - 1) + 1j * places.imag.clip(1, field["height"] - 1)


def points(places):
    return [[index / 60, place.real, place.imag] for index, place in enumerate(places)]


def looks_apart(stroke, path):
    """The mean gap from a stroke to a path's nearest point: shape alone, unlike the study's."""
    return np.abs(stroke[:, None] - np.array(path) @ [1, 1j]).min(axis=1).mean()


class Participant:
    """An attentive one picks by shape, through some blur. Any other picks at random."""

    def __init__(self, server, name, *, seed=0, attentive=True, simulated=True):
        self.server, self.name, self._simulated = server, name, simulated
        self._attentive, self._random = attentive, np.random.default_rng(seed)
        self._bow = self._random.uniform(-0.2, 0.2)

    def ask(self, call, status=200, **arguments):
        body = {"participant": self.name, **arguments}
        response = self.server.http.post(f"/v1/study/{call}", json=body)
        assert response.status_code == status, response.text
        return response.json()

    def draw(self, scene):
        self.stroke = arc(scene, self._random.normal(self._bow, 0.05))
        drawn = {"points": points(self.stroke), "simulated": self._simulated}
        return self.ask("draw", scene=scene["number"], **drawn)

    def answer(self, scenes=60):
        state = self.ask("state")
        for _ in range(scenes):
            paths = self.draw(scene := state["scene"])["paths"]
            felt = self._random.normal(0, BLUR, 3)
            if self._attentive:
                felt += [looks_apart(self.stroke, path) for path in paths.values()]
            state = self.ask("choose", scene=scene["number"], choice="ABC"[felt.argmin()])
        return state
