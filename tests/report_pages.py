"""Reports in a real browser."""

from contextlib import contextmanager

SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("svg text")].map(text => {
    const matrix = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(matrix.a, matrix.b);
}))"""
TOO_WIDE = """[document.documentElement, ...document.querySelectorAll("main .table")]
    .filter(box => box.scrollWidth > box.clientWidth).map(box => box.innerText.slice(0, 80))"""
TITLES_BELOW = """[...document.querySelectorAll("figure")].filter(figure =>
    figure.querySelector("figcaption").getBoundingClientRect().bottom >
    figure.querySelector("svg").getBoundingClientRect().top).length"""


@contextmanager
def opened(browser, path, width=1280, **settings):
    """The page, which must fetch nothing, log nothing and raise nothing."""
    page = browser.new_page(viewport={"width": width, "height": 800}, **settings)
    fetched, logged = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: logged.append(message.text))
    page.on("pageerror", logged.append)
    page.goto(path.resolve().as_uri())
    yield page
    assert [url for url in fetched if not url.startswith("data:")] == [path.resolve().as_uri()]
    assert logged == []
    page.close()


def assert_legible(page):
    """With all statistics unfolded, which it leaves so."""
    page.evaluate("document.querySelectorAll('main details').forEach(each => each.open = true)")
    assert page.locator("main svg[role=img][aria-label]").count() > 0
    assert page.evaluate(SMALLEST_TEXT) >= 9
    assert page.evaluate(TOO_WIDE) == []
    assert page.evaluate(TITLES_BELOW) == 0
