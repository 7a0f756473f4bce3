"""The study in Chromium, taken by a script with a mouse or a finger."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from study_participants import Participant, arc, looks_apart

from playprint.server.play.study.answers import read_answers

DESKTOP = {"viewport": {"width": 1000, "height": 700}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 60_000


class Visitor:
    def __init__(self, context, server, name, *, touch):
        self.page, self.calls, self.errors = context.new_page(), Participant(server, name), []
        self._finger = context.new_cdp_session(self.page) if touch else None
        self.page.on("pageerror", self.errors.append)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.clock.install(time=0)
        self.page.clock.pause_at(3600)
        self.page.goto(f"{server.url}/study/")
        self.page.get_by_label("Your name").fill(name)

    def press(self, name):
        button = self.page.get_by_role("button", name=name, exact=True)
        button.tap() if self._finger else button.click()

    def sees(self, text):
        expect(self.page.get_by_text(text)).to_be_visible(timeout=PATIENCE_MS)

    def field(self):
        return self.page.locator("#scene").evaluate("canvas => canvas.toDataURL()")

    def drag(self, places):
        box = self.page.locator("#scene").bounding_box()
        turned = box["height"] > box["width"]
        pixels = places * max(box["width"], box["height"]) / 1280
        pixels = (box["width"] + 1j * pixels if turned else pixels) + complex(box["x"], box["y"])
        for index, pixel in enumerate(pixels):
            if self._finger:
                self._touch(
                    "touchMove" if index else "touchStart", {"x": pixel.real, "y": pixel.imag}
                )
                continue
            self.page.mouse.move(pixel.real, pixel.imag)
            if not index:
                self.page.mouse.down()
        # A finger that lifts while moving is a fling, and the next tap would only stop that.
        self.page.wait_for_timeout(200 if self._finger else 0)
        self._touch("touchEnd") if self._finger else self.page.mouse.up()

    def _touch(self, kind, *touches):
        self._finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(touches)})

    def draw(self):
        self.sees("Draw a path from the blinking ship to its planet.")
        self.drag(stroke := arc(self.calls.ask("state")["scene"], 0.15, count=12))
        self.sees("Which path is most similar")
        return stroke

    def answer(self):
        stroke, paths = self.draw(), self.calls.ask("state")["paths"]
        self.press(letter := min(paths, key=lambda each: looks_apart(stroke, paths[each])))
        self.press("Confirm")
        return letter


@pytest.fixture
def visit(browser, server):
    visitors = []

    def open_page(name, device=DESKTOP):
        context = browser.new_context(**device)
        context.set_default_timeout(PATIENCE_MS)
        visitors.append(Visitor(context, server, name, touch="has_touch" in device))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == []


@pytest.mark.parametrize(("name", "device"), [("<b>mouse", DESKTOP), ("finger", PHONE)])
def test_a_participant_draws_and_chooses_to_the_end(visit, server, name, device):
    Participant(server, name).answer(58)
    ada = visit(name, device)
    ada.sees("two five-minute games")
    ada.sees("Stored on the computer")
    ada.press("Begin")
    ada.sees(f"Scene 59 of 60 · {name}")
    letters = [ada.answer(), ada.answer()]
    ada.sees("Thank you")
    assert read_answers(server.data).filter(participant=name)["letter"][-2:].to_list() == letters


def test_the_ship_blinks_in_a_scene_that_stands_still(visit):
    ada = visit("watcher")
    ada.press("Begin")
    ada.sees("Scene 1 of 60")
    frames = set()
    for _ in range(6):
        ada.page.clock.run_for(200)
        frames.add(ada.field())
    assert len(frames) == 2


def test_a_reload_shows_the_same_choice_so_the_own_stroke_was_not_in_view(visit):
    ada = visit("reloader")
    ada.press("Begin")
    ada.draw()
    before = ada.field()
    ada.page.reload()
    ada.sees("Which path is most similar")
    assert ada.field() == before


def test_each_letter_makes_its_path_stand_out_and_only_confirm_stores_it(visit):
    ada = visit("undecided")
    ada.press("Begin")
    ada.draw()
    frames = {ada.field()}
    for letter in "ABC":
        ada.press(letter)
        ada.page.clock.run_for(50)
        frames.add(ada.field())
    assert len(frames) == 4
    assert ada.calls.ask("state")["answered"] == 0


def test_a_stroke_that_stops_short_is_asked_for_again(visit):
    ada = visit("hasty")
    ada.press("Begin")
    ada.sees("Scene 1 of 60")
    ada.drag(arc(ada.calls.ask("state")["scene"], 0.1)[:6])
    ada.sees("That did not count")
    assert ada.calls.ask("export")["trials"] == []


def test_a_choice_made_while_the_server_is_down_can_be_confirmed_again(visit, server):
    ada = visit("patient")
    ada.press("Begin")
    ada.draw()
    ada.press("B")
    server.kill()
    ada.press("Confirm")
    ada.sees("The server does not answer")
    server.start()
    ada.press("Confirm")
    ada.sees("Scene 2 of 60")
    assert [trial["choice"] for trial in ada.calls.ask("export")["trials"]] == ["B"]


def test_the_first_screen_exports_and_erases(visit):
    ada = visit("private")
    ada.calls.answer(2)
    with ada.page.expect_download() as download:
        ada.press("Export")
    assert len(json.loads(Path(download.value.path()).read_text())["trials"]) == 2
    ada.press("Erase")
    ada.sees("Erased.")
    assert ada.calls.ask("state")["answered"] == 0
