"""examples/web and the page of docs/shipping-web.md, in Chromium, from a static host."""

import re
import runpy
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SEEDED = "{ let at = 12345; Math.random = () => (at = (at * 48271) % 2147483647) / 2147483647; }"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(wasm_runtime, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(wasm_runtime, folder, dirs_exist_ok=True)
    runpy.run_path(str(ROOT / "examples" / "web" / "build.py"))["write_page"](folder)
    guide = (ROOT / "docs" / "shipping-web.md").read_text(encoding="utf-8")
    (script,) = re.findall(r"^```js\n(.*?)^```", guide, re.MULTILINE | re.DOTALL)
    head = '<link rel="icon" href="data:,">'
    (folder / "guide.html").write_text(f'{head}<script type="module">{script}</script>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def blank(browser, site):
    """Opens a page on which any error, or any request to another host, fails the test."""
    contexts, faults = [], []

    def open_page(device=DESKTOP, motion="reduce"):
        contexts.append(browser.new_context(base_url=site, reduced_motion=motion, **device))
        page = contexts[-1].new_page()
        page.add_init_script(SEEDED)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(site) or faults.append(sent.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def started(page):
    page.goto("index.html")
    page.locator("main:not([inert])").wait_for()
    return page


def arc(page, bow):
    """Places on the screen, across the board and bowed upwards by a share of their length."""
    page.locator("#board").scroll_into_view_if_needed()
    box, along = page.locator("#board").bounding_box(), np.linspace(0, 1, 10)
    xs = box["x"] + box["width"] * (0.15 + 0.7 * along)
    ys = box["y"] + box["height"] / 2 - bow * 0.7 * box["width"] * np.sin(np.pi * along)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def drag(page, places):
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place)
    page.mouse.up()


def bows(page, selector):
    """How far upwards the middle of each path lies, as a share of its length."""
    found = []
    for data in page.locator(selector).evaluate_all("all => all.map(p => p.getAttribute('d'))"):
        places = np.array(re.findall(r"-?[\d.]+", data), dtype=float).view(complex)
        along = (places - places[0]) / (places[-1] - places[0])
        found.append(-along[np.abs(along.real - 0.5).argmin()].imag)
    return found


def expected_share(page, move):
    return int(page.locator(f"[data-move={move}] dd").inner_text().removesuffix("%"))


def test_the_ghost_learns_a_bow_from_the_mouse_remembers_it_and_forgets(blank):
    page = started(blank())
    for _ in range(6):
        drag(page, arc(page, 0.25))
    expect(page.locator("#verdict")).to_contain_text("closer than a stranger's")
    started(page)
    expect(page.locator("#strokes")).to_have_text("6 strokes learned")
    assert np.median(bows(page, "#trails path")) > 0.12
    drag(page, arc(page, 0.25))
    assert bows(page, "#guess")[0] > 0.15

    page.get_by_role("button", name="Forget me").click()
    assert page.evaluate("localStorage.length") == 0
    drag(page, arc(page, 0.25))
    assert abs(bows(page, "#guess")[0]) < 0.1


def test_the_opponent_beats_a_habit_remembers_it_and_forgets(blank):
    page = started(blank())
    page.keyboard.type("rps" * 10)
    assert int(page.inner_text("#lost")) > int(page.inner_text("#won")) + 10
    started(page).keyboard.press("r")
    expect(page.locator("#rounds")).to_have_text("31 rounds learned")
    assert expected_share(page, "rock") > 60

    page.get_by_role("button", name="Forget me").click()
    started(page).get_by_role("button", name="Rock").click()
    expect(page.locator("#rounds")).to_have_text("1 round learned")
    assert expected_share(page, "rock") < 50


def test_a_stroke_can_be_drawn_by_keyboard_and_the_ghost_goes_on_drawing(blank):
    page = started(blank(motion="no-preference"))
    for key in ["Tab", *["ArrowDown"] * 7, "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#strokes")).to_have_text("1 stroke learned")
    assert bows(page, "#ink") == [pytest.approx(-0.2, abs=0.01)]
    expect(page.locator("#pen")).not_to_have_attribute("cx", page.get_attribute("#pen", "cx"))


def test_both_games_fit_a_phone_and_take_a_finger(blank):
    page = started(blank(PHONE))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("footer")).to_contain_text("simulated players")
    page.tap("#board")
    expect(page.locator("#verdict")).to_contain_text("ended where it began")
    screen = page.context.new_cdp_session(page)
    for at, (x, y) in enumerate(arc(page, 0.2)):
        touch = {"type": "touchMove" if at else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        screen.send("Input.dispatchTouchEvent", touch)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#strokes")).to_have_text("1 stroke learned")
    page.get_by_role("button", name="Paper").tap()
    expect(page.locator("#rounds")).to_have_text("1 round learned")


def test_a_damaged_profile_and_a_full_store_do_not_stop_the_games(blank):
    page = blank()
    page.add_init_script("""
        localStorage["playprint-duel"] = '{"profile": "AAAA", "notes": {"won": 5}}';
        Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); };
    """)
    started(page).keyboard.type("rr")
    expect(page.locator("#rounds")).to_have_text("2 rounds learned")
    expect(page.locator("#kept")).to_contain_text("a reload will forget you")


def test_the_guides_page_learns_more_on_each_visit(blank):
    page, heights = blank(), []
    for _ in range(2):
        with page.expect_console_message() as logged:
            page.goto("guide.html")
        heights.append(int(logged.value.text.split()[-1]))
    assert heights[1] < heights[0] < 300
