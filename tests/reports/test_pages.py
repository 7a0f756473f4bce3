import polars as pl
import pytest
from bot_cases import laps
from playthings import arcs, objects_of, routines

import playprint as pp

NAMES = ["<b>x</b>", "=1+1", "../a", "名前", "$\\frac$"]


@pytest.fixture(scope="module")
def subjects():
    strokes = arcs(dict(zip(NAMES, [0.2, 0.1, 0, -0.1, -0.2], strict=True)), each=40)
    objects = objects_of(strokes)
    objects = objects.with_columns(objects["kind"].replace("rock", "<i>rock</i>"))
    evaluation = pp.evaluate_trajectories(strokes, objects=objects)
    episodes = routines(each=4).with_columns(
        pl.col("label").replace({"greet": NAMES[0], "leave": NAMES[1], "feint": NAMES[2]}),
        pl.col("fluent").replace({"a": NAMES[3], "b": NAMES[4], "c": "<i>rock</i>"}),
    )
    activities = pp.evaluate_activities(episodes, folds=2)
    tracks = pl.concat(
        laps(name, count=1, radius=200 + 20 * at).with_columns(map=pl.lit(map))
        for map, names in (("<i>rock</i>", NAMES[:3]), (NAMES[4], NAMES[3:]))
        for at, name in enumerate(names)
    )
    bot = pp.BotModel().fit(tracks)
    played = pl.concat(bot.run(map=map, lives=1, seconds=5) for map in bot.maps)
    return {
        "evaluation": evaluation,
        "model": evaluation.model,
        "activities": activities,
        "bots": pp.evaluate_bots(played, tracks),
    }


@pytest.mark.parametrize("width", [1200, 390])
@pytest.mark.parametrize("subject", ["evaluation", "model", "activities", "bots"])
def test_a_report_stands_alone_and_shows_names_as_text(browser, subjects, subject, width, tmp_path):
    pp.write_report(subjects[subject], tmp_path / "report.html")
    page, fetched, logged = browser.new_page(viewport={"width": width, "height": 800}), [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: logged.append(message.text))
    page.goto((tmp_path / "report.html").as_uri())

    assert [url for url in fetched if not url.startswith("data:")] == [page.url]
    assert not logged
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") > 10
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    text = page.inner_text("body")
    assert all(name in text for name in [*NAMES, "<i>rock</i>"])
    page.close()


def test_the_replay_of_bots_moves(browser, subjects, tmp_path):
    pp.write_report(subjects["bots"], tmp_path / "report.html")
    page = browser.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    replay = page.get_by_alt_text("An animated replay").first
    first = replay.screenshot()
    assert any(replay.screenshot() != first for _ in range(50))
    page.close()


def test_only_models_and_evaluations_have_reports(tmp_path):
    with pytest.raises(pp.InputError, match="not a str"):
        pp.write_report("ghost.playprint", tmp_path / "report.html")
