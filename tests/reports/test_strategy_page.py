import polars as pl
import pytest
import skirmish

import playprint as pp

PLAYERS = {"likes pikes": "<b>x</b>", "likes riders": "名前", "likes archers": "=1+1"}


def _text(subject, tmp_path):
    pp.write_report(subject, tmp_path / "report.html")
    return (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_report_stands_alone_and_shows_names_as_text(browser, tmp_path):
    games = skirmish.matches(30).rename({"n_pikes": "n_<i>pikes</i>"})
    games = games.with_columns(
        pl.col("player").replace(PLAYERS),
        pl.col("strategy").replace({"idle": "$\\frac$", "pikes": "名前"}),
        map=pl.lit("../a"),
    )
    mode = pl.when(pl.col("game") < "g0015").then(pl.lit("om")).otherwise(pl.lit("auto"))
    _text(pp.evaluate_strategy(games, test=games.with_columns(mode=mode)), tmp_path)
    page, fetched = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())

    assert [url for url in fetched if not url.startswith("data:")] == [page.url]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    text = page.inner_text("body")
    sections = ["The modes compared on ../a", "Who is winning", "Styles", "What works against whom"]
    assert all(words in text for words in [*PLAYERS.values(), "<i>pikes</i>", *sections])
    page.close()


@pytest.mark.filterwarnings("ignore:.*with no outcome")
def test_a_model_without_outcomes_shows_only_its_styles(tmp_path):
    text = _text(pp.StrategyModel().fit(skirmish.matches(6).drop("outcome")), tmp_path)
    assert "Styles" in text
    assert "Who is winning" not in text


def test_draws_of_one_row_and_one_side_can_be_reported(tmp_path):
    games = skirmish.matches(4).filter(t=0, player="ai")
    evaluation = pp.evaluate_strategy(games.with_columns(outcome=0.5, mode=pl.lit("auto")))
    assert evaluation.opponents["opponent"].to_list() == ["unknown"]
    assert "ai drew" in _text(evaluation, tmp_path)
