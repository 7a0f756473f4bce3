"""A small feed-forward network with rectified units."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Singles
from playprint.storage.layout import Shape, expect, storable, stored


@storable
class Layer:
    weights: Singles = stored("weights", Shape("units_in", "units_out"))
    bias: Singles = stored("bias", Shape("units_out"))


@storable
class Network:
    """Layers with a rectifier after each but the last."""

    layers: tuple[Layer, ...] = stored("layers")

    @property
    def inputs(self) -> int:
        return len(self.layers[0].weights)

    @property
    def outputs(self) -> int:
        return len(self.layers[-1].bias)

    def predict(self, rows: NDArray[Any]) -> Singles:
        return self.activations(rows)[-1]

    def activations(self, rows: NDArray[Any]) -> list[Singles]:
        """The inputs, the output of each hidden layer, and the network's output."""
        levels = [np.asarray(rows, dtype=np.float32)]
        for layer in self.layers:
            level = levels[-1] @ layer.weights
            level += layer.bias
            if layer is not self.layers[-1]:
                np.maximum(level, 0, out=level)
            levels.append(level)
        return levels

    def check(self) -> None:
        joined = (len(a.bias) == len(b.weights) for a, b in pairwise(self.layers))
        expect(self.layers and all(joined), "layers that fit each other")
