"""The game in Chromium, against a real `playprint play`.

The page's clock stands still unless a test moves it, so a slow machine plays the same game.
"""

import json
import re
import shutil
import signal
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from live_server import Server
from page_player import PATIENCE_MS, Player

DESKTOP = {"viewport": {"width": 1000, "height": 660}}
PHONE = {
    "viewport": {"width": 390, "height": 780},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}


@pytest.fixture(scope="module")
def server(base_file, tmp_path_factory):
    shutil.copy(base_file, data := tmp_path_factory.mktemp("play"))
    with Server("play", "--no-browser", "--seed", 0, "--data", data) as running:
        running.data = data
        yield running


@pytest.fixture
def visit(browser, server):
    """Open the page. In the end it must have logged no error, and asked no other host."""
    players = []

    def open_page(device=DESKTOP):
        context = browser.new_context(**device)
        context.set_default_timeout(PATIENCE_MS)
        players.append(Player(context, server.url, touch="has_touch" in device))
        return players[-1]

    yield open_page
    for player in players:
        player.page.context.close()
        assert player.complaints == []
        assert all(url.removeprefix("blob:").startswith(server.url) for url in player.requests)


def strokes_of(server, name):
    return server.http.get(f"/v1/players/{name}").json()["strokes"]


def score(player):
    text = player.page.locator("#score").inner_text()
    return int(text.replace(",", "").replace("\N{MINUS SIGN}", "-"))


def test_the_ghost_learns_arcs_and_still_knows_them_after_a_restart(visit, server, arcs):
    player = visit()
    player.start("Ada")
    assert abs(arcs.bow(player.ghosts_path())) < 0.08
    for _ in range(6):
        player.drag(arcs.between(*player.ends(player.next_ship()), arcs.LEFT, 16))
    assert strokes_of(server, "Ada") == 6

    assert "landing" in [event["kind"] for event in player.events]
    assert score(player) > 0
    assert arcs.bow(player.ghosts_path()) < -0.1
    ghost, generic = map(float, player.page.locator("#live-errors b").all_inner_texts())
    assert ghost < generic

    before = player.heard["snapshot"]
    # The page does not retry while its clock stands, so Chromium has no refused socket to log.
    server.restart()
    player.sees("#notice", "The server is away")
    player.page.clock.fast_forward(1000)
    player.press("Resume")
    player.sees("#notice", hidden=True)
    assert [player.heard["snapshot"][key] for key in ("tick", "score")] == [
        before[key] for key in ("tick", "score")
    ]
    assert arcs.bow(player.ghosts_path()) < -0.1

    player.press("Pause")
    player.press("End the game")
    player.sees("#habits", "bows further left than most")
    player.sees("#end", "simulated players")
    player.press("Menu")
    player.page.reload()
    player.sees("#kept", "6 strokes")


def test_a_finger_plays_on_a_phone_and_the_profile_is_exported_and_erased(visit, server, arcs):
    player = visit(PHONE)
    player.start("Grace", "slow-crowded")
    assert len(player.heard["snapshot"]["no_fly_zones"]) == 4
    assert player.page.evaluate("field.width / field.clientWidth") == pytest.approx(2, abs=0.01)
    assert player.page.evaluate("document.documentElement.scrollWidth") == 390
    player.drag(arcs.between(*player.ends(player.next_ship()), arcs.RIGHT, 16))
    assert arcs.bow(player.ships[1]["path"]) > 0.1
    player.drag(player.ends(tapped := player.next_ship())[:1])
    assert player.ships[tapped]["ghost"]

    for button in ("Pause", "End the game", "Menu"):
        player.press(button)
    with player.page.expect_download() as download:
        player.press("Export")
    (record,) = json.loads(Path(download.value.path()).read_text())["records"]
    assert arcs.bow([point[1:] for point in record["points"]]) == pytest.approx(0.25, abs=0.03)
    player.page.once("dialog", lambda dialog: dialog.accept())
    player.press("Erase")
    player.sees("#kept", "nothing yet")
    assert strokes_of(server, "Grace") == 0


