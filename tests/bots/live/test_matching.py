import numpy as np
import pytest
from bot_cases import map_index, roamer, roaming

from playprint.bots.live.body import Body
from playprint.core.library import ffi, lib


def test_mismatch_is_the_sum_of_its_terms():
    index, bot, rows = map_index(roamer()), roamer().spawn(), np.arange(0, 3600, 7)
    clips, scales, cell = index.clips, index.scales, index.nav.cell
    for state in roaming().slice(300, 2).rows(named=True):
        bot.act(state)
    agent = bot._bot.agent
    body = Body.of(agent.body, 2)
    gap = (clips.place[rows] - body.place) / cell
    soon = gap + (clips.velocity[rows] - body.velocity) * 0.25 * 20 / cell
    angle = np.angle(np.exp(1j * (clips.heading[rows] - body.heading)))
    turn = ((clips.turn[rows] - agent.body.turning) / scales.fast_turn) ** 2
    unlike = ((clips.conditions[rows] - body.conditions) / clips.ranges) ** 2
    lookahead = scales.ticks(1)
    end = clips.ahead(rows, lookahead)
    moved = np.abs(clips.place[[end, (rows + end) // 2]] - clips.place[rows]).max(axis=0)
    plain = (
        0.12 * np.abs(gap) ** 2
        + 0.12 * np.abs(soon) ** 2
        + 4 * angle**2
        + 0.5 * np.minimum(turn, 4)
        + 6 * unlike.sum(axis=1) / np.sqrt(2)
        + 8 * (1 - (end - rows) / lookahead) ** 2
        + 8 * np.maximum(1 - moved / cell, 0)
    )
    found = ffi.new("pp_near_row[]", [(row, 0) for row in rows])
    lib.pp_match_motion(agent.map, ffi.addressof(agent, "body"), found, len(rows))
    assert [each.cost for each in found] == pytest.approx(plain)


def test_the_noise_of_a_choice_picks_each_clip_by_the_softmax_of_its_cost():
    """Noise is drawn only for the candidates that can win, which must not change the odds."""
    bot, costs = roamer().spawn(seed=0), np.array([0.0, 3.0, 1.0, 30.0, 0.5, 2.0])
    agent = ffi.addressof(bot._bot[0], "agent")
    search = ffi.new("pp_clip_search *", {"row": lib.PP_NONE, "candidate_count": len(costs)})
    agent.candidates[0 : len(costs)] = list(enumerate(costs))
    picks = np.bincount([lib.pp_any_clip(search, agent) for _ in range(40_000)])
    odds = np.exp(-costs / 0.7)
    assert picks / picks.sum() == pytest.approx(odds / odds.sum(), rel=0.05, abs=0.002)
