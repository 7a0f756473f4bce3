"""Someone at the page of `playprint play`, whose clock stands still unless they wait."""

import json

import pytest
from playwright.sync_api import expect

GHOST_COLOUR = (0xD3, 0xB8, 0xFF)
PATIENCE_MS = 60_000


class Player:
    """Acts only by mouse or finger, and knows the field by listening in on the WebSocket."""

    def __init__(self, context, url, *, touch):
        self.page = page = context.new_page()
        self._finger = context.new_cdp_session(page) if touch else None
        self.complaints, self.requests, self.events, self.heard = [], [], [], {}
        self._unanswered = 0
        page.on("console", lambda line: line.type == "error" and self.complaints.append(line.text))
        page.on("pageerror", lambda error: self.complaints.append(error))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", self._listen)
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto(url)

    def _listen(self, socket):
        def sent(_):
            self._unanswered += 1

        def received(text):
            self._unanswered -= 1
            self.heard |= (result := json.loads(text).get("result", {}))
            self.events += result.get("events", [])

        self._unanswered = 0
        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def press(self, name):
        button = self.page.get_by_role("button", name=name, exact=True)
        button.tap() if self._finger else button.click()

    def start(self, name="Ada", difficulty="slow-open"):
        self.page.get_by_label("Your name").fill(name)
        self.page.locator(f"[value={difficulty}]").check()
        self.press("Play")
        self.sees("#start", hidden=True)
        self.wait(1.2)

    def sees(self, selector, text="", *, hidden=False):
        found = expect(self.page.locator(selector))
        found.to_be_visible(visible=not hidden, timeout=PATIENCE_MS)
        found.to_contain_text(text, timeout=PATIENCE_MS)

    def wait(self, seconds):
        """Let the game run, with a frame every 0.3 s at least."""
        for left in range(round(1000 * seconds), 0, -300):
            self.page.clock.fast_forward(min(left, 300))
            self.page.evaluate("0")
            while self._unanswered > 0:
                self.page.wait_for_timeout(2)

    def until(self, happened, seconds=30):
        for _ in range(round(seconds / 0.3)):
            if happened():
                return
            self.wait(0.3)
        pytest.fail(f"it did not happen in {seconds} s of the game")

    @property
    def ships(self):
        return {ship["id"]: ship for ship in self.heard["snapshot"]["ships"]}

    def ends(self, ship):
        ship, planets = self.ships[ship], self.heard["snapshot"]["planets"]
        planet = next(each for each in planets if each["colour"] == ship["colour"])
        return complex(ship["x"], ship["y"]), complex(planet["x"], planet["y"])

    def next_ship(self):
        """Wait for a ship without a path that has come well into the field."""

        def waiting():
            inside = (s for s in self.ships.values() if 30 < s["x"] < 1250 and 30 < s["y"] < 690)
            return next((ship["id"] for ship in inside if not ship["path"]), None)

        self.until(waiting)
        ship = waiting()
        self.wait(0.05)
        return ship

    def on_screen(self, *places):
        box = self.page.locator("#field").bounding_box()
        corner = complex(box["x"], box["y"])
        if box["height"] > box["width"]:
            return [corner + box["width"] + 1j * place * box["height"] / 1280 for place in places]
        return [corner + place * box["width"] / 1280 for place in places]

    def _touch(self, kind, *places):
        points = [{"x": place.real, "y": place.imag} for place in places]
        self._finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def hold(self, places):
        first, *rest = self.on_screen(*places)
        if self._finger:
            self._touch("touchStart", first)
        else:
            self.page.mouse.move(first.real, first.imag)
            self.page.mouse.down()
        for place in rest:
            if self._finger:
                self._touch("touchMove", place)
            else:
                self.page.mouse.move(place.real, place.imag)
            self.wait(0.04)

    def drag(self, places):
        self.hold(places)
        self.lift()

    def lift(self):
        self._touch("touchEnd") if self._finger else self.page.mouse.up()
        self.wait(0.1)

    def ghosts_path(self):
        """Hover over a ship, and return the ghost's path, having checked that it is painted."""
        ship = self.next_ship()
        (place,) = self.on_screen(self.ends(ship)[0])
        self.page.mouse.move(place.real, place.imag)
        for _ in range(2):
            self.wait(0.05)
        assert self.heard["expected"]["ship"] == ship
        path = self.heard["expected"]["path"]
        assert self.page.evaluate(_POINTS_NEAR_COLOUR, [path, GHOST_COLOUR]) > 0.7 * len(path)
        return path


_POINTS_NEAR_COLOUR = """([path, colour]) => {
  const field = document.getElementById("field"), zoom = field.width / 1280;
  const { data } = field.getContext("2d").getImageData(0, 0, field.width, field.height);
  const around = [...Array(17).keys()].map((step) => step - 8);
  return path.filter(([x, y]) => around.some((across) => around.some((down) => {
    const at = 4 * (Math.round(y * zoom + down) * field.width + Math.round(x * zoom + across));
    return colour.every((value, channel) => Math.abs(data[at + channel] - value) < 8);
  }))).length;
}"""
