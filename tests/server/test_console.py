"""The console and the API page, in a real browser, and the call that gives their pictures."""

import json
import math
import shlex
from urllib.parse import quote, urlencode, urlsplit

import playthings
import pytest
import skirmish
from live_server import Server
from playwright.sync_api import expect
from websockets.sync.client import connect

import playprint as pp

TOKEN = "a+token/of=some-length"
NAMES = ["<b>x</b>", "../a", ".", "..", "a b?#%", "名前", "two\nlines"]


def stroke(player, number=0, points=12):
    share = [at / (points - 1) for at in range(points)]
    rows = [[s / 2, 200 * s, 30 * number + 50 * math.sin(math.pi * s)] for s in share]
    return {"player": player, "id": str(number), "points": rows}


def send(server, path, **body):
    response = server.http.post(f"/v1/{path}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def play(server, player):
    """Leave records in every model."""
    for number in range(15):
        send(server, "models/ghost/strokes", **stroke(player, number))
    for number in range(40):
        decision = {"state": {"hand": "weak", "pot": 10 * number}, "action": "raise"}
        send(server, "models/cards/decisions", player=player, id=str(number), **decision)
    rows = playthings.routines(each=1).to_dicts()
    send(server, "models/doings/episodes", player=player, id="1", rows=rows)
    rows = [{"t": at / 20, "x": at, "y": 100 * math.sin(at / 90)} for at in range(1200)]
    send(server, "models/runner/tracks", player=player, id="1", rows=rows)
    side = {"n_pikes": 1, "n_riders": 1, "n_archers": 1, "safety": 20, "phase": 0}
    for outcome in (1, 0, 0.5, 1):
        handle = send(server, "models/commander/games", opponent=player, win_rate=0.5)["handle"]
        send(server, f"live/{handle}/observations", t=0, own=side, theirs=side)
        send(server, f"live/{handle}/outcomes", outcome=outcome)


@pytest.fixture(scope="module")
def server(models, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with Server("serve", *models.values(), "--data", data, env={"PLAYPRINT_TOKEN": TOKEN}) as live:
        live.http.headers["Authorization"] = f"Bearer {TOKEN}"
        play(live, "p10")
        yield live


@pytest.fixture(scope="module")
def context(browser, server):
    """Its tabs share the cached scripts, but each has a token of its own."""
    with browser.new_context(base_url=server.url) as shared:
        shared.set_default_timeout(15_000)
        yield shared


@pytest.fixture
def page(context, server):
    """It fails its test after a page error, or a request that went anywhere else."""
    page, addresses, faults = context.new_page(), [], []
    page.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))
    page.on("websocket", lambda socket: addresses.append(socket.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    yield page
    page.close()
    assert {urlsplit(each).netloc for each in addresses} == {urlsplit(server.url).netloc}
    assert not [each for each in faults if "responded with a status of 4" not in each]


def visit(page, path="/", view=""):
    page.goto(f"{path}?token={quote(TOKEN, safe='')}#{view}")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def portrait(server, model, player):
    answer = send(server, f"models/{model}/portraits", player=player)
    return answer[answer["kind"]]


def test_a_portrait_of_paths_differs_from_the_population(server):
    paths = portrait(server, "ghost", "p10")
    assert paths["style"]["strokes"] == 15
    assert paths["outward"]["own"] != paths["outward"]["population"]
    assert (
        paths["outward"]["population"] == portrait(server, "ghost", "left")["outward"]["population"]
    )
    assert [line[0] for line in paths["latest"]] == [[0, 30 * number] for number in range(3, 15)]


def test_a_portrait_of_decisions_has_the_words_of_the_model(server, models):
    for row in pp.load(models["cards"]).styles().to_dicts():
        assert portrait(server, "cards", row["player"])["description"] == row["description"]
    shares = {each["action"]: each for each in portrait(server, "cards", "p10")["shares"]}
    assert shares["raise"]["own"] > shares["raise"]["population"]
    assert sum(each["own"] for each in shares.values()) == pytest.approx(1)


def test_outcomes_are_the_players_own(server):
    assert portrait(server, "commander", "p10")["outcomes"] == [0, 1, 0.5, 0]
    rows = skirmish.matches(1).drop("game").to_dicts()
    other = next(row for row in rows if row["player"] != "ai")
    send(server, "models/commander/matches", player=other["player"], id="1", rows=rows)
    assert portrait(server, "commander", other["player"])["outcomes"] == [other["outcome"]]


def test_long_records_are_thinned(server):
    send(server, "models/ghost/strokes", **stroke("p11", points=3000) | {"time_unit": "s"})
    assert [len(line) for line in portrait(server, "ghost", "p11")["latest"]] == [100]
    track = portrait(server, "runner", "p10")
    assert (track["rows"], len(track["points"]), track["points"][-1][0]) == (1200, 500, 1199)


def test_a_stranger_has_no_portrait(server, models):
    assert [portrait(server, model, "p99") for model in models] == [None] * len(models)


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_a_page_asks_for_the_token_and_keeps_it(page, path):
    assert page.goto(path).status == 401
    for token in ("not the token at all", TOKEN):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        if token != TOKEN:
            expect(page.get_by_role("alert")).to_contain_text("does not accept")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_focused()
    assert page.evaluate("sessionStorage.length") == 0


@pytest.mark.parametrize("mark", ["?", "#"])
def test_a_token_leaves_the_address(page, server, mark):
    page.goto(f"/{mark}token={TOKEN}")
    expect(page.get_by_role("heading", name="Load")).to_be_visible()
    assert page.url == f"{server.url}/"


def test_there_is_no_form_if_the_api_answers(page):
    # As behind a proxy that adds the token.
    page.set_extra_http_headers({"Authorization": f"Bearer {TOKEN}"})
    page.goto("/")
    expect(page.get_by_role("heading", name="Load")).to_be_visible()
    expect(page.get_by_role("button", name="Sign out")).to_be_hidden()


def test_load_and_errors_are_live(page, server):
    visit(page)
    server.http.get(f"/v1/models/{quote('<i>none', safe='')}")
    expect(page.get_by_text("there is no '<i>none'")).to_be_visible()
    expect(page.locator(".tile .value").nth(2)).to_contain_text("%")


def test_models_show_what_they_set_aside(page, server):
    status = server.http.get("/v1/status").json()
    fault = {"reason": "no x", "set_aside": True, "records": 3, "player": "p10", "id": "7"}
    status["models"][0] |= {"reload_error": "cut short", "set_aside": 3, "faults": [fault]}
    page.route("**/v1/status", lambda route: route.fulfill(json=status))
    visit(page)
    page.get_by_role("link", name="See why").first.click()
    for text in ("cut short", "3 stored records", "no x", "n_archers"):
        expect(page.locator("main")).to_contain_text(text)


def test_players_are_searched_and_paged(page, server):
    for number in range(60):
        send(server, "models/ghost/strokes", **stroke(f"q{number:02}"))
    visit(page, view="/models")
    page.keyboard.press("/")
    page.get_by_label("Search players").fill("Q")
    expect(page.locator("tbody a").first).to_have_text("q00")
    expect(page.locator("tbody tr")).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("tbody tr")).to_have_count(60)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("q51")


def test_any_name_is_shown_opened_exported_and_erased(page, server):
    for name in NAMES:
        send(server, "models/ghost/strokes", **stroke(name))
    visit(page)
    for name in NAMES:
        shown = name.replace("\n", "\\n")
        page.goto(f"/#/players?{urlencode({'search': name})}")
        page.get_by_role("link", name=shown, exact=True).click()
        expect(page.locator("h1")).to_have_text(shown)
        with page.expect_download() as download:
            page.get_by_role("button", name="Export JSON").click()
        export = json.loads(download.value.path().read_bytes())
        assert (export["player"], len(export["records"])) == (name, 1)
        page.get_by_role("button", name="Erase…").click()
        page.get_by_role("button", name="Erase for good").click()
        expect(page.get_by_text("Erased 1 record.")).to_be_visible()
    left = server.http.get("/v1/players?limit=1000").json()["players"]
    assert not {each["player"] for each in left} & set(NAMES)


def test_a_player_of_a_model_file_is_opened_by_name_and_erased(page):
    visit(page, view="/players")
    page.get_by_label("Search players").fill("right")
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="Eight directions")).to_be_visible()
    page.get_by_role("button", name="Erase…").click()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("Erased")).to_have_count(0)
    page.get_by_role("button", name="Erase…").click()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("Still in the model file of ghost")).to_be_visible()
    expect(page.get_by_text("Nothing is known of this player in ghost")).to_be_visible()


