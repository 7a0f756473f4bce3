from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from card_table import drafts, hands
from hypothesis import given
from hypothesis import strategies as st

from playprint.core.library import ffi, pointer
from playprint.decisions.fitted import FittedDecisions
from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.choice import Choice, History
from playprint.decisions.live.habits import UNUSED, Contexts
from playprint.decisions.live.population import Population
from playprint.decisions.training.encoder import fit_encoder, fit_featurizer
from playprint.learning.network import Layer, Network
from playprint.tables import read_decisions


@cache
def encoded(game):
    table = read_decisions(game(each=20))
    encoder = fit_encoder(table)
    decisions = encoder.decisions(table, {}, to_learn=True)
    return encoder, fit_featurizer(encoder, decisions), decisions.batch


@pytest.mark.parametrize("game", [hands, drafts])
@given(seed=st.integers(0, 99), hidden=st.lists(st.integers(1, 70), max_size=2))
def test_the_cores_sparse_sums_agree_with_matrix_products(game, seed, hidden):
    rng, (encoder, featurizer, decisions) = np.random.default_rng(seed), encoded(game)

    def drawn(*shape):
        return rng.standard_normal(shape, dtype=np.float32) / 4

    widths = [featurizer.width, *hidden, 1 if encoder.options else featurizer.named + 1]
    networks = tuple(
        Network(tuple(Layer(drawn(a, b), drawn(b)) for a, b in pairwise(widths))) for _ in range(3)
    )
    contexts = Contexts(np.full((1, 4), UNUSED), np.ones(1), np.ones(1), np.ones(1), 64)
    method = AutoMethod(Population(featurizer, networks), contexts, 1.0)
    batch = decisions.take(np.array([1 + seed % 19]))
    history = replace(History.empty(len(encoder.features)), trail=batch.trails[0])
    history.previous[:], history.known[:] = batch.values[batch.previous[0]], True
    values = pointer(batch.values[batch.rows[0] :])
    choice = Choice(ffi.new("int64_t[]", batch.offered.tolist()), values, int(batch.counts[0]))
    found = FittedDecisions(encoder, method, {}, None).calls().predict(None, history, choice)
    assert np.log(found) == pytest.approx(method.predict(None, batch), abs=1e-3)
