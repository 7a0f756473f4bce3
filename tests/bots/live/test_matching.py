import numpy as np
import pytest
from bot_cases import map_index, roamer, roaming

from playprint.bots.live import matching
from playprint.bots.live.body import Body


def test_mismatch_is_the_sum_of_its_terms():
    index, encoder, rows = map_index(roamer()), roamer()._state.encoder, np.arange(0, 3600, 7)
    clips, scales, cell = index.clips, index.scales, index.nav.cell
    body = Body(scales, len(encoder.conditions))
    for state in roaming().slice(300, 2).rows(named=True):
        body.observe(encoder.encode_state(state, {}, 1))
    gap = (clips.place[rows] - body.place) / cell
    soon = gap + (clips.velocity[rows] - body.velocity) * matching._FUTURE_SECONDS * 20 / cell
    angle = np.angle(np.exp(1j * (clips.heading[rows] - body.heading)))
    turn = ((clips.turn[rows] - body.turning) / scales.fast_turn) ** 2
    unlike = ((clips.conditions[rows] - body.conditions) / clips.ranges) ** 2
    lookahead = scales.ticks(matching._LOOKAHEAD_SECONDS)
    end = clips.ahead(rows, lookahead)
    moved = np.abs(clips.place[[end, (rows + end) // 2]] - clips.place[rows]).max(axis=0)
    plain = (
        matching._POSITION * np.abs(gap) ** 2
        + matching._FUTURE_POSITION * np.abs(soon) ** 2
        + matching._HEADING * angle**2
        + matching._TURN * np.minimum(turn, 4)
        + matching._CONDITION * unlike.sum(axis=1) / np.sqrt(2)
        + matching._ENDING * (1 - (end - rows) / lookahead) ** 2
        + matching._IDLE * np.maximum(1 - moved / cell, 0)
    )
    assert matching.mismatch(clips, scales, index.nav.height_weight, body, rows) == pytest.approx(
        plain
    )
