"""The peer of the bots: networks that map a state to inputs, from the same cleaned data."""

import math
import warnings
from typing import Any

import numpy as np
import polars as pl
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import playprint as pp
from playprint.angles import wrap_radians
from playprint.bots.analysis.rollout import play_lives
from playprint.bots.world import Action, State, World

# The best of four settings, in play beside a training player who was left out for the purpose.
LAYERS, EPOCHS, PENALTY = (128, 64), 40, 0.3
# A network learns walls and doors far better from waves over the floor than from x and y alone.
WAVELENGTHS = 4096 / 2 ** np.arange(5)
# Doom's units a tic for a run and for a teleport, radians a tic for a turn, and a storey's height.
RUN, LEAP, TURN, STOREY = 10, 64, 0.05, 128


class Clone:
    """One network draws the keys, as a chord that someone pressed, and another draws the turn."""

    def __init__(self, tracks: pl.DataFrame, seed: int) -> None:
        model = pp.BotModel().fit(tracks)
        (index,) = model._indexes.values()
        clips, self._encoder = index.clips, model._fitted.encoder
        turning = clips.turn[np.arange(len(clips)) - 1] * (clips.age > 0)
        pose = (clips.place, clips.position[:, 2], clips.heading)
        features = _features(*pose, clips.velocity, turning)
        is_turn = np.array([each.column.name == "action_turn" for each in self._encoder.inputs])
        self._heads = [_Head(features, clips.inputs, which, seed) for which in (~is_turn, is_turn)]

    def run(self, world: World, *, lives: int, seconds: float, seed: int) -> pl.DataFrame:
        """As `BotModel.run`, and from the same starts."""
        tracks = play_lives(world, lambda own: _Life(self, own), lives, seconds, 1.0, {}, seed)
        return tracks.drop("arrived")

    def press(self, features: np.ndarray, rng: np.random.Generator) -> Action:
        levels = np.empty(len(self._encoder.inputs), dtype=np.int64)
        for head in self._heads:
            levels[head.which] = head.draw(features, rng)
        pairs = zip(self._encoder.inputs, levels, strict=True)
        return {each.column.name: float(each.levels[level]) for each, level in pairs}


class _Head:
    def __init__(
        self, features: np.ndarray, inputs: np.ndarray, which: np.ndarray, seed: int
    ) -> None:
        self.which = which
        self._chords, labels = np.unique(inputs[:, which], axis=0, return_inverse=True)
        network = MLPClassifier(LAYERS, alpha=PENALTY, max_iter=EPOCHS, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(features, labels.ravel())
        self._layers = list(zip(network.coefs_, network.intercepts_, strict=True))

    def draw(self, row: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A draw from `predict_proba`, without the checks that take most of its time."""
        for weights, biases in self._layers[:-1]:
            row = np.maximum(row @ weights + biases, 0)
        weights, biases = self._layers[-1]
        shares = softmax(row @ weights + biases).cumsum()
        return self._chords[shares.searchsorted(rng.random() * shares[-1])]


class _Life:
    arrived = False

    def __init__(self, clone: Clone, seed: int) -> None:
        self._clone, self._rng = clone, np.random.default_rng(seed)
        self._place, self._heading = complex(math.inf), 0.0

    def act(self, state: State) -> Action:
        place, heading = complex(state["x"], state["y"]), math.radians(state["yaw"])
        motion = (place - self._place, wrap_radians(heading - self._heading))
        motion = motion if abs(motion[0]) < LEAP else (0j, 0.0)
        self._place, self._heading = place, heading
        features = _features(*np.atleast_1d(place, state["z"], heading, *motion))
        return self._clone.press(features[0], self._rng)


def _features(place: Any, height: Any, heading: Any, velocity: Any, turning: Any) -> np.ndarray:
    facing = np.exp(1j * heading)
    phases = np.column_stack([place.real, place.imag])[..., None] * (2 * np.pi / WAVELENGTHS)
    waves = np.exp(1j * phases).reshape(len(place), -1)
    vectors = np.column_stack([waves, facing, velocity / RUN, velocity / facing / RUN])
    turns = (np.arcsinh(turning / TURN), np.sign(turning.round(6)))
    return np.column_stack([vectors.real, vectors.imag, height / STOREY, *turns]).astype(np.float32)