def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page)
    for address, last in {
        "/#/": ".tile",
        "/#/models": ".facts >> nth=4",
        "/#/players": "tbody tr",
        "/#/player?name=p10": ".portrait:has(svg) >> nth=4",
        f"/#/player?name={'w' * 200}": "text=Nothing is known",
        "/docs#paths": "#curl",
    }.items():
        page.goto(address)
        page.locator(last).first.wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, address


def test_every_example_succeeds_over_http_and_as_a_message(page, server):
    paths = server.http.get("/openapi.json").json()["paths"]
    page.on("dialog", lambda dialog: dialog.accept())
    visit(page, "/docs")
    routes = page.locator(".routes a").evaluate_all("links => links.map(link => link.hash)")
    assert len(set(routes)) == sum(map(len, paths.values()))
    with connect(f"{server.ws}?token={quote(TOKEN, safe='')}", proxy=None) as socket:
        for route in sorted(routes, key=lambda route: route in ("#close", "#erase")):
            page.evaluate("hash => { location.hash = hash }", route)
            page.wait_for_selector(f".routes a[aria-current][href='{route}']")
            page.get_by_role("button", name="Send").press("Enter")
            page.wait_for_selector("#answer pre")
            answer = page.inner_text("#answer")
            assert "Status 200" in answer, (route, answer)
            assert '"error"' not in answer or route == "#status", (route, answer)
            if route not in ("#close", "#outcomes"):  # Their handles have just ended.
                socket.send(page.inner_text("#message"))
                assert "result" in json.loads(socket.recv(30)), route


def test_the_curl_line_matches_the_form_and_hides_the_token(page, server):
    visit(page, "/docs", "styles")
    page.get_by_label("Body").fill('{"player": "it\'s",\n "other": 1}')
    words = shlex.split(page.inner_text("#curl"))
    assert f"{server.url}/v1/models/ghost/styles" in words
    assert json.loads(words[-1]) == {"player": "it's", "other": 1}
    assert TOKEN not in page.content()
    page.keyboard.press("Control+Enter")
    expect(page.locator("#answer")).to_contain_text("Status 422")
