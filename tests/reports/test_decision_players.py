import base64

import polars as pl
import pytest

import playprint as pp
from playprint.games.betting import simulate
from playprint.reports.decisions import players
from playprint.reports.page import Chapter, write_page


@pytest.fixture(scope="module")
def model():
    names = {"sim01": "<b>x</b>", "sim02": "$\\frac$", "sim03": "名前"}
    played = simulate(hands=150).with_columns(
        pl.col("player").replace(names), pl.col("hand").replace("weak", "<i>$\\weak$</i>")
    )
    return pp.DecisionModel().fit(played)


def test_the_sections_say_what_the_model_says(model):
    types, each = players.sections(model)
    assert [row[-1] for row in types.rows[1:]] == model.types()["description"].to_list()
    assert {row[0]: row[-1] for row in each.rows[1:]} == dict(
        model.styles().select("player", "description").iter_rows()
    )
    assert len(types.pictures) == len(each.pictures) == 1


def test_names_stay_text(model, tmp_path, monkeypatch):
    monkeypatch.setattr(players, "NAME_ROOM", (0, 0))
    sections = players.sections(model)
    write_page([Chapter("Decisions", "", [], sections)], tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    drawing = base64.b64decode(sections[1].pictures[0].source.split(",")[1]).decode()
    for text in (page, drawing):
        assert "&lt;b&gt;x&lt;/b&gt;" in text
        assert "<b>x</b>" not in text
    assert "<i>$" not in page


def test_a_long_table_is_cut_and_says_so(model, monkeypatch):
    monkeypatch.setattr(players, "MOST_LISTED", 5)
    section = players.sections(model)[1]
    assert len(section.rows) == 6
    assert "Of 12 players, the table has the 5" in section.text


@pytest.mark.parametrize("decisions", [1, 40])
def test_a_tiny_model_has_a_picture(decisions):
    tiny = pp.DecisionModel().fit(pl.DataFrame({"player": "ann", "action": ["call"] * decisions}))
    types, each = players.sections(tiny)
    assert "do not fall into distinct types" in types.text
    assert len(each.pictures) == 1
