"""Each page's `python` and `sh` blocks run in order, in one scratch folder.

A `csv` block that has a name is a file there.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import playthings
import pytest
from report_pages import assert_legible, opened

import playprint as pp

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh|csv \S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The files that pages ask the reader to fetch, and where the real data has them.
DOWNLOADS = ("trajectories/raw/sapimouse_log.csv", "trajectories/raw/balabit_log.csv")
DEMO = ["playprint", "demo", "--out", "demo"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Several pages begin with the demo, which is run once for them all."""
    folder = tmp_path_factory.mktemp("docs")
    assert str((folder / "demo" / "report.html").resolve()) in playprint(folder, *DEMO[1:])
    return folder / "demo"


def playprint(folder, *arguments, **variables):
    command = [sys.executable, "-m", "playprint", *arguments]
    return subprocess.check_output(command, cwd=folder, env=os.environ | variables, text=True)


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.filterwarnings("ignore::playprint.PlayprintWarning")
@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(read(p))], ids=lambda p: p.name)
def test_the_examples_run(page, run, request):
    for download in DOWNLOADS:
        if (name := Path(download).name) in read(page):
            shutil.copyfile(request.getfixturevalue("real_data") / download, name)
    namespace = {}
    for language, code in BLOCK.findall(read(page)):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            continue
        if language.startswith("csv"):
            Path(language.split()[1]).write_text(code, encoding="utf-8")
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if words := shlex.split(line, comments=True):
                assert words[0] == "playprint"
                if words == DEMO:
                    shutil.copytree(request.getfixturevalue("demo"), "demo")
                else:
                    run(*words[1:])


def test_the_demo_says_that_its_players_are_simulated(demo):
    assert "All players in this report are simulated" in read(demo / "report.html")


@pytest.mark.parametrize("width", [1280, 390])
def test_the_demos_report_has_five_legible_chapters_in_plain_words(browser, demo, width):
    with opened(browser, demo / "report.html", width) as page:
        jobs = ["Trajectories", "Decisions", "Activities", "Bots", "Strategy"]
        assert page.locator("h1").all_inner_texts() == jobs
        for opening in page.locator("header").all_inner_texts():
            assert "What was learned." in opening
            assert re.search(r"Is that good\? (Yes|Partly)\.", opening)
        jargon = r"\b(AUC|ACD|F1|log loss|fluents?|Pearson|divergences?|om|jolt)\b"
        assert re.findall(jargon, page.inner_text("main")) == []
        assert_legible(page)
        assert {"AUC", "ACD"} <= set(re.findall(jargon, page.inner_text("main")))


def test_a_second_run_compiles_nothing(tmp_path):
    playthings.arcs(each=10).write_csv(tmp_path / "arcs.csv")
    command = ["trajectories", "fit", "arcs.csv", "--method", "clusters", "--out", "a.playprint"]
    _, second = (playprint(tmp_path, *command, NUMBA_DEBUG_CACHE="1") for _ in range(2))
    assert "data loaded" in second
    assert "data saved" not in second


def test_the_example_game_is_won_and_then_held_to_its_win_rate(capsys):
    runpy.run_path(str(ROOT / "examples" / "own_game.py"))
    to_win, held = map(int, re.findall(r"won (\d+)%", capsys.readouterr().out))
    assert to_win >= 85
    assert 22 <= held <= 38


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_overview_of_the_api_names_every_model_and_error():
    overview = read(ROOT / "docs" / "api.md")
    names = [name for name in pp.__all__ if name.endswith(("Model", "Error", "Warning"))]
    assert [name for name in names if f"`{name}`" not in overview] == []
