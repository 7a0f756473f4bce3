import io
import shlex
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import skirmish
from bot_cases import laps
from matplotlib.image import imread
from playthings import arcs, routines
from report_pages import assert_legible, opened

import playprint as pp
from playprint.reports.page import write_page
from playprint.reports.players import Selection
from playprint.reports.writing import chapter_of


@pytest.fixture
def report(tmp_path):
    def write(subject, **keywords):
        pp.write_report(subject, tmp_path / "report.html", **keywords)
        return tmp_path / "report.html"

    return write


def text_of(path):
    return path.read_text(encoding="utf-8")


def test_a_report_stands_alone_is_legible_and_shows_names_as_text(browser, subject, names, report):
    with opened(browser, report(subject), 390) as page:
        assert page.inner_text("h1").lower()[:3] == type(subject).__name__.lower()[:3]
        for width in (390, 920, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert_legible(page)
        assert all(name in page.text_content("main") for name in names)
        assert page.locator("main :is(b, i):text-matches('^(x|rock)$')").count() == 0


def test_many_long_names_stay_legible_on_a_phone(browser, report):
    labels = [f"{'an_activity_with_a_very_long_name_' * 3}{at}" for at in range(15)]
    episodes = pl.concat(
        routines(each=2, seed=at).with_columns(
            pl.col("episode").cast(str) + f"-{at}", label=pl.col("label") + labels[at]
        )
        for at in range(5)
    )
    evaluation = pp.evaluate_activities(episodes, folds=2, methods="auto")
    with opened(browser, report(evaluation), 390) as page:
        assert_legible(page)
        assert "The commonest mistakes" in page.inner_text("main")
        assert all(label in page.inner_text("main") for label in evaluation.model.labels)


@pytest.mark.parametrize("width", [1280, 390])
def test_the_contents_stay_in_view_and_lead_to_sections(browser, subjects, report, width):
    with opened(browser, report(subjects["trajectories"]), width) as page:
        page.evaluate("scrollTo(0, 3000)")
        assert page.locator("nav").bounding_box()["y"] == 0
        if width == 390:
            page.click("nav summary")
        page.click("nav >> text=Paths for a ghost")
        heading = page.locator("h2", has_text="Paths for a ghost").bounding_box()
        assert 40 < heading["y"] < 200
        page.wait_for_selector("nav [aria-current]:text('Paths for a ghost')", state="attached")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_and_its_charts_follow_the_colour_scheme(browser, subjects, report, scheme):
    with opened(browser, report(subjects["decisions"]), color_scheme=scheme) as page:
        chart = page.locator("figure svg").first
        for part in (page, chart):
            lightness = np.median(imread(io.BytesIO(part.screenshot()))[..., :3])
            assert lightness > 0.9 if scheme == "light" else lightness < 0.2
        fills = chart.locator("text").evaluate_all("all => all.map(t => getComputedStyle(t).fill)")
        assert set(fills) == {"rgb(29, 36, 51)" if scheme == "light" else "rgb(232, 236, 243)"}


@pytest.fixture(scope="module")
def crowd():
    bows = {f"player {at}": 0.2 if at == 25 else 0 for at in range(260)}
    return pp.TrajectoryModel(method="neighbours").fit(arcs(bows, each=6))


def test_any_player_of_hundreds_is_found_and_set_beside_the_typical_one(browser, crowd, report):
    with opened(browser, report(crowd), 390) as page:
        shown = page.locator(".portrait:visible")
        assert shown.count() == 3
        page.click("text=Show more")
        assert shown.count() == 9
        page.fill("[type=search]", " Player 25")
        assert shown.first.locator("h3 span").inner_text() == "player 25"
        assert "further left than most" in shown.first.inner_text()
        assert "typical:" in shown.first.inner_text()
        assert shown.first.locator("svg path").bounding_box()["width"] > 100
        page.fill("[type=search]", "player 259")
        assert shown.count() == 1
        page.fill("[type=search]", "nobody")
        assert page.inner_text("output") == "Nobody on this page matches."


def test_without_scripts_every_player_is_shown(browser, crowd, report):
    with opened(browser, report(crowd), java_script_enabled=False) as page:
        assert page.locator(".portrait:visible").count() == 260


def test_players_past_the_limit_are_counted_and_can_be_asked_for(crowd, tmp_path):
    write_page([chapter_of(crowd, Selection(["player 259"], most=5))], tmp_path / "report.html")
    text = text_of(tmp_path / "report.html")
    assert "leaves out 255" in text
    assert text.count('class="portrait"') == 5
    assert text.index("player 259") < text.index("player 0")


def test_an_unknown_player_is_refused(subject, tmp_path):
    with pytest.raises(pp.InputError, match='no player "nobody"'):
        pp.write_report(subject, tmp_path / "report.html", players=["nobody"])
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize("kind", ["bots", "bots model"])
def test_the_replay_has_several_named_people_and_can_be_paused(
    browser, subjects, names, report, kind
):
    with opened(browser, report(subjects[kind])) as page:
        replay = page.locator(".replay", has_text="<i>rock</i>")
        assert replay.locator("svg text").all_text_contents() == [*names[2::-1], "the bot"]
        dot = replay.locator("svg circle").first
        first = dot.bounding_box()
        assert any(dot.bounding_box() != first for _ in range(500))
        replay.get_by_text("Pause").click()
        paused = dot.bounding_box()
        page.wait_for_timeout(300)
        assert dot.bounding_box() == paused
        replay.get_by_role("slider").press("End")
        assert dot.bounding_box() != paused
        replay.get_by_text("Play", exact=True).click()
        assert not replay.locator("svg").evaluate("svg => svg.animationsPaused()")


def test_a_models_report_names_it_and_its_data_and_a_command_that_tests_it(browser, run):
    Path("logs").mkdir()
    strokes = arcs(each=40).with_columns(pl.col("t") * 1000).rename({"player": "user id"})
    strokes.write_csv("logs/my swipes.csv")
    roles = ("--column", "player=user id", "--time-unit", "ms", "--method", "neighbours", "--k", 3)
    run("trajectories", "fit", "logs/my swipes.csv", *roles, "--out", "ghost.playprint")
    run("report", "ghost.playprint", "--player", strokes["user id"][-1], "--out", "ghost.html")
    with opened(browser, Path("ghost.html")) as page:
        origin, command = page.inner_text(".origin"), page.inner_text("pre")
        assert page.locator(".portrait h3 span").first.inner_text() == strokes["user id"][-1]
    assert origin == "Model: ghost.playprint (method neighbours). Data: my swipes.csv."
    assert "--method neighbours --k 3 --column" in command
    Path("logs/my swipes.csv").rename("my swipes.csv")
    assert "Is it good?" in run(*shlex.split(command)[1:]).stdout
    assert "Is that good?" in text_of(Path("evaluation.html"))


def test_a_released_model_has_a_report_though_it_does_not_know_its_data(report):
    model = pp.load(Path(__file__).parents[1] / "released/format_1/trajectories-auto.playprint")
    assert "Data: not recorded in this file" in text_of(report(model))


def test_the_name_of_a_players_file_is_not_kept(tmp_path):
    for (name,), own in arcs(each=5).partition_by("player", as_dict=True).items():
        own.write_csv(tmp_path / f"{name}.csv")
    assert repr(pp.TrajectoryModel().fit(tmp_path)).endswith("fitted to 3 files>")


@pytest.mark.parametrize("name", ["trajectories-auto-steering", "decisions-auto-choices"])
def test_a_model_whose_players_are_all_forgotten_has_a_report(name, report):
    model = pp.load(Path(__file__).parents[1] / f"released/format_2/{name}.playprint")
    for player in model.players:
        model.forget(player)
    assert "The model keeps no players" in text_of(report(model))
    assert "The model keeps no players" in model._repr_html_()


def test_with_y_down_paths_and_maps_are_drawn_as_on_the_screen():
    def first_portraits(fit):
        for y_down in (False, True):
            sections = chapter_of(fit(y_down=y_down), Selection()).sections
            yield next(each.gallery for each in sections if each.gallery).portraits[0]

    tracks = pl.concat([laps("ann", count=1), laps("bob", count=1, radius=300)])
    for fit in (
        partial(pp.BotModel().fit, tracks),
        partial(pp.evaluate_bots, tracks, tracks),
        partial(pp.TrajectoryModel(method="neighbours").fit, arcs(each=10)),
    ):
        up, down = first_portraits(fit)
        assert down.sketch.lines[1 % len(up.sketch.lines)][:, 1] == pytest.approx(
            1 - up.sketch.lines[1 % len(up.sketch.lines)][:, 1]
        )
    for each in (up, down):
        side = each.traits[1].own_text.split()[-1]
        assert f"further {side}" in each.description
    assert up.traits[1].own == -down.traits[1].own


def test_the_best_strategy_is_named_however_rare_and_no_opponent_is_made_up():
    strategies = [f"s{at % 20:02}" for at in range(400)] + ["best"] * 8
    games = pl.DataFrame({"strategy": strategies}).with_row_index("game")
    won = (pl.col("strategy") == "best") | (pl.col("game") // 20 % 3 == 0)
    model = pp.StrategyModel().fit(
        games.with_columns(player=0, t=0, n_tanks=1, outcome=won.cast(int))
    )
    [grid] = [s for s in chapter_of(model, Selection()).sections if "against whom" in s.title]
    assert grid.rows[1:] == [["any opponent", "best (100%)"]]
    assert "12 of 21 strategies" in grid.pictures[0].caption


@pytest.mark.parametrize("decisions", [1, 40])
def test_a_tiny_model_of_decisions_has_a_report(decisions, report):
    tiny = pp.DecisionModel().fit(pl.DataFrame({"player": "ann", "action": ["call"] * decisions}))
    assert "do not fall into distinct types" in text_of(report(tiny))


def test_portraits_and_types_say_what_the_model_says(subjects):
    model = subjects["decisions model"]
    types, players = chapter_of(model, Selection()).sections
    assert [row[-1] for row in types.rows[1:]] == model.types()["description"].to_list()
    said = {each.name: each.description for each in players.gallery.portraits}
    assert said == dict(model.styles().select("player", "description").rows())


@pytest.mark.filterwarnings("ignore:.*with no outcome")
def test_a_model_of_games_without_outcomes_shows_only_styles(report):
    text = text_of(report(pp.StrategyModel().fit(skirmish.matches(6).drop("outcome"))))
    assert "Styles of play" in text
    assert "Who is winning" not in text


def test_draws_of_one_row_and_one_side_can_be_reported(report):
    games = skirmish.matches(4).filter(t=0, player="ai")
    evaluation = pp.evaluate_strategy(games.with_columns(outcome=0.5, mode=pl.lit("auto")))
    assert evaluation.opponents["opponent"].to_list() == ["unknown"]
    assert "ai drew" in text_of(report(evaluation))


def test_only_models_and_evaluations_have_reports(report):
    with pytest.raises(pp.InputError, match="not a str"):
        report("ghost.playprint")