def test_the_ghost_flies_one_ship_or_all(visit, server):
    player = visit()
    player.start("Edith")
    player.drag(player.ends(player.next_ship())[:1])
    player.until(lambda: 2 in player.ships)
    assert [player.ships[ship]["ghost"] for ship in (1, 2)] == [True, False]
    player.press("Ghost flies all")
    player.until(lambda: score(player) >= 200)
    assert all(ship["ghost"] for ship in player.ships.values())
    assert strokes_of(server, "Edith") == 0


def test_the_game_stands_while_paused_outlasts_a_reload_and_ends_after_five_minutes(visit):
    player = visit()
    player.start("Joan", "fast-open")
    player.page.keyboard.press("p")
    tick = player.heard["snapshot"]["tick"]
    player.wait(2)
    assert player.heard["snapshot"]["tick"] == tick
    player.press("Resume")
    player.wait(1)
    assert player.heard["snapshot"]["tick"] == pytest.approx(tick + 20, abs=1)

    player.page.add_init_script("""
        const game = JSON.parse(sessionStorage.getItem("playprint.game"));
        Object.assign(game.snapshot, { tick: 5960, score: 1200, ships: [] });
        sessionStorage.setItem("playprint.game", JSON.stringify(game));""")
    player.page.reload()
    player.press("Resume")
    player.sees("#paused", hidden=True)
    player.until(player.page.locator("#end").is_visible)
    assert player.heard["snapshot"]["t"] == 300
    player.sees("#end h1", "1,200 points")
    player.sees("#habits", "5 more strokes")
    player.press("Play again")
    player.sees("#end", hidden=True)
    player.wait(0.1)
    assert (score(player), player.heard["snapshot"]["difficulty"]) == (0, "fast-open")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "finger"])
def test_a_hold_only_shows_the_ghosts_path_and_a_dodge_is_said_to_be_unlearned(visit, arcs, device):
    player = visit(device)
    player.start("Hedy")
    player.drag(arcs.between(*player.ends(ship := player.next_ship()), arcs.LEFT, 16)[:8])
    player.wait(0.1)
    player.sees("#hint", "Stroke not learned: it did not take the ship to its planet")
    end = player.ships[ship]["path"][-1]
    player.hold(player.ends(ship)[:1])
    player.wait(0.9)
    assert player.heard["expected"]["ship"] == ship
    player.lift()
    assert (player.ships[ship]["ghost"], player.ships[ship]["path"][-1]) == (False, end)


def test_the_end_screen_adds_up_outlasts_a_reload_and_opens_at_its_top(visit):
    player = visit(SMALL_PHONE)
    player.start("Mary", "slow-crowded")
    start, _ = player.ends(player.next_ship())
    zones = [complex(zone["x"], zone["y"]) for zone in player.heard["snapshot"]["no_fly_zones"]]
    player.drag([start, min(zones, key=lambda zone: abs(zone - start))])
    player.until(lambda: "zone_second" in [event["kind"] for event in player.events])
    player.sees("#live-errors", "Mary's ghost")
    player.press("Pause")
    player.sees("#paused", "Mary's ghost")
    player.press("End the game")
    player.sees("#habits", "more strokes")
    tally = player.page.locator("#tally").inner_text()
    assert re.search(r"zone\sentr\w+\s\(\N{MINUS SIGN}\d+\)", tally)
    parts = re.findall(r"\((.+?)\)", tally.replace("\N{MINUS SIGN}", "-"))
    assert sum(map(int, parts)) == player.heard["snapshot"]["score"]

    player.page.reload()
    player.sees("#habits", "more strokes")
    player.sees("#end", "Mary's ghost")
    assert player.page.locator("#tally").inner_text() == tally
    assert player.page.evaluate("end.scrollTop = 60, end.scrollTop") == 60
    for button in ("Play again", "Pause", "End the game"):
        player.press(button)
    assert player.page.evaluate("end.scrollTop") == 0


