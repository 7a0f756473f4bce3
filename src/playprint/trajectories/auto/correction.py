"""What the linear stages miss, learned by small networks and extra trees, and blended."""

from typing import Self

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles, blocks, in_threads
from playprint.learning.network import Network
from playprint.learning.network_training import BATCH, train_network
from playprint.learning.scaling import StandardScores
from playprint.progress import announce
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.auto.code import SHAPE, WAVES
from playprint.trajectories.auto.loss import Misses
from playprint.trajectories.auto.neighbourhood import Neighbourhoods
from playprint.trajectories.auto.rehearsal import Reading

MIN_HELD_OUT = 300  # With fewer examples to judge by, a correction is more likely harm than help.
MAX_EXAMPLES = 100_000  # More add time, and next to no accuracy.
SCALED_BY = 20_000  # examples

NETWORKS, WIDTHS = 4, (96, 64, SHAPE)
DECAYS = (0.3, 2.0)
EPOCHS, MAX_STEPS, INPUT_NOISE = 25, 4000, 0.1

# Quick waves are small, so the networks' outputs for them are scaled down.
_AMPLITUDES = np.tile(0.5 / np.arange(1, WAVES + 1) ** 0.75, 2).astype(np.float32)
_EVEN_BLEND = np.array([0.5, 0.5, 0.5])


@storable
class Correction:
    """`blend` weighs the networks, the trees and the player's recollection.

    The networks add to the linear prediction. The trees stand in for its situational part, so
    they also rein it in where a straight-line rule runs wild, as on very short strokes.
    """

    scores: StandardScores = stored("scores")
    networks: tuple[Network, ...] = stored("networks")
    neighbourhoods: Neighbourhoods = stored("neighbourhoods")
    blend: Floats = stored("blend", Shape(3))
    typical_miss: float = stored("typical_miss")

    @classmethod
    def fit(
        cls, reading: Reading, misses: Misses, held_out: Bools, strokes: int, seed: int
    ) -> Self | None:
        """Choose the weight decay and the blend on the held-out examples, then train on all.

        The first `strokes` examples are each of another stroke, and the rest repeat some.
        """
        if held_out.sum() < MIN_HELD_OUT:
            return None
        rng = np.random.default_rng(seed)
        kept = np.sort(rng.permutation(len(held_out))[:MAX_EXAMPLES])
        scores = StandardScores.fit(reading.cues[kept[:: 1 + len(kept) // SCALED_BY]])
        parts = (scores.apply(reading.cues[kept[block]]) for block in blocks(len(kept), 4096))
        inputs = np.concatenate([part.astype(np.float32) for part in parts])
        misses, everything = misses.take(kept), np.arange(len(kept))
        trained, judged = everything[~held_out[kept]], everything[held_out[kept]]

        def train(rows: Ints, decays: tuple[float, ...]) -> tuple[list[Network], Neighbourhoods]:
            own_inputs, own_misses = inputs[rows], misses.take(rows)
            jobs = zip(decays, rng.spawn(len(decays)), strict=True)
            networks = in_threads(lambda job: _train(own_inputs, own_misses, *job), jobs)
            # A stroke that stood in a leaf twice would crowd out its neighbours.
            once = rows[kept[rows] < strokes]
            left = misses.take(once).after(-reading.situational[kept[once]])
            return networks, Neighbourhoods.fit(inputs[once], left, rng)

        announce("Trying corrections")
        networks, neighbourhoods = train(trained, DECAYS)
        others = [
            neighbourhoods.shapes(inputs[judged]) - reading.situational[kept[judged]],
            reading.recollection[kept[judged]],
        ]
        trials = [
            _best_blend(
                [_shapes(network, inputs[judged], misses.typical), *others], misses.take(judged)
            )
            for network in networks
        ]
        best = int(np.argmin([error for error, _ in trials]))
        announce("Training the correction")
        networks, neighbourhoods = train(everything, (DECAYS[best],) * NETWORKS)
        return cls(scores, tuple(networks), neighbourhoods, trials[best][1], misses.typical)

    def shapes(self, reading: Reading) -> Floats:
        """What to add to the shape of each prediction."""
        inputs = self.scores.apply(reading.cues).astype(np.float32)
        outputs = sum(network.predict(inputs) for network in self.networks)
        shapes: Floats = self.blend[2] * reading.recollection
        shapes += outputs * _AMPLITUDES * (self.blend[0] * self.typical_miss / len(self.networks))
        if self.blend[1]:  # Small data often gives the trees no say, and they are the slowest part.
            shapes += self.blend[1] * (self.neighbourhoods.shapes(inputs) - reading.situational)
        return shapes

    def check(self) -> None:
        width = len(self.scores.mean)
        fitting = (net.inputs == width and net.outputs == SHAPE for net in self.networks)
        expect(self.networks and all(fitting), "networks from the cues to a shape")
        expect(self.neighbourhoods.forest.inputs == width, "trees that take the cues")


def _train(inputs: Singles, misses: Misses, decay: float, rng: np.random.Generator) -> Network:
    scale = _AMPLITUDES * misses.typical
    return train_network(
        inputs,
        lambda outputs, rows: misses.slope(outputs * scale, rows) * _AMPLITUDES,
        widths=WIDTHS,
        steps=min(EPOCHS * len(inputs) // BATCH, MAX_STEPS),
        decay=decay,
        noise=INPUT_NOISE,
        rng=rng,
    )


def _shapes(network: Network, inputs: Singles, typical_miss: float) -> Floats:
    return (network.predict(inputs) * _AMPLITUDES * typical_miss).astype(np.float64)


def _best_blend(parts: list[Floats], misses: Misses) -> tuple[float, Floats]:
    from scipy.optimize import minimize

    stacked = np.stack(parts, axis=-1)

    def error(blend: Floats) -> tuple[float, Floats]:
        shapes = stacked @ blend
        slope = np.einsum("rs,rsp->p", misses.slope(shapes), stacked) / len(shapes)
        # A weak pull towards the middle, worth one stroke's error, steadies small data.
        away = blend - _EVEN_BLEND
        value = misses.after(shapes).mean() / misses.typical + away @ away / len(shapes)
        return value, slope / misses.typical + 2 * away / len(shapes)

    found = minimize(error, _EVEN_BLEND, jac=True, method="L-BFGS-B", bounds=[(0, 1.5)] * 3)
    return float(found.fun), found.x
