"""examples/web, and the scripts of the README and docs/shipping-web.md, in Chromium."""

import re
import runpy
import shlex
import shutil
import threading
from contextlib import chdir
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from playprint.cli.app import app

ROOT = Path(__file__).parents[2]
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SEEDED = "{ let at = 12345; Math.random = () => (at = (at * 48271) % 2147483647) / 2147483647; }"

ICON = '<link rel="icon" href="data:,">'
# The x of the first pixel in the colour of the guide's rival.
RED = """() => {
    const { data, width } = document.querySelector("canvas").getContext("2d")
        .getImageData(0, 0, 800, 600);
    const at = data.findIndex((red, i) => i % 4 === 0 && red === 255 && data[i + 2] === 0);
    return at < 0 ? null : (at / 4) % width;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def blocks(page, language):
    """The name, if any, and the text of each fenced block."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}(?: (\S+))?\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def fit_and_pack(page, folder):
    """Run a page's own commands, on its own tables."""
    folder.mkdir()
    for name, table in blocks(page, "csv"):
        (folder / name).write_text(table, encoding="utf-8")
    script = "".join(code for _, code in blocks(page, "sh")).replace("\\\n", " ")
    with chdir(folder):
        for _, *words in map(shlex.split, script.splitlines()):
            if "fit" in words or "pack" in words:
                result = CliRunner().invoke(app, words)
                assert result.exit_code == 0, result.output


def write_guide(folder, runtime):
    page = "docs/shipping-web.md"
    fit_and_pack(page, folder)
    shutil.copytree(runtime, folder / "site", dirs_exist_ok=True)
    [(_, html)], [(_, script)] = blocks(page, "html"), blocks(page, "js")
    (folder / "site" / "index.html").write_text(ICON + html)
    exposed = "globalThis.game = { paths, guess: () => visitor.predict({ ...query, seed: 0 }) };"
    (folder / "site" / "game.js").write_text(script + exposed)


def write_readme(folder, runtime):
    fit_and_pack("README.md", folder)
    shutil.copytree(runtime, folder, dirs_exist_ok=True)
    [(_, script)] = blocks("README.md", "js")
    script += "globalThis.game = { path };"
    (folder / "index.html").write_text(f'{ICON}<script type="module">{script}</script>')


@pytest.fixture(scope="module")
def site(wasm_runtime, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(wasm_runtime, folder, dirs_exist_ok=True)
    runpy.run_path(str(ROOT / "examples" / "web" / "build.py"))["write_page"](folder)
    write_guide(folder / "guide", wasm_runtime)
    write_readme(folder / "readme", wasm_runtime)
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


def visited(page, folder):
    page.goto(f"{folder}/index.html")
    page.wait_for_function("globalThis.game")
    return page


def test_the_guides_ghost_moves_round_the_whirlpool(blank):
    page = visited(blank(), "guide/site")
    _, x, y = np.transpose(page.evaluate("game.paths.red"))
    assert np.hypot(x - 400, y - 300).min() >= 50
    page.wait_for_function(f"({RED})() > 600")
    page.wait_for_function(f"(({RED})() ?? 800) < 600")


def test_the_guides_page_remembers_a_drag_and_survives_a_refit(blank):
    page, said = blank(), []
    page.on("console", lambda message: said.append(message.text))
    newcomers = visited(page, "guide/site").evaluate("game.guess()")
    drag(page, [(100, 300), (250, 450), (400, 500), (550, 450), (700, 300)])
    page.evaluate("setInterval(async () => (game.saved = await caches.match('profile')), 50)")
    page.wait_for_function("game.saved")
    learned = page.evaluate("game.guess()")
    assert visited(page, "guide/site").evaluate("game.guess()") == learned != newcomers
    # A scripted drag may well be too fast for a person, but it is never in the wrong unit.
    assert [each for each in said if "playprint" in each and "faster" not in each] == []

    page.evaluate("""async () => {
        const { load } = await import("./playprint-runtime.mjs");
        const other = await load(await (await fetch("/ghost.pack")).arrayBuffer());
        await (await caches.open("saves")).put("profile", new Response(other.profile().save()));
    }""")
    assert visited(page, "guide/site").evaluate("game.guess()") == newcomers


def test_the_readmes_script_gives_a_path_in_seconds(blank):
    path = visited(blank(), "readme").evaluate("game.path")
    assert (len(path), path[0], path[-1][1:]) == (50, [0, 0, 0], [400, 300])
    assert 0 < path[-1][0] < 10
