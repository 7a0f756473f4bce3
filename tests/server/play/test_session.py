import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from playprint.errors import InputError
from playprint.server.calls.trajectories import ServedTrajectories
from playprint.server.play.base_model import NAME, base_model
from playprint.server.play.drag import MAX_POINTS
from playprint.server.play.ghost import Ghost
from playprint.server.play.session import Session
from playprint.server.play.style_summary import style_summary
from playprint.server.store import Store
from playprint.trajectories.model import TrajectoryModel


def run(coroutine):
    """In a thread of its own, as Playwright leaves an event loop running in the main one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@pytest.fixture
def ghost(data):
    path = data / f"{NAME}.playprint"
    with closing(Store(data)) as store:
        yield Ghost(ServedTrajectories(path, TrajectoryModel.load(path), store), "ada")


@pytest.fixture
def session(ghost):
    session = Session(ghost, difficulty="slow-open", seed=0)
    run(session.advance(30))
    return session


def ends(session, ship=1):
    ship = session.game.ships[ship]
    return ship.flight.place(session.game.tick), ship.planet.place


def timed(places):
    return [(index / 60, place.real, place.imag) for index, place in enumerate(places)]


def drag(session, places, ship=1, **how):
    run(session.grab(ship))
    return run(session.release(timed(places), **how))


def kept(ghost):
    return [record.body for record in ghost.served.store.records("ada")]


def ships(session):
    return {ship["id"]: ship for ship in session.snapshot()["ships"]}


def teach(session, arcs, bow, strokes=8):
    errors = []
    for _ in range(strokes):
        ship = max(session.game.ships)
        errors.append(drag(session, arcs.between(*ends(session, ship), bow), ship))
        run(session.advance(100))
    return errors


def test_a_ship_follows_its_path_while_it_is_being_drawn(session, arcs):
    start, goal = ends(session)
    points = timed(arcs.between(start, goal, arcs.LEFT))
    run(session.grab(1))
    run(session.advance(10, points[:8]))
    assert arcs.bow([[p.real, p.imag] for p in (start, ends(session)[0], goal)]) < -0.01
    assert ships(session)[1]["path"][-1] == pytest.approx(points[7][1:], abs=0.01)
    run(session.release(points[8:]))
    events = run(session.advance(400))
    assert ("landing", 1) in [(event["kind"], event["ship"]) for event in events]


def test_a_ship_that_is_picked_up_from_behind_does_not_turn_back(session):
    start, goal = ends(session)
    course = (goal - start) / abs(goal - start)
    drag(session, np.linspace(start - 35 * course, goal, 100))
    assert ((complex(*ships(session)[1]["path"][0]) - start) / course).real > 0


def test_a_stroke_is_scored_before_it_is_learned(session, arcs):
    first, *_, last = teach(session, arcs, arcs.RIGHT)
    assert first["ghost"] == first["generic"]
    assert last["ghost"] < 0.7 * last["generic"]


@pytest.mark.parametrize(("side", "sign"), [("left", -1), ("right", 1)])
def test_sides_are_named_as_they_look_on_the_screen(session, ghost, arcs, side, sign):
    # Flying to the right of the screen, a ship's left is up, where y is smaller.
    assert arcs.between(0j, 100 + 0j, arcs.LEFT)[12].imag < 0
    teach(session, arcs, getattr(arcs, side.upper()))
    style = run(style_summary(ghost, "ada"))
    assert f"bows to the {side}" in style["habits"]
    assert style["figures"]["Mean bow"].endswith(side)
    assert all(sign * arcs.bow(path) > 0.08 for path in style["compass"]["ghost"])
    assert all(abs(arcs.bow(path)) < 0.08 for path in style["compass"]["generic"])


def test_a_newcomer_has_no_style_yet(ghost):
    style = run(style_summary(ghost, "ada"))
    assert (style["strokes"], style["habits"], style["figures"]) == (0, [], {})


def test_a_tap_hands_over_a_ship_to_fly_the_path_that_was_shown(session, ghost):
    shown = run(session.expected(1))["path"]
    assert drag(session, [ends(session)[0]]) is None
    assert ships(session)[1]["ghost"]
    assert ships(session)[1]["path"] == shown[1:]
    assert kept(ghost) == []


def test_the_ghost_plays_a_whole_game_and_none_of_it_is_learned(session, ghost):
    run(session.set_autopilot(True))
    while not session.game.over:
        run(session.advance(20))
        assert all(ship["ghost"] for ship in ships(session).values())
    assert session.game.t == 300
    assert session.game.score > 3000
    assert kept(ghost) == []
    assert "ada" not in ghost.served.model.players


def test_a_ship_can_be_taken_back_from_the_ghost(session, ghost, arcs):
    run(session.set_autopilot(True))
    drag(session, arcs.between(*ends(session), arcs.LEFT))
    run(session.advance(1))
    assert not ships(session)[1]["ghost"]
    assert len(kept(ghost)) == 1


def test_the_expected_path_stays_still_while_the_player_draws(session, arcs):
    run(session.grab(1))
    shown = run(session.expected())
    run(session.advance(10, timed(arcs.between(*ends(session), arcs.LEFT))[:8]))
    assert run(session.expected()) == shown


def test_a_dodge_or_a_broken_off_stroke_steers_and_is_not_learned(session, ghost, arcs):
    arc = arcs.between(*ends(session), arcs.LEFT)
    assert drag(session, arc[:10]) is None
    assert ships(session)[1]["path"]
    assert drag(session, arc, cancelled=True) is None
    assert kept(ghost) == []


def test_a_stroke_is_kept_without_the_wait_before_it_or_its_run_past_the_planet(session, ghost):
    start, goal = ends(session)
    first, *rest = timed(np.linspace(start, goal + (goal - start) / 2, 60))
    run(session.grab(1))
    run(session.release([first, *[(t + 5, x, y) for t, x, y in rest]]))
    t, x, y = kept(ghost)[0]["points"][-1]
    assert t < 1
    assert abs(complex(x, y) - goal) < 60


def test_an_endless_scribble_is_cut_short(session):
    drag(session, 600 + 300j + 80 * np.exp(1j * np.arange(3 * MAX_POINTS)))
    assert len(ships(session)[1]["path"]) <= MAX_POINTS


def test_a_ship_that_has_gone_is_passed_over(session):
    assert run(session.expected(99)) is None
    assert drag(session, [0j, 500j], ship=99) is None


def test_a_restored_game_goes_on_as_the_first_would(ghost):
    first, second = (Session(ghost, difficulty="fast-crowded", seed=3) for _ in range(2))
    run(first.set_autopilot(True))
    for _ in range(70):
        run(first.advance(10))
    second.restore(first.snapshot())

    def story(session):
        events = [event for _ in range(40) for event in run(session.advance(10))]
        return [(each["kind"], each["ship"]) for each in events if each["kind"] != "zone_second"]

    assert story(second) == story(first)
    assert second.game.score == pytest.approx(first.game.score, abs=20)


def test_the_base_model_is_fitted_once_and_again_if_damaged(data):
    path = data / f"{NAME}.playprint"
    written = path.stat().st_mtime_ns
    assert base_model(data).stat().st_mtime_ns == written
    path.write_bytes(b"damaged")
    assert all("simulated" in name for name in TrajectoryModel.load(base_model(data)).players)


def test_a_snapshot_that_this_game_cannot_have_had_is_refused(session):
    snapshot = session.snapshot()
    snapshot["ships"][0]["id"] = 50
    with pytest.raises(InputError, match="ship 50 cannot be at tick 30"):
        session.restore(snapshot)
