import asyncio
import runpy
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from in_process import LocalServer

from playprint.errors import InputError
from playprint.games.space_navigator import RULES, Game
from playprint.games.space_navigator.world import Spawn, World
from playprint.server.play.base_model import NAME, base_model
from playprint.server.play.drag import MAX_POINTS
from playprint.server.play.ghost import Ghost
from playprint.server.play.session import Lesson, Session
from playprint.server.play.style_summary import style_summary
from playprint.server.store import FILE, records
from playprint.trajectories.model import TrajectoryModel


def run(coroutine):
    """In a thread of its own, as Playwright leaves an event loop running in the main one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@pytest.fixture
def ghost(data):
    path = data / f"{NAME}.playprint"
    with closing(LocalServer([path], data)) as server:
        yield Ghost(server.served, "ada")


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
    return [record.body for record in records.every(ghost.served.store, "ada")]


def ships(session):
    return {ship["id"]: ship for ship in session.snapshot()["ships"]}


def teach(session, arcs, bow, strokes=8):
    errors = []
    for _ in range(strokes):
        ship = max(session.game.ships)
        errors.append(drag(session, arcs.between(*ends(session, ship), bow), ship).errors)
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


def test_sides_are_not_mirrored_twice_for_a_model_that_knows_its_y_grows_downward(
    session, ghost, arcs
):
    model = ghost.served.model
    model._origin = replace(model._origin, roles=replace(model._roles, y_down=True))
    teach(session, arcs, arcs.LEFT)
    assert "bows further left than most" in run(style_summary(ghost, "ada"))["habits"]


@pytest.mark.parametrize(("side", "sign"), [("left", -1), ("right", 1)])
def test_sides_are_named_as_they_look_on_the_screen(session, ghost, arcs, side, sign):
    # Flying to the right of the screen, a ship's left is up, where y is smaller.
    assert arcs.between(0j, 100 + 0j, arcs.LEFT)[12].imag < 0
    teach(session, arcs, getattr(arcs, side.upper()))
    style = run(style_summary(ghost, "ada"))
    assert f"bows further {side} than most" in style["habits"]
    assert style["figures"]["Mean bow"].endswith(side)
    assert all(sign * arcs.bow(path) > 0.08 for path in style["compass"]["ghost"])
    assert all(abs(arcs.bow(path)) < 0.08 for path in style["compass"]["generic"])


def test_a_newcomer_has_no_style_yet(ghost):
    style = run(style_summary(ghost, "ada"))
    assert (style["strokes"], style["habits"], style["figures"]) == (0, [], {})


def test_a_tap_hands_over_a_ship_to_fly_the_path_that_was_shown(session, ghost):
    shown = run(session.expected(1))["path"]
    assert drag(session, [ends(session)[0]]) == Lesson()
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
    assert "to its planet" in drag(session, arc[:10]).unlearned
    assert ships(session)[1]["path"]
    assert "broken off" in drag(session, arc, cancelled=True).unlearned
    assert kept(ghost) == []


def test_a_stroke_is_kept_without_the_wait_before_it_or_its_run_past_the_planet(session, ghost):
    start, goal = ends(session)
    first, *rest = timed(np.linspace(start, goal + (goal - start) / 2, 60))
    run(session.grab(1))
    run(session.release([first, *[(t + 5, x, y) for t, x, y in rest]]))
    t, x, y = kept(ghost)[0]["points"][-1]
    assert t < 1
    assert abs(complex(x, y) - goal) < 60


def test_a_hold_leaves_the_ship_with_the_path_that_was_drawn(session, arcs):
    drag(session, arcs.between(*ends(session), arcs.LEFT))
    before = ships(session)[1]
    assert drag(session, ends(session)[0] + np.array([0, 3, 2j]), seconds=1.5) == Lesson()
    assert ships(session)[1] == before


def test_a_tremor_on_the_ship_or_on_the_planet_is_not_learned(session, ghost, arcs):
    start, goal = ends(session)
    tremor = np.random.default_rng(0).normal(0, 2, (180, 2)) @ [1, 1j]
    drag(session, np.r_[start + tremor, arcs.between(start, goal, arcs.LEFT, 60), goal + tremor])
    points = np.array(kept(ghost)[0]["points"])
    assert points[-1, 0] == pytest.approx(1, abs=0.2)
    assert len(points) == pytest.approx(60, abs=12)


@pytest.mark.parametrize("shares", [(0, 1.3), (0, 0.3, 0.7, 1.3)])
def test_a_flick_through_the_planet_is_learned_up_to_the_planet(session, ghost, shares):
    start, goal = ends(session)
    places = start + (goal - start) * np.array(shares)
    assert np.abs(places - goal).min() > RULES.planet_radius + RULES.ship_radius
    assert drag(session, places).errors
    assert abs(complex(*kept(ghost)[0]["points"][-1][1:]) - goal) < RULES.planet_radius


def test_a_failed_save_is_reported_and_the_next_stroke_is_learned(session, ghost, data, arcs):
    arc = arcs.between(*ends(session), arcs.LEFT)
    with closing(sqlite3.connect(data / FILE, isolation_level=None)) as database:
        database.execute(
            "CREATE TRIGGER no_room BEFORE INSERT ON records BEGIN SELECT raise(FAIL, 'full'); END"
        )
        assert "could not be saved" in drag(session, arc).unlearned
        assert ships(session)[1]["path"]
        database.execute("DROP TRIGGER no_room")
    assert drag(session, arc).errors
    assert len(kept(ghost)) == 1


@pytest.mark.parametrize(("bow", "seconds"), [(0.19, 12.8), (0.32, 0.5)])
def test_the_figures_are_the_players_own_however_unusual(ghost, arcs, bow, seconds):
    arc = arcs.between(300 + 200j, 940 + 200j, bow * np.pi / 2, 80)
    for _ in range(6):
        run(ghost.learn(np.c_[np.linspace(0, seconds / 2, 80), arc.real, arc.imag], []))
    figures = run(style_summary(ghost, "ada"))["figures"]
    assert figures["Mean bow"] == f"{bow:.0%} to the ship's right"
    assert figures["Pace"] == f"across the field in {seconds} s"
    assert "No-fly zones" not in figures


@pytest.fixture
def compare(ghost, monkeypatch):
    """The benchmark at a small size: the players' counts of events, and their ghosts'."""
    monkeypatch.syspath_prepend(root := Path(__file__).parents[3])
    compared = runpy.run_path(root / "benchmarks/ghost.py")["compare"]
    return lambda sort: run(compared(ghost.served, sort, 4, ["slow-crowded", "fast-open"]))


def test_the_ghost_of_players_who_avoid_zones_enters_few_and_takes_bonuses(compare, ghost):
    theirs, ghosts = compare("avoid zones")
    assert 0 < ghosts["zone_entry"] <= 1.5 * theirs["zone_entry"]
    assert ghosts["bonus"] > 0.7 * theirs["bonus"]
    name = "avoid zones 0"
    figures = run(style_summary(Ghost(ghost.served, name), name))["figures"]
    assert figures["No-fly zones"] == "avoided"


def test_the_ghost_of_players_who_fly_through_zones_does_so_too(compare):
    theirs, ghosts = compare("ignore zones")
    assert ghosts["zone_entry"] > 0.7 * theirs["zone_entry"]


@pytest.mark.parametrize("careful", [True, False])
def test_the_ghost_draws_again_for_a_moved_zone_if_its_player_avoids_zones(ghost, arcs, careful):
    start, goal = 0 + 520j, RULES.planets[3].place
    middle = (start + goal) / 2
    if not careful:
        line = np.array(timed(arcs.between(start, goal, 0.0)))
        for aside in np.random.default_rng(0).uniform(-60, 60, 60):
            run(ghost.learn(line, [("no_fly_zone", middle.real, middle.imag + aside)]))
    session = Session(ghost, difficulty="slow-open", seed=0)
    ship = Spawn(start, 1 + 0j, RULES.planets[3])
    session.game = Game(world=World({0: ship}, {}, {0: (100 + 100j,), 20: (middle,)}))
    run(session.set_autopilot(True))
    events = [event["kind"] for _ in range(50) for event in run(session.advance(10))]
    assert ("zone_entry" not in events) == careful
    assert "landing" in events


def test_an_endless_scribble_is_cut_short(session):
    drag(session, 600 + 300j + 80 * np.exp(1j * np.arange(3 * MAX_POINTS)))
    assert len(ships(session)[1]["path"]) <= MAX_POINTS


def test_a_ship_that_has_gone_is_passed_over(session):
    assert run(session.expected(99)) is None
    assert drag(session, [0j, 500j], ship=99) == Lesson()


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


def test_a_base_model_that_cannot_steer_is_fitted_anew_and_the_strokes_carry_over(tmp_path, arcs):
    path, arc = tmp_path / f"{NAME}.playprint", arcs.between(300 + 400j, 900 + 400j, arcs.LEFT)
    points = np.array(timed(arc))
    strokes = pl.DataFrame(points, ["t", "x", "y"]).with_columns(player=pl.lit("old"), stroke=1)
    zone = pl.DataFrame({"stroke": [1], "kind": "no_fly_zone", "x": 50, "y": 50})
    TrajectoryModel().fit(strokes, objects=zone).save(path)
    with closing(LocalServer([path], tmp_path)) as server:
        ghost = Ghost(server.served, "ada")
        for _ in range(8):
            run(ghost.learn(points, [("no_fly_zone", 50, 50)]))
    with closing(LocalServer([base_model(tmp_path)], tmp_path)) as server:
        ghost = Ghost(server.served, "ada")
        assert run(ghost.generic.avoids_zones())
        assert arcs.bow(run(ghost.path(arc[0], arc[-1], []))[:, 1:]) < -0.15


def test_a_snapshot_that_this_game_cannot_have_had_is_refused(session):
    snapshot = session.snapshot()
    snapshot["ships"][0]["id"] = 50
    with pytest.raises(InputError, match="ship 50 cannot be at tick 30"):
        session.restore(snapshot)