@pytest.mark.parametrize("device", [PHONE, SMALL_PHONE], ids=["390", "320"])
def test_on_a_phone_the_bar_fits_and_menu_is_not_over_erase(visit, device):
    player = visit(device)
    player.start("W" * 40)
    player.page.evaluate("score.textContent = '\N{MINUS SIGN}12,340'")
    edges = "parts => parts.map((part) => part.getBoundingClientRect().right)"
    parts = player.page.locator("header :is(button, b, svg)")
    assert max(parts.evaluate_all(edges)) <= device["viewport"]["width"]
    for button in ("Pause", "End the game"):
        player.press(button)
    player.sees("#habits", "more strokes")
    player.page.locator("#menu").scroll_into_view_if_needed()
    menu = player.page.locator("#menu").bounding_box()
    player.press("Menu")
    assert menu["y"] + menu["height"] < player.page.locator("#erase").bounding_box()["y"]


def test_erasing_one_name_leaves_another_remembered(visit, arcs):
    player = visit()
    for name in ("Guest", "Radia"):
        player.start(name)
        player.drag(arcs.between(*player.ends(player.next_ship()), arcs.LEFT, 8))
        for button in ("Pause", "End the game", "Menu"):
            player.press(button)
    player.page.get_by_label("Your name").fill("Guest")
    player.sees("#kept", "Guest's ghost knows 1 stroke")
    player.page.once("dialog", lambda dialog: dialog.accept())
    player.press("Erase")
    player.sees("#kept", "nothing yet")
    player.page.reload()
    player.sees("#kept", "Radia's ghost knows 1 stroke")


def test_the_game_goes_on_after_a_failed_save_or_a_refused_call(visit, server, arcs):
    player = visit()
    player.start("Frances")
    with closing(sqlite3.connect(server.data / "profiles.sqlite", isolation_level=None)) as store:
        store.execute(
            "CREATE TRIGGER no_room BEFORE INSERT ON records WHEN new.player = 'Frances' "
            "BEGIN SELECT raise(FAIL, 'the disk is full'); END"
        )
        player.drag(arcs.between(*player.ends(player.next_ship()), arcs.LEFT, 8))
        player.wait(0.1)  # The hint is written in a frame, and the answer came after the last.
        player.sees("#hint", "the disk is full")
        store.execute("DROP TRIGGER no_room")
    player.drag(arcs.between(*player.ends(player.next_ship()), arcs.LEFT, 8))
    assert strokes_of(server, "Frances") == 1

    tick = player.heard["snapshot"]["tick"]
    server.http.delete("/v1/players/Frances")  # This ends her game in the server.
    player.wait(0.3)
    player.sees("#notice", "The server refused")
    player.press("Resume")
    player.sees("#paused", hidden=True)
    player.wait(1)
    assert player.heard["snapshot"]["tick"] > tick


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="a process cannot be suspended here")
def test_a_hung_server_is_noticed_and_the_game_goes_on_when_it_answers(visit, server):
    player = visit()
    player.start("Karen")
    tick = player.heard["snapshot"]["tick"]

    @contextmanager
    def hung():
        server.process.send_signal(signal.SIGSTOP)
        try:
            for _ in range(3):
                player.page.clock.fast_forward(1000)
            player.sees("#notice", "Waiting for the server")
            yield
        finally:
            server.process.send_signal(signal.SIGCONT)

    with hung():
        assert player.heard["snapshot"]["tick"] == tick
    player.until(player.page.locator("#notice").is_hidden)
    with hung():
        player.page.clock.fast_forward(9000)
        player.sees("#notice", "does not answer")
        player.sees("#paused")
    player.page.clock.fast_forward(1000)
    player.press("Resume")
    player.sees("#paused", hidden=True)
    player.wait(1)
    assert player.heard["snapshot"]["tick"] > tick + 20
