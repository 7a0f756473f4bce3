"""The single calls of `clusters`, each of which is a batch of one."""

import numpy as np

from playprint.core.library import ffi, lib, pointer
from playprint.decisions.live.choice import Batch, Choice, History
from playprint.decisions.live.ghost import Sampler
from playprint.decisions.live.structs import struct_of
from playprint.decisions.papers.clusters import ClustersMethod
from playprint.decisions.papers.likelihoods import Likelihoods


class ClustersCalls:
    """The calls of `AutoCalls`. With `options`, each option has its own values."""

    def __init__(self, method: ClustersMethod, options: bool) -> None:
        self._method, self._options = method, options

    def predict(self, own: Likelihoods | None, history: History, choice: Choice) -> list[float]:
        batch = Batch.of(choice, history, self._options)
        odds: list[float] = np.exp(self._method.predict(own, batch)).tolist()
        return odds

    def learn(
        self, own: Likelihoods | None, history: History, choice: Choice, chosen: int
    ) -> Likelihoods:
        batch = Batch.of(choice, history, self._options)
        own, _ = self._method.learn(own, batch, np.array([chosen]))
        history.add(batch.actions[chosen], batch.values[chosen * self._options])
        return own

    def act(
        self,
        own: Likelihoods | None,
        history: History,
        choice: Choice,
        weights: list[float] | None,
        sampler: Sampler,
    ) -> int:
        batch = Batch.of(choice, history, self._options)
        scores, sizes = self._method.predict(own, batch), batch.values[:-1].shape
        arrays = choice.actions, choice.values, ffi.NULL, history.trail
        faced = struct_of("pp_choice", *arrays, choice.options, *sizes)
        chosen: int = lib.pp_ghost_sampler_draw(
            sampler.struct(), ffi.NULL, faced, weights or ffi.NULL, pointer(scores)
        )
        history.add(batch.actions[chosen], batch.values[chosen * self._options])
        return chosen
