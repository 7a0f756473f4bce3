from dataclasses import replace

import numpy as np
import pytest
from card_table import drafts, hands

from playprint.decisions.live import scenes
from playprint.decisions.live.scenes import Scenes
from playprint.decisions.training.encoder import fit_encoder, fit_featurizer
from playprint.storage.layout import LayoutError, verify
from playprint.tables import read_decisions


def encoded(frame):
    table = read_decisions(frame)
    encoder = fit_encoder(table)
    return encoder, encoder.decisions(table, {}, to_learn=True)


@pytest.mark.parametrize("game", [hands, drafts])
def test_scenes_look_to_a_network_as_their_decisions_did(game):
    encoder, decisions = encoded(game(each=60))
    kept = Scenes.sample(decisions.batch, encoder.options, seed=0)
    featurizer = fit_featurizer(encoder, decisions)
    rows = [sorted(map(bytes, featurizer.inputs(each))) for each in (kept.batch, decisions.batch)]
    assert rows[0] == rows[1]
    assert np.isfinite(kept.values).all()


@pytest.mark.parametrize("most", [1, 50])
def test_wide_decisions_make_for_fewer_scenes_but_never_none(most, monkeypatch):
    monkeypatch.setattr(scenes, "MOST_OPTIONS", most)
    kept = Scenes.sample(encoded(drafts(each=60))[1].batch, True, seed=0)
    assert most - 5 < len(kept.actions) <= max(most, 5)
    assert len(kept.counts) >= 1


def test_scenes_whose_counts_do_not_fit_their_options_are_refused():
    kept = Scenes.sample(encoded(hands(each=60))[1].batch, False, seed=0)
    verify(kept, {})
    with pytest.raises(LayoutError, match="options for each scene"):
        verify(replace(kept, counts=kept.counts + 1), {})
