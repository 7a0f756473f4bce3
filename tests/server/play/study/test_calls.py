"""The study through the calls of a real `playprint play --study`."""

import json
from collections import Counter

import numpy as np
import pytest
from study_participants import Participant, arc, ends, points

from playprint.server.play.study.answers import read_answers
from playprint.server.play.study.candidates import KINDS, as_places, distance, resampled
from playprint.server.play.study.store import StudyStore
from playprint.trajectories.interface import path_distance


@pytest.fixture(scope="module")
def finished(server):
    assert Participant(server, "finisher").answer()["scene"] is None
    return StudyStore(server.data).trials_of("finisher")


def test_there_are_sixty_different_scenes_and_all_meet_the_same(server, finished):
    scenes = StudyStore(server.data).scenes()
    assert len({scene.ends for scene in scenes}) == len(finished) == 60
    for name in ("first", "second"):
        assert Participant(server, name).answer(2)["scene"]["snapshot"] == scenes[2].snapshot


def test_the_paths_are_the_straight_the_nearest_and_one_of_the_state_cluster(server, finished):
    materials = StudyStore(server.data).materials()
    for trial, scene in zip(finished, materials.scenes, strict=True):
        start, goal = scene.ends
        laid = start + (goal - start) * materials.responses
        laid = laid.real.clip(0, 1280) + 1j * laid.imag.clip(0, 720)
        paths = {kind: as_places(rows) for kind, rows in trial.offered.items()}
        assert paths["straight"] == pytest.approx(np.linspace(start, goal, 50), abs=0.01)
        nearest = distance(laid, resampled(as_places(trial.points))).argmin()
        assert paths["nearest"] == pytest.approx(laid[nearest], abs=0.01)
        (fellow,) = np.flatnonzero(distance(laid, paths["same_cluster"]) < 0.01)
        assert materials.state_clusters[fellow] == scene.state_cluster
        assert fellow != nearest


def test_the_distance_is_the_models_acd_times_the_length(arcs):
    first, second = arcs.between(5j, 300 + 5j, 0.2, 17), arcs.between(5j, 300 + 5j, -0.1, 90)
    acd = path_distance(np.array(points(first)), np.array(points(second)))
    assert distance(resampled(first), resampled(second)) == pytest.approx(300 * acd)


def test_the_paths_come_in_every_order(finished):
    orders = Counter(tuple(trial.offered) for trial in finished)
    assert len(orders) == 6
    assert max(orders.values()) <= 20


def test_no_answer_names_a_kind_or_gives_the_stroke_back_before_the_choice(server):
    ada = Participant(server, "curious")
    state = ada.draw(ada.ask("state")["scene"])
    assert set(state) == {"answered", "scenes", "scene", "paths"}
    assert {letter: len(path) for letter, path in state["paths"].items()} == dict.fromkeys(
        "ABC", 50
    )
    told = json.dumps([state, ada.ask("choose", scene=1, choice="A"), ada.ask("export")])
    assert [word for word in (*KINDS, "cluster") if word in told] == []


def test_a_killed_server_goes_on_with_the_same_three_paths(server):
    ada = Participant(server, "interrupted")
    before = ada.draw(ada.answer(2)["scene"])
    server.restart()
    assert ada.ask("state") == before
    assert ada.ask("choose", scene=3, choice="B")["answered"] == 3


def test_a_stroke_or_a_choice_that_is_sent_again_changes_nothing(server):
    ada = Participant(server, "twice")
    scene = ada.ask("state")["scene"]
    assert ada.draw(scene) == ada.draw(scene)
    after = ada.ask("choose", scene=1, choice="C")
    assert ada.ask("choose", scene=1, choice="A") == after == ada.draw(scene)
    assert [trial["choice"] for trial in ada.ask("export")["trials"]] == ["C"]


def test_bad_calls_are_refused_with_their_cause_and_store_nothing(server):
    ada = Participant(server, "clumsy")
    stroke = points(arc(ada.ask("state")["scene"], 0.1))
    for call, status, cause, arguments in [
        ("draw", 422, "end on its planet", {"scene": 1, "points": stroke[:5]}),
        ("draw", 422, "from the blinking ship", {"scene": 1, "points": stroke[-5:]}),
        ("draw", 422, "points", {"scene": 1, "points": []}),
        ("draw", 409, "answer 1 first", {"scene": 2, "points": stroke}),
        ("draw", 422, "scene", {"scene": 61, "points": stroke}),
        ("choose", 409, "nothing is drawn", {"scene": 1, "choice": "A"}),
        ("choose", 422, "choice", {"scene": 1, "choice": "D"}),
    ]:
        assert cause in ada.ask(call, status, **arguments)["error"]
    assert ada.ask("export")["trials"] == []


def test_a_straight_stroke_agrees_with_the_straight_line(server):
    ada = Participant(server, "ruler")
    line = np.linspace(*ends(ada.ask("state")["scene"]), 20)
    paths = ada.ask("draw", scene=1, points=points(line))["paths"]
    letter = min(paths, key=lambda each: distance(as_places(paths[each]), resampled(line)))
    ada.ask("choose", scene=1, choice=letter)
    row = read_answers(server.data).filter(participant="ruler").row(0, named=True)
    assert (row["chosen"], row["agrees"]) == ("straight", True)
    assert row["length"] == pytest.approx(abs(line[-1] - line[0]))
    a, b, c = map(as_places, paths.values())
    assert row["intra_distance"] == pytest.approx(np.abs([a - b, a - c, b - c]).mean())


def test_erasing_leaves_no_trace_of_one_participant_and_all_of_another(server):
    leaver, stayer = Participant(server, "leaver-7f3a"), Participant(server, "stayer")
    assert leaver.answer(3)["answered"] == stayer.answer(3)["answered"] == 3
    assert leaver.ask("erase") == {"erased": 3}
    assert (leaver.ask("state")["answered"], stayer.ask("state")["answered"]) == (0, 3)
    assert b"leaver-7f3a" not in b"".join(f.read_bytes() for f in server.data.glob("study.*"))
