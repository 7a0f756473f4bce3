"""From simulated participants' answers to the report, by `playprint study`."""

import json
from pathlib import Path

import polars as pl
import pytest
from study_participants import Participant

GROUP = 5
MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def enrol(server):
    """Let participants answer. Their answers are erased after the test."""
    enrolled = []

    def take_part(name, scenes=60, **manner):
        enrolled.append(Participant(server, name, seed=len(enrolled), **manner))
        enrolled[-1].answer(scenes)

    yield take_part
    for participant in enrolled:
        participant.ask("erase")


def agreement(bins):
    filled = [each for each in bins if each["answers"]]
    return sum(b["answers"] * b["agreement"] for b in filled) / sum(b["answers"] for b in filled)


def test_attentive_participants_agree_more_the_farther_apart_the_paths_lie(server, enrol, run):
    for number in range(GROUP):
        enrol(f"attentive {number}")
    figures = json.loads(run("study", "--data", server.data, "--json").stdout)
    print({key: value for key, value in figures.items() if not isinstance(value, list)})
    assert figures["answers"] == 300
    assert figures["agreement_low"] > 0.5
    assert figures["correlation"]["r"] > 0.3
    for bins in (figures["by_intra_distance"], figures["by_length"]):
        assert len(bins) == 14
        assert agreement(bins[7:]) > agreement(bins[:3]) + 0.1


def test_random_pickers_agree_by_chance(server, enrol, run):
    for number in range(GROUP):
        enrol(f"random {number}", attentive=False)
    figures = json.loads(run("study", "--data", server.data, "--json").stdout)
    print({key: value for key, value in figures.items() if not isinstance(value, list)})
    # Three standard errors of 300 answers.
    assert figures["agreement"] == pytest.approx(1 / 3, abs=0.082)


def test_the_report_has_three_figures_says_who_is_simulated_and_keeps_names_text(
    server, enrol, run
):
    enrol(MARKUP, 30)
    printed = run("study", "--data", server.data, "--out", "study.html").stdout
    page = Path("study.html").read_text(encoding="utf-8")
    assert "no people have taken" in printed
    assert "no people have taken" in page
    assert page.count("<figure>") == 3
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert(1)" in page

    enrol("unmarked", 1, simulated=False)
    assert "mix people with 1 simulated one" in run("study", "--data", server.data).stdout


def test_too_few_answers_give_a_table_but_no_report(server, enrol, run):
    enrol("007", 4)
    refused = run("study", "--data", server.data, "--out", "study.html", code=2)
    assert "at least 30 answers, and the study has only 4 answers" in refused.stderr
    assert not Path("study.html").exists()
    run("study", "--data", server.data, "--answers", "answers.parquet")
    assert pl.read_parquet("answers.parquet")["participant"].to_list() == ["007"] * 4


def test_a_folder_without_answers_is_named(first_start, run):
    assert "holds no answers yet" in run("study", "--data", first_start, code=2).stderr
    assert "nowhere holds no study.sqlite" in run("study", "--data", "nowhere", code=2).stderr
    assert not Path("nowhere").exists()


def test_a_damaged_file_is_named_and_left_alone(run):
    Path("study.sqlite").write_text(text := "This is no database. " * 20)
    assert "study.sqlite cannot be read" in run("study", "--data", ".", code=2).stderr
    assert Path("study.sqlite").read_text() == text
