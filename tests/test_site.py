"""The site that `make docs` builds: as files, and opened from disk in a real browser."""

import html
import inspect
import json
import re
import runpy
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name

import pytest

import playprint as pp

ROOT = Path(__file__).parent.parent
# A method of each sort: own, inherited, of a class, and a property.
SAMPLE = (
    "TrajectoryModel.predict_one",
    "TrajectoryModel.save",
    "DecisionModel.pack",
    "DecisionModel.players",
    "ActivityModel.plots",
    "BotModel.get_params",
    "StrategyModel.load",
    "BotEvaluation.to_dict",
    "Ghost.act",
    "clustering.ward",
    "tables.RoleOptions",
    "games.doom.DoomWorld",
)


def build(*options):
    command = [sys.executable, "-m", "mkdocs", "build", *map(str, options)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    built = build("--site-dir", folder)
    assert built.returncode == 0, built.stderr
    return folder


@pytest.fixture(scope="module")
def entries(site):
    """What the reference says under each heading, by the heading's anchor."""
    index = json.loads(read(site / "search" / "search_index.json"))["docs"]
    return {
        each["location"].partition("#")[2]: html.unescape(re.sub("<[^>]+>", " ", each["text"]))
        for each in index
        if each["location"].startswith("api/")
    }


def read(path):
    return path.read_text(encoding="utf-8")


def words(text):
    return " ".join(re.findall(r"\w+", text))


@contextmanager
def opened(browser, site, name, width=1280, **settings):
    """The page, which must ask for nothing outside the site, miss nothing and raise nothing."""
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **settings)
    asked, faults = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto((site / name).as_uri())
    yield page
    page.close()
    assert [url for url in asked if not url.startswith((site.as_uri(), "blob:", "data:"))] == []
    assert faults == []


def test_the_build_refuses_broken_links_and_anchors_and_unlisted_pages(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "index.md").write_text("[a](lost.md) [b](index.md#nowhere)")
    (tmp_path / "docs" / "unlisted.md").write_text("# Unlisted")
    small = {"nav": ["index.md"], "hooks": [], "plugins": []}
    (tmp_path / "small.yml").write_text(json.dumps({"INHERIT": str(ROOT / "mkdocs.yml"), **small}))
    built = build("--config-file", tmp_path / "small.yml")
    assert "Aborted with 3 warnings" in built.stdout + built.stderr
    assert built.returncode != 0


def test_every_public_name_and_a_sample_of_methods_have_their_docstrings(entries):
    for name in (*pp.__all__, *SAMPLE):
        if not inspect.ismodule(value := resolve_name(f"playprint.{name}")):
            opening = value.__doc__.splitlines()[0]
            assert words(opening) in words(entries[f"playprint.{name}"]), name


def test_the_reference_covers_every_module_that_releases_keep(entries):
    for module in runpy.run_path(str(ROOT / "tests/released/test_public_surface.py"))["MODULES"]:
        names = {f"{module}.{own}" for own in resolve_name(module).__all__}
        assert names - set(entries) <= {"playprint.clustering"}


def test_a_docstrings_sections_are_laid_out(site, entries):
    entry = words(entries["playprint.TrajectoryModel.predict_one"])
    assert re.search("Parameters .* never_touch .* Returns .* Raises .* Examples", entry)
    for page in (site / "api").iterdir():
        assert "<blockquote>" not in read(page), f"{page.name} takes >>> for a quotation"
        assert not re.search(r"<p>(Args|Returns|Raises|Attributes|Example):", read(page))


def test_the_commands_have_their_help(site):
    assert "--probabilities" in read(site / "command-options.html")


def test_a_fence_shows_its_files_name(site):
    assert '<span class="filename">hands.csv</span>' in "".join(map(read, site.glob("*.html")))
    assert [page.name for page in site.rglob("*.html") if "<p>```" in read(page)] == []


def test_a_heading_may_end_in_c_sharp(site):
    assert "<title>Shipping in C# " in read(site / "shipping-csharp.html")


def test_a_link_to_a_source_file_shows_the_file(browser, site):
    with opened(browser, site, "strategy.html") as page:
        page.click("article a[href*='own_game.py']")
        page.wait_for_url("**/own_game.py.html")
        shown = page.inner_text("article pre")
        assert shown.strip() == read(ROOT / "examples" / "own_game.py").strip()


def test_a_search_finds_a_guide_and_a_method(browser, site):
    with opened(browser, site, "index.html") as page:
        for word, found in (
            ("postgresql", "server-operation.html"),
            ("predict_proba", "#playprint.ActivityModel.predict_proba"),
        ):
            page.fill(".md-search__input", "")
            page.type(".md-search__input", word)
            result = page.locator(f".md-search-result a[href*='{found}']:visible").first
            result.wait_for()
        result.click()
        page.wait_for_url("**/api/activities.html*")


@pytest.mark.parametrize("name", ["index.html", "api.html", "api/trajectories.html"])
def test_a_page_fits_a_phone(browser, site, name):
    with opened(browser, site, name, width=390) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize(("mode", "scheme"), [("light", "default"), ("dark", "slate")])
def test_the_site_follows_the_readers_mode(browser, site, mode, scheme):
    with opened(browser, site, "api.html", color_scheme=mode) as page:
        page.wait_for_selector(f"body[data-md-color-scheme={scheme}]")
